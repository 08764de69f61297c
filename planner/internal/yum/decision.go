package yum

import (
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// cause is a Decision while resolving. Operations are handed one without packages,
// and fill in a copy for each package that they move.
type cause struct {
	kind                        txn.DecisionKind
	argument                    string
	need                        index.Capability
	pkg, old, requirer, evicted *pkg
	parent                      *cause
}

func requested(argument string) *cause { return &cause{kind: txn.Requested, argument: argument} }

// because starts a cause that follows from c.
func (c *cause) because(kind txn.DecisionKind, requirer *pkg, need index.Capability) *cause {
	return &cause{kind: kind, requirer: requirer, need: need, parent: c}
}

// moving returns c's decision to bring p in, take old out, or both.
func (c *cause) moving(p, old *pkg) *cause {
	d := *c
	d.pkg, d.old = p, old
	return &d
}

// redirected returns the cause for whatever comes in place of the obsolete p.
func (c *cause) redirected(p *pkg) *cause {
	return &cause{kind: txn.Successor, evicted: p, parent: c.moving(p, nil)}
}

// ledger numbers causes, each after its parent.
type ledger struct {
	decisions []txn.Decision
	index     map[*cause]int
}

func (l *ledger) number(c *cause) int {
	if c == nil {
		return -1
	}
	if i, ok := l.index[c]; ok {
		return i
	}
	parent := l.number(c.parent)
	l.index[c] = len(l.decisions)
	l.decisions = append(l.decisions, txn.Decision{
		Kind: c.kind, Package: c.pkg.handle(), Old: c.old.handle(), Requirer: c.requirer.handle(),
		Evicted: c.evicted.handle(), Need: c.need, Argument: c.argument, Parent: parent, Undone: c.undone(),
	})
	return l.index[c]
}

func (c *cause) undone() bool {
	if c.pkg != nil && !c.pkg.installed() {
		return !c.pkg.incoming()
	}
	return c.old != nil && !c.old.leaving()
}
