package document

import (
	"cmp"
	"slices"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// held records why packages stay although another build is newer or pinned.
func held(groups []*group) []plan.Held {
	type identity struct {
		build txn.Build
		kind  plan.HoldKind
	}
	var all []plan.Held
	places := map[identity]int{}
	for _, g := range groups {
		for _, w := range passedOver(g.cohort, g.cohort.Pins) {
			id := identity{w.Build, w.kind}
			i, seen := places[id]
			if !seen {
				hold := cause.Hold(w.Build)
				hold.Kind = cmp.Or(w.kind, hold.Kind)
				i, places[id] = len(all), len(all)
				all = append(all, plan.Held{Hold: hold})
			}
			if !slices.Contains(all[i].Groups, g.ID) {
				all[i].Groups = append(all[i].Groups, g.ID)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b plan.Held) int { return cmp.Compare(a.Build, b.Build) })
	return all
}

// waiting is a build that is not taken. Its kind, if set, says more than what
// hides the build.
type waiting struct {
	txn.Build
	kind plan.HoldKind
}

func passedOver(c *replay.Cohort, pins *goal.Set) []waiting {
	sight, start := cause.SightOf(c), c.Moment().Start().Installed
	skipped := skippedNames(c)
	var all []waiting
	for _, p := range c.Installed().Packages() {
		var w waiting
		var ok bool
		switch pin, pinned := pins.For(p.Name()); {
		case pinned && !pin.Holds(p.NEVRA()):
			w.Build, ok = cause.Best(cause.OnPin(sight.Builds(p.Name()), pin))
			if start.Has(p) && pin.Behind(p.NEVRA()) {
				w.kind = plan.HoldAlreadyNewer
			} else if !start.Has(p) && !cause.Hidden(w.Build) {
				continue // the chain tells why yum went past it
			}
		case start.Has(p) && hasNewer(c, p):
			w.Build, ok = cause.Newest(sight.Builds(p.Name()))
		}
		if ok && skipped[p.Name()] && !cause.Hidden(w.Build) {
			w.kind = plan.HoldSkipped
		}
		if ok {
			all = append(all, w)
		}
	}
	return slices.Concat(all, neverInstalled(c, sight, pins), keptOnPin(c, sight, pins))
}

// keptOnPin returns the newer builds that an exclude or a lock hides from the pinned
// packages which the run moves or removes: a clean verdict may rest on those holds.
func keptOnPin(c *replay.Cohort, sight cause.Sight, pins *goal.Set) []waiting {
	start, end := c.Moment().Start().Installed, c.Installed()
	var all []waiting
	for _, p := range slices.Concat(start.Packages(), end.Packages()) {
		pin, pinned := pins.For(p.Name())
		if !pinned || start.Has(p) == end.Has(p) {
			continue
		}
		b, ok := cause.Newest(sight.Builds(p.Name()))
		if !ok || !pin.Behind(b.Package.NEVRA()) {
			continue
		}
		if kind := cause.Hold(b).Kind; kind == plan.HoldExcluded || kind == plan.HoldLocked {
			all = append(all, waiting{Build: b})
		}
	}
	return all
}

// hasNewer reports whether any repository has a build of p's name that is
// newer than all those installed. It spares most packages the slower question
// of what is visible.
func hasNewer(c *replay.Cohort, p index.Package) bool {
	installed := c.Installed().Named(p.Name())
	newest := installed[len(installed)-1].EVR()
	return slices.ContainsFunc(c.Moment().State.Repos, func(r txn.Repo) bool {
		return r.Content != nil && slices.ContainsFunc(r.Content.Index().Named(p.Name()), func(b index.Package) bool {
			return b.Arch() != "src" && b.EVR().Compare(newest) > 0
		})
	})
}

// neverInstalled returns the hidden builds of names that a command asks for
// and that the host still lacks at the end.
func neverInstalled(c *replay.Cohort, sight cause.Sight, pins *goal.Set) []waiting {
	var all []waiting
	for _, step := range c.Moment().Steps() {
		for _, spec := range step.Asks() {
			name := step.Before.Spec(spec).Name
			if len(c.Installed().Named(name)) > 0 {
				continue
			}
			builds := sight.Builds(name)
			if pin, pinned := pins.For(name); pinned {
				builds = cause.OnPin(builds, pin)
			}
			if b, ok := cause.Best(builds); ok && cause.Hidden(b) {
				all = append(all, waiting{Build: b})
			}
		}
	}
	return all
}

func skippedNames(c *replay.Cohort) map[string]bool {
	names := map[string]bool{}
	for _, step := range c.Moment().Steps() {
		if step.Result != nil {
			for _, p := range step.Result.Skipped {
				names[p.Name()] = true
			}
		}
	}
	return names
}
