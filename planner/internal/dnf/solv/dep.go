package solv

import (
	"errors"
	"slices"
	"strings"

	"github.com/updrift/updrift/repo/index"
)

// Dep is a dependency, parsed once for all the hosts of a catalog. Equal ones are the same Dep.
type Dep struct {
	index.Capability
	ordinal int

	op                     operator
	left, right, otherwise *Dep
	complex                bool // it cannot be read as one list of providers

	family    *family // of its name, once asked for
	givers    []givers
	favourite *build // the last that was presumed to provide it
}

// operator joins the parts of a rich dependency, two at a time.
type operator uint8

const (
	single operator = iota
	and
	or
	when
	unless
	with
	without
)

// givers are the providers of a Dep in one index.
type givers struct {
	shelf    *shelf
	ordinals []int32
	blind    bool // it is a path, and the file lists are missing
}

func (d *Dep) plain() bool { return !d.complex }

func (d *Dep) isPath() bool { return strings.HasPrefix(d.Name, "/") }

// Dep returns the dependency that a capability spells. Nothing provides a malformed rich one.
func (c *Catalog) Dep(capability index.Capability) *Dep {
	if d := c.deps[capability]; d != nil {
		return d
	}
	d := c.newDep(capability)
	if expr, err := capability.Expr(); capability.Rich() && err == nil {
		c.join(d, expr)
	}
	return d
}

func (c *Catalog) newDep(capability index.Capability) *Dep {
	d := &Dep{Capability: capability, ordinal: len(c.deps)}
	c.deps[capability] = d
	return d
}

var operators = map[index.Operator]operator{
	index.Leaf: or, index.And: and, index.Or: or, index.If: when, index.Unless: unless, index.With: with, index.Without: without,
}

func (c *Catalog) join(d *Dep, e index.Expr) {
	d.op = operators[e.Op]
	switch {
	case e.Op == index.Leaf:
		d.left, d.right = c.part(e), c.part(e)
	case len(e.Args) == 2:
		d.left, d.right = c.part(e.Args[0]), c.part(e.Args[1])
	case d.op == when || d.op == unless:
		d.left, d.right, d.otherwise = c.part(e.Args[0]), c.part(e.Args[1]), c.part(e.Args[2])
	default:
		d.left, d.right = c.part(e.Args[0]), c.part(index.Expr{Op: e.Op, Args: e.Args[1:]})
	}
	d.complex = d.op == and || d.op == when || d.op == unless || d.op == or && (d.left.complex || d.right.complex)
}

func (c *Catalog) part(e index.Expr) *Dep {
	if e.Op == index.Leaf {
		return c.Dep(e.Leaf)
	}
	whole := index.Capability{Name: e.String()}
	if c.deps[whole] == nil {
		c.join(c.newDep(whole), e)
	}
	return c.deps[whole]
}

func (c *Catalog) list(b *build, r index.Relation) []*Dep {
	if !b.listed[r] {
		b.listed[r] = true
		for _, capability := range b.InFileOrder(r) {
			if !strings.HasPrefix(capability.Name, "rpmlib(") {
				b.lists[r] = append(b.lists[r], c.Dep(capability))
			}
		}
	}
	return b.lists[r]
}

func (p *Pool) deps(id ID, r index.Relation) []*Dep { return p.list(p.at(id), r) }

func (c *Catalog) giversOn(s *shelf, d *Dep) givers {
	for _, g := range d.givers {
		if g.shelf == s {
			return g
		}
	}
	g := givers{shelf: s}
	for p, provide := range s.index.Entries(index.Provides, d.Name) {
		if provide.Meets(d.Capability) {
			g.ordinals = append(g.ordinals, int32(p.Ordinal()))
		}
	}
	if d.isPath() {
		var owners []index.Package
		owners, g.blind = c.owners(s, d.Name)
		for _, p := range owners {
			g.ordinals = append(g.ordinals, int32(p.Ordinal()))
		}
	}
	slices.Sort(g.ordinals)
	g.ordinals = slices.Compact(g.ordinals)
	d.givers = append(d.givers, g)
	return g
}

func (c *Catalog) owners(s *shelf, path string) (owners []index.Package, blind bool) {
	if s.repo == nil || c.PrimaryFilesOnly || s.index.Len() == 0 {
		return s.index.Owning(path), false
	}
	owners, err := s.repo.Owners(path)
	if err == nil {
		return owners, false
	}
	if !errors.Is(err, index.ErrNoFileLists) && c.err == nil {
		c.err = err
	}
	return s.index.Owning(path), true
}

// Providers returns the packages that meet a dependency, hidden ones included.
// For a rich one those are the packages that could help to.
func (p *Pool) Providers(d *Dep) []ID { return p.providers(d) }

func (p *Pool) providers(d *Dep) []ID {
	if d.ordinal < len(p.provided) && p.provided[d.ordinal] != nil {
		return p.provided[d.ordinal]
	}
	ids := []ID{}
	switch d.op {
	case single:
		ids = p.findProviders(d)
	case with, without:
		for _, q := range p.providers(d.left) {
			if slices.Contains(p.providers(d.right), q) == (d.op == with) {
				ids = append(ids, q)
			}
		}
	case and, or:
		ids = append(ids, union(p.providers(d.left), p.providers(d.right))...)
	case when, unless:
		if ids = p.providers(d.left); d.otherwise != nil {
			ids = append([]ID{}, union(ids, p.providers(d.otherwise))...)
		}
	}
	if d.ordinal >= len(p.provided) {
		p.provided = append(p.provided, make([][]ID, len(p.Catalog.deps)+64-len(p.provided))...)
	}
	p.provided[d.ordinal] = slices.Clip(ids)
	return p.provided[d.ordinal]
}

func (p *Pool) findProviders(d *Dep) []ID {
	ids := p.scratch[:0]
	for _, s := range p.shares {
		for _, ordinal := range p.giversOn(s.shelf, d).ordinals {
			if id := s.ids[ordinal]; id != 0 {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	blind := false
	for repo, s := range p.repoShelf {
		g := p.giversOn(s, d)
		blind = blind || g.blind
		withdrawn := p.Repos[repo].Withdrawn
		for _, ordinal := range g.ordinals {
			if id := p.Numbered(p.starts[repo] + int(ordinal)); p.known(id) && (withdrawn == nil || !withdrawn[p.Package(id)]) {
				ids = append(ids, id)
			}
		}
	}
	if blind && len(ids) == 0 {
		p.unplaced = append(p.unplaced, d)
	}
	p.scratch = ids
	return append([]ID{}, ids...)
}

// Unplaced returns the paths that were looked for in vain while file lists were missing.
func (p *Pool) Unplaced() []*Dep { return p.unplaced }

func (p *Pool) alwaysMet(d *Dep) bool {
	return p.TrustPaths && slices.Contains(p.unplaced, d) || d.op == single && strings.HasPrefix(d.Name, "rpmlib(")
}
