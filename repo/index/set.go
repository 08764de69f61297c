package index

import (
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
	gone := make(map[Package]bool, len(remove))
	for _, p := range remove {
		gone[p] = true
	}
	kept := slices.DeleteFunc(s.Packages(), func(p Package) bool { return gone[p] })

	added, seen := make([]Package, 0, len(add)), make(map[Package]bool, len(add))
	for _, p := range add {
		if !seen[p] && (gone[p] || !s.Has(p)) {
			seen[p] = true
			added = append(added, p)
		}
	}
	slices.SortStableFunc(added, comparePackages)

	merged := make([]Package, 0, len(kept)+len(added))
	for _, p := range added {
		n := sort.Search(len(kept), func(i int) bool { return comparePackages(kept[i], p) > 0 })
		merged, kept = append(append(merged, kept[:n]...), p), kept[n:]
	}
	merged = append(merged, kept...)
	return &Set{merged, splitByIndex(merged)}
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

// Has reports whether p itself is in the set. The same build from another index is not p.
func (s *Set) Has(p Package) bool {
	for _, part := range s.shares {
		if part.index == p.index {
			_, found := slices.BinarySearch(part.ids, p.id)
			return found
		}
	}
	return false
}

// Named returns the builds of a name.
func (s *Set) Named(name string) []Package {
	var pkgs []Package
	i := sort.Search(len(s.sorted), func(i int) bool { return s.sorted[i].Name() >= name })
	for ; i < len(s.sorted) && s.sorted[i].Name() == name; i++ {
		pkgs = append(pkgs, s.sorted[i])
	}
	return pkgs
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
