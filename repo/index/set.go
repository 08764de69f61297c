package index

import (
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/updrift/updrift/repo/internal/flat"
)

// Set is an immutable set of packages from any indexes, such as those installed on
// a host. It is a view: relations are looked up in the indexes, never copied.
// Every method returns packages sorted by name, then age, then architecture.
type Set struct {
	sorted []Package
	shares []share
}

// share is the part of a Set that lies in one index.
type share struct {
	index *Index
	ids   []uint32 // ascending
}

// NewSet returns the set of pkgs.
func NewSet(pkgs []Package) *Set { return new(Set).With(pkgs, nil) }

// With returns a set that has the packages of s less remove, and add.
func (s *Set) With(add, remove []Package) *Set {
	kept, shares := s.sorted, slices.Clone(s.shares)
	if gone := splitByIndex(remove); len(gone) > 0 {
		leaving := Set{shares: gone}
		kept = slices.DeleteFunc(s.Packages(), leaving.Has)
		for i, part := range shares {
			if ids := leaving.idsIn(part.index); len(ids) > 0 {
				shares[i].ids = slices.DeleteFunc(slices.Clone(part.ids), func(id uint32) bool { return holds(ids, id) })
			}
		}
	}

	staying := Set{shares: shares}
	added, seen := make([]Package, 0, len(add)), make(map[Package]bool, len(add))
	for _, p := range add {
		if !seen[p] && !staying.Has(p) {
			seen[p] = true
			added = append(added, p)
		}
	}
	if !slices.IsSortedFunc(added, comparePackages) {
		slices.SortStableFunc(added, comparePackages)
	}

	merged := make([]Package, 0, len(kept)+len(added))
	for _, p := range added {
		n := sort.Search(len(kept), func(i int) bool { return comparePackages(kept[i], p) > 0 })
		merged, kept = append(append(merged, kept[:n]...), p), kept[n:]
	}
	merged = append(merged, kept...)

	// The shares stand in the order of their first packages, which settles ties in look-ups.
	next, arriving := &Set{sorted: merged}, Set{shares: splitByIndex(added)}
	for _, p := range merged {
		if next.idsIn(p.index) != nil {
			continue
		}
		ids := staying.idsIn(p.index)
		if more := arriving.idsIn(p.index); len(more) > 0 {
			ids = slices.Concat(ids, more)
			slices.Sort(ids)
		}
		next.shares = append(next.shares, share{p.index, ids})
	}
	return next
}

func (s *Set) idsIn(x *Index) []uint32 {
	for _, part := range s.shares {
		if part.index == x {
			return part.ids
		}
	}
	return nil
}

func holds(ids []uint32, id uint32) bool {
	_, found := slices.BinarySearch(ids, id)
	return found
}

func comparePackages(a, b Package) int {
	if order := strings.Compare(a.Name(), b.Name()); order != 0 {
		return order
	}
	return compareNEVRAs(a.NEVRA(), b.NEVRA())
}

func splitByIndex(pkgs []Package) []share {
	var shares []share
	for _, p := range pkgs {
		i := slices.IndexFunc(shares, func(s share) bool { return s.index == p.index })
		if i < 0 {
			i, shares = len(shares), append(shares, share{index: p.index})
		}
		shares[i].ids = append(shares[i].ids, p.id)
	}
	for _, s := range shares {
		slices.Sort(s.ids)
	}
	return shares
}

// Len returns the number of packages.
func (s *Set) Len() int { return len(s.sorted) }

// Packages returns every package.
func (s *Set) Packages() []Package { return slices.Clone(s.sorted) }

// All yields every package, without copying them.
func (s *Set) All() iter.Seq[Package] { return slices.Values(s.sorted) }

// Has reports whether p itself is in the set. The same build from another index is not p.
func (s *Set) Has(p Package) bool { return holds(s.idsIn(p.index), p.id) }

// Named returns the builds of a name.
func (s *Set) Named(name string) []Package {
	var pkgs []Package
	i := sort.Search(len(s.sorted), func(i int) bool { return s.sorted[i].Name() >= name })
	for ; i < len(s.sorted) && s.sorted[i].Name() == name; i++ {
		pkgs = append(pkgs, s.sorted[i])
	}
	return pkgs
}

// Prefixed returns the packages whose names begin with a text, in a slice that must not be changed.
func (s *Set) Prefixed(prefix string) []Package {
	rest := s.sorted[sort.Search(len(s.sorted), func(i int) bool { return s.sorted[i].Name() >= prefix }):]
	n := 0
	for n < len(rest) && strings.HasPrefix(rest[n].Name(), prefix) {
		n++
	}
	return rest[:n:n]
}

// Providing returns the packages that provide a name, at any version.
func (s *Set) Providing(name string) []Package { return s.mentioning(flat.Provides, name) }

// Requiring returns the packages that require a name, at any version or inside a rich dependency.
func (s *Set) Requiring(name string) []Package { return s.mentioning(flat.Requires, name) }

// Mentioning is Requiring for any relation.
func (s *Set) Mentioning(r Relation, name string) []Package { return s.mentioning(flat.List(r), name) }

// Owning returns the packages whose Files hold a path.
func (s *Set) Owning(path string) []Package { return s.mentioning(flat.Files, path) }

func (s *Set) mentioning(l flat.List, name string) []Package {
	var pkgs []Package
	for _, part := range s.shares {
		for _, id := range part.index.table.MentionsWithin(l, name).Among(part.ids) {
			pkgs = append(pkgs, Package{part.index, id})
		}
	}
	slices.SortStableFunc(pkgs, comparePackages)
	return pkgs
}
