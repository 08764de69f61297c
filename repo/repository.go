package repo

import (
	"crypto/sha256"
	"errors"
	"fmt"
)

// ErrNoFileLists means that a repository's full file lists are not at hand.
var ErrNoFileLists = errors.New("no file lists at hand")

// Repository is the content of a yum repository. It is safe for concurrent use.
type Repository struct {
	id       string
	checksum string
	index    *Index
	lists    fileLists
}

// fileLists answers from the full lists of a repository's files.
type fileLists interface {
	owners(path string) ([]Package, error)
	files(p Package) ([]string, error)
}

// NewRepository makes a repository in memory. Each header's Files are its full
// list, and count as regular files.
func NewRepository(id string, headers []Header) *Repository {
	sum := sha256.New()
	for _, h := range headers {
		fmt.Fprintln(sum, h)
	}
	index := NewIndex(headers)
	return &Repository{id: id, checksum: fmt.Sprintf("%x", sum.Sum(nil)), index: index, lists: indexedLists{index}}
}

// ID returns the name by which hosts know the repository.
func (r *Repository) ID() string { return r.id }

// WithID returns the same content under another id. Nothing is copied or read again.
func (r *Repository) WithID(id string) *Repository {
	renamed := *r
	renamed.id = id
	return &renamed
}

// Index returns the repository's packages, source packages and duplicates included.
func (r *Repository) Index() *Index { return r.index }

// Checksum identifies the content: it is that of the primary metadata, in hex.
func (r *Repository) Checksum() string { return r.checksum }

// Owners returns the packages that list a path as a file, directory or ghost.
// The first call of Owners or Files reads the full file lists. If the repository
// has none, the error is ErrNoFileLists.
func (r *Repository) Owners(path string) ([]Package, error) {
	pkgs, err := r.lists.owners(path)
	return pkgs, inRepository(r.id, err)
}

// Files returns the paths of one of the repository's packages, without its
// directories and ghosts. It reads the file lists as Owners does.
func (r *Repository) Files(p Package) ([]string, error) {
	if p.index != r.index {
		return nil, inRepository(r.id, fmt.Errorf("%s is not one of its packages", p))
	}
	paths, err := r.lists.files(p)
	return paths, inRepository(r.id, err)
}

func inRepository(id string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("repository %s: %w", id, err)
}

// indexedLists serves an index that holds every path itself.
type indexedLists struct{ index *Index }

func (l indexedLists) owners(path string) ([]Package, error) { return l.index.Owning(path), nil }
func (l indexedLists) files(p Package) ([]string, error)     { return p.Files(), nil }
