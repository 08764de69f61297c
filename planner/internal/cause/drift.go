package cause

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// Pinned is an installed package and the pin that judges it.
type Pinned struct {
	index.Package
	Pin goal.Pin
}

// Holds reports whether the package is on its pin.
func (p Pinned) Holds() bool { return p.Pin.Holds(p.NEVRA()) }

// Judged returns a state's pinned packages.
func Judged(s *replay.State, pins *goal.Set) []Pinned {
	var judged []Pinned
	for p, pin := range pins.Among(s.Installed) {
		if !s.InstallOnly(p) || p == standsFor(s.Installed.Named(p.Name()), pin) {
			judged = append(judged, Pinned{p, pin})
		}
	}
	return judged
}

// standsFor returns the build by which an install-only name is judged: the
// newest, which is the one that boots. Headers serve one kernel each, so a step
// that names some has what it wants as long as they are there.
func standsFor(builds []index.Package, pin goal.Pin) index.Package {
	i := slices.IndexFunc(builds, func(p index.Package) bool { return pin.Holds(p.NEVRA()) })
	if i >= 0 && pin.Named && strings.HasSuffix(builds[i].Name(), "-devel") {
		return builds[i]
	}
	return builds[len(builds)-1]
}

// Drift is a pinned package that ends on another version.
type Drift struct {
	Pinned
	// Step brought the package. It is nil if the package was there already.
	Step *replay.Step
	// Chain leads from an argument of that step to the package, and Turn is
	// the link at which yum left the pins.
	Chain []txn.Decision
	Turn  txn.Decision
}

// Drifts returns a cohort's packages that end off their pins. Where the run
// stops early, only those count that it has moved by then.
func Drifts(c *replay.Cohort) []Drift {
	if !c.Known() || !c.Covered {
		return nil
	}
	var drifts []Drift
	for _, p := range Judged(c.Moment().State, c.Pins) {
		if p.Holds() {
			continue
		}
		d := Drift{Pinned: p}
		d.trace(c.Moment().Steps(), c.Pins)
		if d.Step != nil && d.Turn.Kind != txn.Requested || c.Status() == plan.StatusCompletes {
			drifts = append(drifts, d)
		}
	}
	return drifts
}

func (d *Drift) trace(steps []*replay.Step, pins *goal.Set) {
	for _, step := range slices.Backward(steps) {
		for _, change := range step.Applied() {
			if change.To == d.Package {
				d.Step, d.Chain = step, Chain(step.Result, change.Decision)
				d.Turn = Turn(d.Chain, pins)
				return
			}
		}
	}
}

// Chain returns the decisions that lead from an argument to the given one.
func Chain(r *txn.Result, decision int) []txn.Decision {
	var chain []txn.Decision
	for ; decision >= 0; decision = r.Decisions[decision].Parent {
		chain = append(chain, r.Decisions[decision])
	}
	slices.Reverse(chain)
	return chain
}

// Turn returns the first link of a chain at which the manager goes its own way:
// it takes a build that is off its pin, or moves an unpinned dependant.
// Failing that it is the last link.
func Turn(chain []txn.Decision, pins *goal.Set) txn.Decision {
	var turn txn.Decision
	for _, turn = range chain {
		if turn.Package.IsZero() {
			continue
		}
		pin, pinned := pins.For(turn.Package.Name())
		if pinned && !pin.Holds(turn.Package.NEVRA()) || !pinned && (turn.Kind == txn.Dependant || turn.Kind == txn.Displaced) {
			break
		}
	}
	return turn
}

// Culprit returns the name of the package that makes yum take a turn, or ""
// if the command itself asks for it.
func Culprit(turn txn.Decision) string {
	switch {
	case turn.Kind == txn.Requested || turn.Kind == txn.Member:
		return ""
	case turn.Kind == txn.Dependency && turn.Need.Name == turn.Package.Name():
		return turn.Requirer.Name() // for leaving the version open
	}
	return turn.Subject().Name()
}
