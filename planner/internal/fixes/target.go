package fixes

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// target is the build that a name should end on.
type target struct {
	name string
	// want is that build. It is zero if any but the strays will do.
	want txn.Build
	// strays are the visible builds that yum prefers to it.
	strays []txn.Build
	// pin is the name's pin. Its Version is empty if there is none.
	pin goal.Pin
	// turn is set where yum left the pins, as against being dragged along.
	turn bool
}

func (t *symptom) targetFor(name string) *target {
	i := slices.IndexFunc(t.targets, func(a target) bool { return a.name == name })
	if i < 0 {
		i, t.targets = len(t.targets), append(t.targets, target{name: name})
	}
	return &t.targets[i]
}

func (t *symptom) wantPin(name string, pin goal.Pin) *target {
	a := t.targetFor(name)
	if a.pin.Version != "" {
		return a
	}
	builds := t.sight.Builds(name)
	a.pin = pin
	a.strays = slices.DeleteFunc(cause.Visible(builds), func(b txn.Build) bool { return !pin.Behind(b.Package.NEVRA()) })
	var ok bool
	if a.want, ok = cause.Best(cause.OnPin(builds, pin)); ok && cause.Hidden(a.want) {
		t.withheld = append(t.withheld, a.want)
	}
	return a
}

func (t *symptom) wantBuild(want txn.Build) *target {
	a := t.targetFor(want.Package.Name())
	a.want = want
	a.strays = slices.DeleteFunc(cause.Visible(t.sight.Builds(a.name)), func(b txn.Build) bool {
		return b.Package.EVR().Compare(want.Package.EVR()) <= 0
	})
	return a
}

// avoid makes a stray of a build, unless its name has a better target.
func (t *symptom) avoid(p index.Package) {
	if a := t.targetFor(p.Name()); a.want.Package.IsZero() {
		a.strays = slices.DeleteFunc(cause.Visible(t.sight.Builds(a.name)), func(b txn.Build) bool { return b.Package.EVR() != p.EVR() })
	}
}

// agrees reports whether the builds on the pins, and those wanted, can meet
// all that p requires of their names.
func (t *symptom) agrees(p index.Package) bool {
	return !slices.ContainsFunc(p.Requires(), func(need index.Capability) bool {
		pin, pinned := t.pins.For(need.Name)
		if !pinned {
			return slices.ContainsFunc(t.targets, func(a target) bool {
				return a.name == need.Name && !a.want.Package.IsZero() && !a.want.Package.Gives(need)
			})
		}
		builds := cause.OnPin(t.sight.Builds(need.Name), pin)
		return len(builds) > 0 && !slices.ContainsFunc(builds, func(b txn.Build) bool { return b.Package.Gives(need) })
	})
}

func (d *diagnosis) addTargets(targets []target) {
	for _, a := range targets {
		i := slices.IndexFunc(d.targets, func(o target) bool { return o.name == a.name })
		if i < 0 {
			a.strays = slices.Clone(a.strays)
			d.targets = append(d.targets, a)
			continue
		}
		known := &d.targets[i]
		known.turn = known.turn || a.turn
		if known.want.Package.IsZero() {
			known.want = a.want
		}
		for _, stray := range a.strays {
			if !slices.Contains(known.strays, stray) {
				known.strays = append(known.strays, stray)
			}
		}
	}
}

// spec names a target's build in a yum command.
func (a target) spec() string {
	n := a.want.Package.NEVRA()
	sameVersion := slices.ContainsFunc(a.strays, func(b txn.Build) bool { return b.Package.EVR().Version == n.Version })
	if sameVersion || strings.Contains(a.pin.Version, "-") {
		return buildSpec(a.want.Package)
	}
	return n.Name + "-" + n.Version
}

// buildSpec names exactly one build in a yum command.
func buildSpec(p index.Package) string {
	return p.Name() + "-" + p.EVR().Version + "-" + p.EVR().Release
}
