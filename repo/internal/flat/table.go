package flat

import (
	"iter"
	"slices"
	"sort"
)

// List names one of a package's lists.
type List int

// The lists of a package, in the order in which they are stored.
const (
	Provides List = iota
	Requires
	Conflicts
	Obsoletes
	Recommends
	Suggests
	Supplements
	Enhances
	Files // and the number of relations
	lists
)

// RelationNames spells the lists of capabilities as metadata does.
var RelationNames = [Files]string{"provides", "requires", "conflicts", "obsoletes", "recommends", "suggests", "supplements", "enhances"}

// The bits of Dep.Op, which are rpm's sense flags.
const (
	Less    = 2
	Greater = 4
	Equal   = 8
)

// Dep is a capability. Each distinct one is stored once.
type Dep struct {
	Name, Epoch, Version, Release Str
	Op                            uint32
}

// Package is one build.
type Package struct {
	Size, BuildTime                     int64
	Name, Epoch, Version, Release, Arch Str
	SourceRPM, Vendor, Modularity       Str
	Location, LocationBase              Str
	PkgIDType                           Str // empty if PkgID is not the file's checksum
	PkgID                               Str // the checksum by which file lists refer to it

	bounds [lists + 1]uint32 // list l is refs[bounds[l]:bounds[l+1]]
}

// Table is a read-only collection of packages, numbered from 0.
type Table struct {
	Strings    Strings
	Deps       []Dep
	Packages   []Package
	Obsoleters []uint32

	refs  []uint32 // every package's lists: indexes into Deps or, for files, Strs
	named postings // to package numbers
	// To positions in refs. Those ascend with the packages, so the entries of one
	// package are found by bisection.
	providers, requirers, owners postings
	// The same for the short lists, and for the names inside rich dependencies.
	// rareKeys ascends, and has the rareKey of each of rareItems.
	rareKeys, rareItems []uint32

	reversed []byte // not empty if the lists of capabilities run against their file
	sum      []byte
}

// rareKey joins a name, which MaxDistinct keeps within 24 bits, with where it occurs.
func rareKey(name Str, l List, inRich bool) uint32 {
	key := uint32(name)<<4 | uint32(l)<<1
	if inRich {
		key++
	}
	return key
}

func (t *Table) rare(key uint32) []uint32 {
	from, _ := slices.BinarySearch(t.rareKeys, key)
	if from == len(t.rareKeys) || t.rareKeys[from] != key {
		return nil
	}
	to, _ := slices.BinarySearch(t.rareKeys, key+1)
	return t.rareItems[from:to]
}

// Reversed reports whether the lists of capabilities run against the order of their file.
func (t *Table) Reversed() bool { return len(t.reversed) > 0 }

// postings maps each Str to an ascending list of numbers.
type postings struct{ starts, items []uint32 }

func (p postings) of(s Str) []uint32 { return p.items[p.starts[s]:p.starts[s+1]] }

// List returns one list of a package: Strs for Files, else indexes into Deps.
func (t *Table) List(pkg uint32, l List) []uint32 {
	b := &t.Packages[pkg].bounds
	return t.refs[b[l]:b[l+1]]
}

// Named returns the packages that have a name.
func (t *Table) Named(name string) []uint32 {
	s, ok := t.Strings.Find(name)
	if !ok {
		return nil
	}
	return t.named.of(s)
}

// Mentions is where a name occurs in one kind of list.
type Mentions struct {
	table *Table
	at    []uint32
}

// Mentions finds the entries with a name in one list of all packages.
func (t *Table) Mentions(l List, name string) Mentions {
	s, ok := t.Strings.Find(name)
	if !ok {
		return Mentions{table: t}
	}
	return t.mentions(l, s)
}

func (t *Table) mentions(l List, s Str) Mentions {
	if p := t.postings(l); p != nil {
		return Mentions{t, p.of(s)}
	}
	return Mentions{t, t.rare(rareKey(s, l, false))}
}

// MentionsWithin is Mentions with the rich dependencies that have the name inside.
func (t *Table) MentionsWithin(l List, name string) Mentions {
	s, ok := t.Strings.Find(name)
	if !ok {
		return Mentions{table: t}
	}
	m := t.mentions(l, s)
	if l != Files {
		if rich := t.rare(rareKey(s, l, true)); len(rich) > 0 {
			m.at = slices.Concat(m.at, rich)
			slices.Sort(m.at)
		}
	}
	return m
}

func (t *Table) postings(l List) *postings {
	switch l {
	case Provides:
		return &t.providers
	case Requires:
		return &t.requirers
	case Files:
		return &t.owners
	default:
		return nil
	}
}

// Len returns the number of mentions. A package may account for several.
func (m Mentions) Len() int { return len(m.at) }

// Dep returns the capability of the ith mention.
func (m Mentions) Dep(i int) uint32 { return m.table.refs[m.at[i]] }

// By narrows the mentions to those of one package.
func (m Mentions) By(pkg uint32) Mentions {
	b := &m.table.Packages[pkg].bounds
	from, _ := slices.BinarySearch(m.at, b[0])
	to := from
	for to < len(m.at) && m.at[to] < b[lists] {
		to++
	}
	return Mentions{m.table, m.at[from:to]}
}

// Packages returns the packages that make the mentions, ascending and once each.
func (m Mentions) Packages() []uint32 {
	found := make([]uint32, 0, len(m.at))
	all, next := m.table.Packages, 0
	for _, at := range m.at {
		if next > 0 && at < all[next-1].bounds[lists] {
			continue
		}
		next += 1 + sort.Search(len(all)-next, func(i int) bool { return at < all[next+i].bounds[lists] })
		found = append(found, uint32(next-1))
	}
	return found
}

// Among is Packages restricted to members, which ascend. Each side skips to the other.
func (m Mentions) Among(members []uint32) []uint32 {
	var found []uint32
	for at, all := m.at, m.table.Packages; len(at) > 0; {
		members = members[sort.Search(len(members), func(i int) bool { return at[0] < all[members[i]].bounds[lists] }):]
		if len(members) == 0 {
			break
		}
		bounds := &all[members[0]].bounds
		next := bounds[0]
		if at[0] >= next {
			found, next = append(found, members[0]), bounds[lists]
		}
		skipped, _ := slices.BinarySearch(at, next)
		at = at[skipped:]
	}
	return found
}

// Names yields each package name once.
func (t *Table) Names() iter.Seq[string] { return t.keys(&t.named) }

// Mentioned yields each name in the packages' Provides, Requires or Files once.
func (t *Table) Mentioned(l List) iter.Seq[string] { return t.keys(t.postings(l)) }

func (t *Table) keys(p *postings) iter.Seq[string] {
	return func(yield func(string) bool) {
		for s := range Str(t.Strings.Len()) {
			if p.starts[s] != p.starts[s+1] && !yield(t.Strings.At(s)) {
				return
			}
		}
	}
}
