package yum

import (
	"maps"
	"slices"

	"github.com/updrift/updrift/repo/index"
)

// census is what only a look at every installed package can tell.
type census struct {
	paths, rich []string // the required paths and boolean expressions, sorted
	indexes     []*index.Index
	// Those that declare any, in package order.
	conflicting, obsoleting []index.Package

	owners     table[string, []index.Package] // see pathHolders
	successors []successor
}

// successor is the set that some changes lead to.
type successor struct {
	add, remove []index.Package
	set         *index.Set
}

func (w *world) census() *census {
	if w.counted == nil {
		w.counted = w.memo.censuses.get(w.host, func() *census { return w.memo.count(w.host) })
	}
	return w.counted
}

func (m *memo) count(host *index.Set) *census {
	c, odd := &census{}, map[string]bool{}
	for _, p := range host.Packages() {
		for _, name := range m.oddNeedsOf(p) {
			odd[name] = true
		}
		if !slices.Contains(c.indexes, p.Index()) {
			c.indexes = append(c.indexes, p.Index())
		}
		if len(p.Conflicts()) > 0 {
			c.conflicting = append(c.conflicting, p)
		}
		if len(p.Obsoletes()) > 0 {
			c.obsoleting = append(c.obsoleting, p)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(odd)) {
		if isPath(name) {
			c.paths = append(c.paths, name)
		} else {
			c.rich = append(c.rich, name)
		}
	}
	return c
}

// oddNeedsOf returns the paths and boolean expressions that p requires.
func (m *memo) oddNeedsOf(p index.Package) []string {
	return m.oddNeeds.get(p, func() (names []string) {
		for _, need := range m.requiresOf(p) {
			if isPath(need.Name) || need.Rich() {
				names = append(names, need.Name)
			}
		}
		return names
	})
}

// partial reports whether some installed packages are known only from a repository's
// primary metadata, which lacks most of their paths.
func (w *world) partial(s *source) bool { return slices.Contains(w.census().indexes, s.index) }

// pathHolders returns the installed packages that provide a path or own it, in either spelling.
func (w *world) pathHolders(path string) []index.Package {
	return w.census().owners.get(path, func() []index.Package {
		return slices.Concat(w.host.Providing(path), w.host.Owning(path), w.host.Owning(otherSpelling(path)))
	})
}

// hostWith returns the same set for the same changes, so that what is known of it is found again.
func (w *world) hostWith(add, remove []index.Package) *index.Set {
	c := w.census()
	for _, s := range c.successors {
		if slices.Equal(s.add, add) && slices.Equal(s.remove, remove) {
			return s.set
		}
	}
	set := w.host.With(add, remove)
	c.successors = append(c.successors, successor{add, remove, set})
	return set
}
