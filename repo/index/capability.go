package index

import (
	"fmt"
	"strings"

	"github.com/updrift/updrift/repo/internal/flat"
)

// Op is the comparison of a capability: Any, or a combination of the other three.
type Op uint8

// The values are rpm's sense flags.
const (
	Any     Op = 0
	Less    Op = flat.Less
	Greater Op = flat.Greater
	Equal   Op = flat.Equal
)

// String returns the operator as a spec file spells it, and "" for Any.
func (o Op) String() string {
	var s string
	if o&Less != 0 {
		s += "<"
	}
	if o&Greater != 0 {
		s += ">"
	}
	if o&Equal != 0 {
		s += "="
	}
	return s
}

func parseOp(word string) (Op, bool) {
	for _, op := range [...]Op{Less, Less | Equal, Equal, Greater | Equal, Greater} {
		if word == op.String() {
			return op, true
		}
	}
	return Any, false
}

// Capability is one entry of a package's Relations: a
// name and a range of versions. Those made by this package spell the epoch when
// they have an Op, and have a zero EVR when they have none.
type Capability struct {
	Name string
	Op   Op
	EVR  EVR
}

// ParseCapability reads "name" or "name op [epoch:]version[-release]". A rich
// dependency is kept whole as the name.
func ParseCapability(s string) (Capability, error) {
	c := Capability{Name: strings.TrimSpace(s)}
	words := strings.Fields(s)
	if len(words) == 1 || c.Rich() {
		return c, nil
	}
	if len(words) == 3 {
		if op, ok := parseOp(words[1]); ok {
			return Capability{Name: words[0], Op: op, EVR: ParseEVR(words[2])}, nil
		}
	}
	return Capability{}, fmt.Errorf(`%q is not of the form "name" or "name >= version"`, s)
}

// String returns the form that ParseCapability reads.
func (c Capability) String() string {
	if c.Op == Any {
		return c.Name
	}
	return c.Name + " " + c.Op.String() + " " + c.EVR.String()
}

// Rich reports whether c is a boolean expression such as "(a or b)", which yum 3
// does not understand. Expr parses it.
func (c Capability) Rich() bool { return strings.HasPrefix(c.Name, "(") }

// Overlaps reports whether c and d have the same name and a version in common.
// As in yum's rangeCompare, releases count only when both sides have one.
func (c Capability) Overlaps(d Capability) bool {
	if c.Name != d.Name {
		return false
	}
	if c.Op == Any || d.Op == Any {
		return true
	}
	if c.EVR.Release == "" || d.EVR.Release == "" {
		c.EVR.Release, d.EVR.Release = "", ""
	}
	return c.intersects(d, c.EVR.CompareAsYum(d.EVR))
}

// Meets is Overlaps as libsolv decides it (pool_match_flags_evr). There a version
// without a release stands for all its releases, so "a = 1" meets "a > 1-2".
func (c Capability) Meets(d Capability) bool {
	if c.Name != d.Name {
		return false
	}
	if c.Op == Any || d.Op == Any {
		return true
	}
	if c.EVR.Release == "" {
		c, d = d, c
	}
	if c.EVR.Release == "" || d.EVR.Release != "" {
		return c.intersects(d, c.EVR.Compare(d.EVR))
	}
	c.EVR.Release = ""
	if order := c.EVR.Compare(d.EVR); order != 0 {
		return c.intersects(d, order)
	}
	return d.Op&Equal != 0 || c.Op&d.Op != 0
}

// intersects reports whether two ranges share a version, given the order of their bounds.
func (c Capability) intersects(d Capability, order int) bool {
	switch order {
	case -1:
		return c.Op&Greater != 0 || d.Op&Less != 0
	case 1:
		return c.Op&Less != 0 || d.Op&Greater != 0
	}
	return c.Op&d.Op != 0
}
