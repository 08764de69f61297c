package solv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/updrift/updrift/repo/index"
)

// ID is a package's number in a Pool, from 1: the installed ones first, and then
// the catalog's. As a literal, it says that the package is on the host
// afterwards, and its negation that it is not.
type ID int32

// Pool is one host's packages and the available ones. Lists of IDs are
// ascending unless said otherwise, and those that it returns must not be changed.
type Pool struct {
	*Catalog
	// Hidden marks the packages that are filtered out. They still count as providers.
	Hidden []bool
	// TrustPaths takes a required path for met if only missing file lists could place it.
	TrustPaths bool

	host     []*build // from 1
	shares   []share
	builds   []*build
	provided [][]ID // by Dep.ordinal
	named    [][]ID // by family.ordinal
	unplaced []*Dep
	scratch  []ID

	hostObsoleters map[string][]ID
}

// share is the installed packages that lie in one index.
type share struct {
	shelf *shelf
	ids   []ID // by ordinal
}

// NewPool adds the installed packages, which must be sorted by name, to a catalog.
func NewPool(c *Catalog, installed []index.Package) *Pool {
	p := &Pool{Catalog: c, host: make([]*build, 1, len(installed)+1), hostObsoleters: map[string][]ID{}}
	for i, pkg := range installed {
		at := slices.IndexFunc(p.shares, func(s share) bool { return s.shelf.index == pkg.Index() })
		if at < 0 {
			at, p.shares = len(p.shares), append(p.shares, share{c.shelf(pkg.Index()), make([]ID, pkg.Index().Len())})
		}
		b := c.build(p.shares[at].shelf, pkg.Ordinal())
		p.shares[at].ids[pkg.Ordinal()] = ID(i + 1)
		p.host = append(p.host, b)
		for _, entry := range c.list(b, index.Obsoletes) {
			p.hostObsoleters[entry.Name] = appendNew(p.hostObsoleters[entry.Name], ID(i+1))
		}
	}
	p.builds = make([]*build, p.End())
	copy(p.builds, p.host)
	p.Hidden = make([]bool, p.End())
	return p
}

// End returns the first ID that is not in the pool.
func (p *Pool) End() ID { return ID(len(p.host) + p.Len()) }

// FirstAvailable returns the first ID that is not of an installed package.
func (p *Pool) FirstAvailable() ID { return ID(len(p.host)) }

// Installed reports whether a package is the host's.
func (p *Pool) Installed(id ID) bool { return int(id) < len(p.host) }

// Numbered returns the ID of a number of the catalog.
func (p *Pool) Numbered(number int) ID { return ID(len(p.host) + number) }

// Number returns the catalog's number of an available package.
func (p *Pool) Number(id ID) int { return int(id) - len(p.host) }

// Package returns the package with an ID.
func (p *Pool) Package(id ID) index.Package {
	if b := p.builds[id]; b != nil {
		return b.Package
	}
	return p.Catalog.Package(p.Number(id))
}

// Name returns a package's name.
func (p *Pool) Name(id ID) string { return p.at(id).family.name }

// Arch returns a package's arch.
func (p *Pool) Arch(id ID) string { return p.at(id).arch }

// RepoOf returns the position in Repos of an available package's repository.
func (p *Pool) RepoOf(id ID) int { return p.Catalog.RepoOf(p.Number(id)) }

// Named returns the packages of a name, hidden ones and those of any arch included.
func (p *Pool) Named(name string) []ID { return p.members(p.family(name)) }

func (p *Pool) members(f *family) []ID {
	if f.ordinal >= len(p.named) {
		p.named = append(p.named, make([][]ID, len(p.families)+64-len(p.named))...)
	}
	if p.named[f.ordinal] == nil {
		if f.asked && f.versions == nil {
			p.orderVersions(f)
		}
		f.asked = true
		first, _ := slices.BinarySearchFunc(p.host[1:], f.name, func(b *build, name string) int { return strings.Compare(b.family.name, name) })
		ids := make([]ID, 0, len(f.numbers)+1)
		for i := first + 1; i < len(p.host) && p.host[i].family == f; i++ {
			ids = append(ids, ID(i))
		}
		for _, n := range f.numbers {
			ids = append(ids, p.Numbered(n))
		}
		p.named[f.ordinal] = slices.Clip(ids)
	}
	return p.named[f.ordinal]
}

// namesakes yields the packages of id's name that the solver knows, id among them.
func (p *Pool) namesakes(id ID) func(yield func(ID) bool) {
	return func(yield func(ID) bool) {
		for _, q := range p.members(p.at(id).family) {
			if p.known(q) && !yield(q) {
				return
			}
		}
	}
}

func (p *Pool) at(id ID) *build {
	if b := p.builds[id]; b != nil {
		return b
	}
	return p.load(id)
}

func (p *Pool) load(id ID) *build {
	p.builds[id] = p.available(p.Number(id))
	return p.builds[id]
}

