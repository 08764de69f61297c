package fixes

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// aim is the build that a name should end on.
type aim struct {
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

func (t *trouble) aimFor(name string) *aim {
	i := slices.IndexFunc(t.aims, func(a aim) bool { return a.name == name })
	if i < 0 {
		i, t.aims = len(t.aims), append(t.aims, aim{name: name})
	}
	return &t.aims[i]
}

func (t *trouble) aimAtPin(name string, pin goal.Pin) *aim {
	a := t.aimFor(name)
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

func (t *trouble) aimAtBuild(want txn.Build) *aim {
	a := t.aimFor(want.Package.Name())
	a.want = want
	a.strays = slices.DeleteFunc(cause.Visible(t.sight.Builds(a.name)), func(b txn.Build) bool {
		return b.Package.EVR().Compare(want.Package.EVR()) <= 0
	})
	return a
}

// aimAwayFrom makes a stray of a build, unless its name has a better aim.
func (t *trouble) aimAwayFrom(p index.Package) {
	if a := t.aimFor(p.Name()); a.want.Package.IsZero() {
		a.strays = slices.DeleteFunc(cause.Visible(t.sight.Builds(a.name)), func(b txn.Build) bool { return b.Package.EVR() != p.EVR() })
	}
}

// agrees reports whether the builds on the pins, and those aimed at, can meet
// all that p requires of their names.
func (t *trouble) agrees(p index.Package) bool {
	return !slices.ContainsFunc(p.Requires(), func(need index.Capability) bool {
		pin, pinned := t.pins.For(need.Name)
		if !pinned {
			return slices.ContainsFunc(t.aims, func(a aim) bool {
				return a.name == need.Name && !a.want.Package.IsZero() && !a.want.Package.Gives(need)
			})
		}
		builds := cause.OnPin(t.sight.Builds(need.Name), pin)
		return len(builds) > 0 && !slices.ContainsFunc(builds, func(b txn.Build) bool { return b.Package.Gives(need) })
	})
}

func (d *diagnosis) addAims(aims []aim) {
	for _, a := range aims {
		i := slices.IndexFunc(d.aims, func(o aim) bool { return o.name == a.name })
		if i < 0 {
			a.strays = slices.Clone(a.strays)
			d.aims = append(d.aims, a)
			continue
		}
		known := &d.aims[i]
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

// spec names an aim's build in a yum command.
func (a aim) spec() string {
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
