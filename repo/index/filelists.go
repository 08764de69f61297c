package index

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/updrift/updrift/repo/internal/flat"
)

// fileLists answers from the full lists of a repository's files.
type fileLists interface {
	owners(path string) ([]Package, error)
	matching(match func(path string) bool) ([]Package, error)
	files(p Package) ([]string, error)
}

// InPrimary reports whether primary metadata lists a path for every package that
// has it, so that Index.Owning is the whole answer (yum's re_primary_filename).
func InPrimary(path string) bool {
	return strings.Contains(path, "bin/") || strings.HasPrefix(path, "/etc/") || path == "/usr/lib/sendmail"
}

// lazyLists reads file lists at most once, on first use, and keeps even a failure.
type lazyLists struct {
	index *Index
	load  func() (matchedLists, error)
	// required, if set, has just the paths that the index's packages require. Those
	// are nearly all that is ever asked, and a tiny part of the whole.
	required func() (matchedLists, error)
	known    sync.Map // from a path to a func() []uint32 that gives its owners
}

type matchedLists struct {
	*flat.FileLists
	listOf []int32 // by package
	// packagesOf is the reverse.
	packagesOf func() map[int32][]uint32
}

func matchOnce(index *Index, read func() (*flat.FileLists, error)) func() (matchedLists, error) {
	return sync.OnceValues(func() (matchedLists, error) {
		lists, err := read()
		if err != nil {
			return matchedLists{}, err
		}
		listOf := lists.Match(index.table)
		return matchedLists{lists, listOf, sync.OnceValue(func() map[int32][]uint32 {
			packagesOf := map[int32][]uint32{}
			for id, list := range listOf {
				if list >= 0 {
					packagesOf[list] = append(packagesOf[list], uint32(id))
				}
			}
			return packagesOf
		})}, nil
	})
}

func (l *lazyLists) owners(path string) ([]Package, error) {
	if InPrimary(path) {
		return l.index.Owning(path), nil
	}
	load := l.load
	if l.required != nil && strings.HasPrefix(path, "/") && l.index.table.Mentions(flat.Requires, path).Len() > 0 {
		load = l.required
	}
	lists, err := load()
	if err != nil {
		return nil, err
	}
	find, ok := l.known.Load(path)
	if !ok {
		find, _ = l.known.LoadOrStore(path, sync.OnceValue(func() []uint32 {
			// yum's searchFiles consults both, and some writers put more paths into primary.
			ids := append(lists.packages(lists.Holding(path)), l.index.table.Mentions(flat.Files, path).Packages()...)
			slices.Sort(ids)
			return slices.Compact(ids)
		}))
	}
	return l.index.packages(find.(func() []uint32)()), nil
}

func (l *lazyLists) matching(match func(string) bool) ([]Package, error) {
	lists, err := l.load()
	if err != nil {
		return nil, err
	}
	return l.index.packages(lists.packages(lists.Matching(match))), nil
}

func (l *lazyLists) files(p Package) ([]string, error) {
	lists, err := l.load()
	if err != nil {
		return nil, err
	}
	if lists.listOf[p.id] < 0 {
		return nil, fmt.Errorf("%w for %s", ErrNoFileLists, p)
	}
	return lists.Regular(lists.listOf[p.id]), nil
}

// packages returns, ascending, the packages that some lists belong to.
func (m matchedLists) packages(lists []int32) []uint32 {
	var ids []uint32
	for _, list := range lists {
		ids = append(ids, m.packagesOf()[list]...)
	}
	slices.Sort(ids)
	return ids
}

// indexedLists serves an index that holds every path itself.
type indexedLists struct{ index *Index }

func (l indexedLists) owners(path string) ([]Package, error) { return l.index.Owning(path), nil }
func (l indexedLists) files(p Package) ([]string, error)     { return p.Files(), nil }

func (l indexedLists) matching(match func(string) bool) ([]Package, error) {
	var pkgs []Package
	for p := range l.index.All() {
		if slices.ContainsFunc(p.Files(), match) {
			pkgs = append(pkgs, p)
		}
	}
	return pkgs, nil
}