// known is false for an available package of a foreign arch, which provides nothing.
func (p *Pool) known(id ID) bool { return p.Installed(id) || p.at(id).rank != foreign }

// Foreign reports whether the host cannot run a package's arch.
func (p *Pool) Foreign(id ID) bool { return p.at(id).rank == foreign }

func (p *Pool) installable(id ID) bool { return !p.Hidden[id] && p.at(id).rank != foreign }

func (p *Pool) sameName(a, b ID) bool { return p.at(a).family == p.at(b).family }

// Compare orders two packages by their versions.
func (p *Pool) Compare(a, b ID) int {
	x, y := p.at(a), p.at(b)
	if x.evr == y.evr {
		return 0
	}
	if f := x.family; f == y.family && f.versions != nil {
		if m, n := f.age(x), f.age(y); m != n || m%2 == 0 {
			return cmp.Compare(m, n)
		}
	}
	return x.evr.Compare(*y.evr)
}

func (p *Pool) sameEVR(a, b ID) bool { return p.at(a).evr == p.at(b).evr }

func (p *Pool) sameNEVRA(a, b ID) bool {
	x, y := p.at(a), p.at(b)
	return x.family == y.family && x.arch == y.arch && x.evr == y.evr
}

// Twins reports whether two packages are one build. A build time or a vendor
// that one side does not know tells nothing apart.
func (p *Pool) Twins(a, b ID) bool {
	if !p.sameNEVRA(a, b) {
		return false
	}
	x, y := p.at(a), p.at(b)
	if x.BuildTime() == 0 || y.BuildTime() == 0 {
		return x.Vendor() == y.Vendor() || x.Vendor() == "" || y.Vendor() == ""
	}
	return x.BuildTime() == y.BuildTime() && x.Vendor() == y.Vendor()
}

// colour is a set: 1 for 32 bits, 2 for 64. Two packages of a name replace each other only if theirs meet.
func colour(arch string) uint8 {
	switch {
	case arch == "noarch":
		return 3
	case index.Is64Bit(arch):
		return 2
	}
	return 1
}

func (p *Pool) shareColour(a, b ID) bool { return p.at(a).colour&p.at(b).colour != 0 }

// installedPriority is what an installed package counts as where it is compared with a repository.
const installedPriority = 99

// Priority returns that of a package's repository: the lower, the better.
func (p *Pool) Priority(id ID) int {
	if p.Installed(id) {
		return installedPriority
	}
	return p.Repos[p.RepoOf(id)].Priority
}

// hits reports whether an Obsoletes entry matches a package's own name and version.
func (p *Pool) hits(entry *Dep, id ID) bool {
	b := p.at(id)
	return entry.Name == b.family.name && entry.Meets(index.Capability{Name: entry.Name, Op: index.Equal, EVR: *b.evr})
}

// Obsoletes reports whether a obsoletes b.
func (p *Pool) Obsoletes(a, b ID) bool {
	for _, entry := range p.deps(a, index.Obsoletes) {
		if p.hits(entry, b) {
			return true
		}
	}
	return false
}

// victims returns the packages that an Obsoletes entry matches.
func (p *Pool) victims(entry *Dep) []ID {
	if entry.family == nil {
		entry.family = p.family(entry.Name)
	}
	return keep(p.members(entry.family), func(q ID) bool { return p.known(q) && p.hits(entry, q) })
}

// Obsoleters returns the packages that obsolete id, hidden ones and those of any arch included.
func (p *Pool) Obsoleters(id ID) []ID {
	name := p.at(id).family.name
	ids := slices.Clone(p.hostObsoleters[name])
	for _, n := range p.obsoleting(name) {
		ids = append(ids, p.Numbered(n))
	}
	return slices.DeleteFunc(ids, func(q ID) bool { return !p.Obsoletes(q, id) })
}

// installedVictims returns the installed packages that id obsoletes, entry by entry.
func (p *Pool) installedVictims(id ID) []ID {
	var ids []ID
	for _, entry := range p.deps(id, index.Obsoletes) {
		for _, q := range p.victims(entry) {
			if p.Installed(q) {
				ids = appendNew(ids, q)
			}
		}
	}
	return ids
}

// keep returns, in a new slice, the IDs that pass a test.
func keep(ids []ID, test func(ID) bool) []ID {
	var kept []ID
	for n, id := range ids {
		if test(id) {
			if kept == nil {
				kept = make([]ID, 0, min(len(ids)-n, 64))
			}
			kept = append(kept, id)
		}
	}
	return kept
}

func appendNew(ids []ID, id ID) []ID {
	if slices.Contains(ids, id) {
		return ids
	}
	return append(ids, id)
}

func union(a, b []ID) []ID {
	ids := slices.Concat(a, b)
	slices.Sort(ids)
	return slices.Compact(ids)
}

func abs(literal ID) ID { return max(literal, -literal) }
