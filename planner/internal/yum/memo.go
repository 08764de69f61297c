package yum

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/repo"
)

// Memo keeps what follows from packages and indexes alone, whatever the host's settings
// and the command, so that a fleet's thousands of resolutions work it out once. It changes
// no answer. The zero value is ready to use, by one goroutine. Its slices are read-only.
type Memo struct {
	names      table[*repo.Index, []string]
	matching   table[indexSpec, []string]
	obsoleting table[*repo.Index, map[string][]string]
	matchers   table[spec, *matcher]
	providing  table[indexName, []string]
	requires   table[repo.Package, []repo.Capability]
	oddNeeds   table[repo.Package, []string]
	dropped    table[[2]repo.Package, []repo.Capability]
	overlaps   table[indexPackage, overlap]
	censuses   table[*repo.Set, *census]
}

type indexSpec struct {
	index *repo.Index
	spec  spec
}

type indexName struct {
	index *repo.Index
	name  string
}

type indexPackage struct {
	index *repo.Index
	pkg   repo.Package
}

// table is a map that fills itself.
type table[K comparable, V any] map[K]V

func (t *table[K, V]) get(key K, compute func() V) V {
	value, ok := (*t)[key]
	if !ok {
		if value = compute(); *t == nil {
			*t = table[K, V]{}
		}
		(*t)[key] = value
	}
	return value
}

// namesMatching returns the names of which the index has a build that a spec matches.
func (m *Memo) namesMatching(index *repo.Index, s spec) []string {
	return m.matching.get(indexSpec{index, s}, func() []string {
		names := s.leadingNames()
		if s.glob() {
			all := m.names.get(index, func() []string { return slices.Collect(index.Names()) })
			stem := s.stem()
			names = append(names, filter(all, func(name string) bool { return strings.HasPrefix(name, stem) })...)
		}
		return filter(names, func(name string) bool {
			return slices.ContainsFunc(index.Named(name), func(p repo.Package) bool { return s.matches(p.NEVRA()) })
		})
	})
}

// namesProviding returns the names of which some build provides a name or owns it as a path.
func (m *Memo) namesProviding(index *repo.Index, name string) []string {
	return m.providing.get(indexName{index, name}, func() (names []string) {
		found := index.Providing(name)
		if isPath(name) {
			found = append(found, index.Owning(name)...)
		}
		for _, p := range found {
			if n := p.Name(); len(names) == 0 || names[len(names)-1] != n {
				names = append(names, n)
			}
		}
		return names
	})
}

// namesObsoleting returns the names of which some build obsoletes some version of a name.
func (m *Memo) namesObsoleting(index *repo.Index, name string) []string {
	return m.obsoleting.get(index, func() map[string][]string {
		by := map[string][]string{}
		for _, p := range index.Obsoleters() {
			for _, o := range p.Obsoletes() {
				if !slices.Contains(by[o.Name], p.Name()) {
					by[o.Name] = append(by[o.Name], p.Name())
				}
			}
		}
		return by
	})[name]
}

// matcher is a spec that remembers its answers.
type matcher struct {
	spec
	answers table[repo.Package, bool]
}

func (m *matcher) takes(p repo.Package) bool {
	return m.text == p.Name() || m.answers.get(p, func() bool { return m.matches(p.NEVRA()) })
}

func (m *Memo) matcher(s spec) *matcher {
	return m.matchers.get(s, func() *matcher { return &matcher{spec: s} })
}

func (m *Memo) requiresOf(p repo.Package) []repo.Capability { return m.requires.get(p, p.Requires) }

// providesLost returns what old provides and its heir, which may be none, does not in the same words.
func (m *Memo) providesLost(old, heir repo.Package) []repo.Capability {
	return m.dropped.get([2]repo.Package{old, heir}, func() []repo.Capability {
		return filter(old.Provides(), func(c repo.Capability) bool { return !slices.Contains(heir.ProvidesNamed(c.Name), c) })
	})
}
