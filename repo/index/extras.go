package index

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
)

// MetadataKind names a file that a repository may have beside its packages.
type MetadataKind string

// The kinds, as repomd.xml spells them.
const (
	FileListsKind  MetadataKind = "filelists"
	GroupsKind     MetadataKind = "group"
	ModulesKind    MetadataKind = "modules"
	AdvisoriesKind MetadataKind = "updateinfo"
)

// ErrNotAtHand means that repomd.xml lists a file that this copy of the repository lacks.
var ErrNotAtHand = errors.New("not at hand")

// Lazy reads one kind of metadata, and gives the SHA-256 of its text. It is nil
// if the repository has none.
type Lazy[T any] func() (T, Checksum, error)

// extra is a Lazy that runs at most once, and remembers whether it was asked.
type extra[T any] struct {
	read  Lazy[T]
	asked atomic.Bool

	once    sync.Once
	content T
	sum     Checksum
	err     error
}

func (e *extra[T]) get() (T, error) {
	e.asked.Store(true)
	_, err := e.checksum()
	return e.content, err
}

func (e *extra[T]) checksum() (Checksum, error) {
	if e.read != nil {
		e.once.Do(func() { e.content, e.sum, e.err = e.read() })
	}
	return e.sum, e.err
}

func (e *extra[T]) state() (listed, asked bool) { return e.read != nil, e.asked.Load() }

type anyExtra interface {
	checksum() (Checksum, error)
	state() (listed, asked bool)
}

// extras is all of a repository but its packages.
type extras struct {
	modules    extra[Modules]
	groups     extra[Groups]
	advisories extra[[]Advisory]
	fileLists  extra[struct{}] // their content is in Repository.lists
}

func (x *extras) of(kind MetadataKind) anyExtra {
	switch kind {
	case ModulesKind:
		return &x.modules
	case GroupsKind:
		return &x.groups
	case AdvisoriesKind:
		return &x.advisories
	case FileListsKind:
		return &x.fileLists
	}
	return new(extra[struct{}])
}

// Modules returns the repository's module streams, which the caller must not change.
// Like Groups and Advisories, it reads its file on first use, and is empty if
// repomd.xml lists none. If that file is missing, the error is ErrNotAtHand.
func (r *Repository) Modules() (Modules, error) {
	m, err := r.extras.modules.get()
	return m, inRepository(r.id, err)
}

// Groups returns the repository's groups of packages.
func (r *Repository) Groups() (Groups, error) {
	g, err := r.extras.groups.get()
	return g, inRepository(r.id, err)
}

// Advisories returns the repository's errata.
func (r *Repository) Advisories() ([]Advisory, error) {
	a, err := r.extras.advisories.get()
	return a, inRepository(r.id, err)
}

// Has reports whether repomd.xml lists a kind of metadata, without reading it.
func (r *Repository) Has(kind MetadataKind) bool {
	listed, _ := r.extras.of(kind).state()
	return listed
}

// ChecksumOf returns the SHA-256 of the unpacked text of a kind of metadata, or zero
// if the repository has none. File lists follow from the packages, so theirs is the Digest.
func (r *Repository) ChecksumOf(kind MetadataKind) (Checksum, error) {
	sum, err := r.extras.of(kind).checksum()
	return sum, inRepository(r.id, err)
}

// Consulted is a kind of metadata that was asked for. The Checksum is zero if none could be read.
type Consulted struct {
	Kind     MetadataKind
	Checksum Checksum
}

// Consulted returns what has been asked for so far, and so what answers may rest on.
func (r *Repository) Consulted() []Consulted {
	var all []Consulted
	for _, kind := range []MetadataKind{FileListsKind, GroupsKind, ModulesKind, AdvisoriesKind} {
		if _, asked := r.extras.of(kind).state(); asked {
			sum, _ := r.ChecksumOf(kind) // whoever asked has had the error
			all = append(all, Consulted{kind, sum})
		}
	}
	return all
}

// Extras is the other metadata of a repository in memory.
type Extras struct {
	Modules    Modules
	Groups     Groups
	Advisories []Advisory
}

// With returns a repository that has r's packages, and x in place of r's own.
func (r *Repository) With(x Extras) *Repository {
	with := *r
	with.extras = &extras{
		modules:    extra[Modules]{read: inMemory(x.Modules, len(x.Modules.Builds)+len(x.Modules.Defaults)+len(x.Modules.Obsoletes))},
		groups:     extra[Groups]{read: inMemory(x.Groups, len(x.Groups.Groups)+len(x.Groups.Environments))},
		advisories: extra[[]Advisory]{read: inMemory(x.Advisories, len(x.Advisories))},
		fileLists:  extra[struct{}]{read: r.extras.fileLists.read},
	}
	return &with
}

func inMemory[T any](content T, size int) Lazy[T] {
	if size == 0 {
		return nil
	}
	return func() (T, Checksum, error) {
		sum := sha256.New()
		fmt.Fprint(sum, content)
		return content, SHA256(sum.Sum(nil)), nil
	}
}

// limited fails once it has read more than max bytes.
type limited struct {
	r         io.Reader
	read, max int
	what      string
}

func limit(r io.Reader, bytes int) io.Reader { return &limited{r: r, max: bytes} }

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if l.read += n; l.read > l.max {
		return 0, fmt.Errorf("%slarger than the limit of %d MiB", l.what, l.max>>20)
	}
	return n, err
}
