package fixes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/checks"
	"github.com/updrift/updrift/planner/internal/converge"
	"github.com/updrift/updrift/planner/internal/lists"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// describe writes down a proved trial, whose actions are given, as a fix.
func describe(ctx context.Context, base, t *trial, actions []action) (plan.Fix, error) {
	fix := plan.Fix{Summary: titleOf(t.remedies, removedFirst(base, t)), Verdict: t.Verdict, Durable: t.durable}
	s := base.scenario
	for i, a := range actions {
		written, err := a.Write(ctx, s, a.hosts)
		if err == nil && i+1 < len(actions) {
			s, err = a.Apply(ctx, s, a.hosts)
		}
		if err != nil {
			return fix, err
		}
		for _, w := range written {
			if len(w.Commands) > 0 && !s.Single {
				w.Playbook = plan.Play(w.Hosts, w.Commands)
			}
			fix.Actions = append(fix.Actions, w)
		}
	}
	errorsOf := func(j checks.Judgement) []plan.Key {
		keys := lists.Map(lists.Filter(j.Findings, func(f plan.Finding) bool { return f.Severity == plan.Error }), func(f plan.Finding) plan.Key { return f.Key })
		return lists.Set(keys)
	}
	fix.Leaves = errorsOf(t.Judgement)
	fix.Cures = lists.Filter(errorsOf(base.Judgement), func(key plan.Key) bool { return !slices.Contains(fix.Leaves, key) })
	fix.SideEffects = slices.Concat(shortfalls(fix), otherEnds(base, t))
	for _, r := range t.remedies {
		if r.caveat != "" && !slices.Contains(fix.SideEffects, r.caveat) {
			fix.SideEffects = append(fix.SideEffects, r.caveat)
		}
	}
	return fix, nil
}

// removedFirst returns the builds that go before the run, with nothing in their place.
func removedFirst(base, t *trial) []string {
	var builds []index.Package
	if t.takes(approach.removesFirst) {
		for _, c := range t.Known() {
			gone, _ := lost(base.scenario.Starts[c.Name].Installed, c.Moment().Start().Installed)
			builds = append(builds, gone...)
		}
	}
	return lists.Map(builds, buildSpec)
}

// titleOf says once what several rounds of a remedy do. A removal is named with
// all that goes along.
func titleOf(remedies []remedy, removed []string) string {
	var titles []string
	subjects := map[string][]string{}
	for _, r := range remedies {
		if !slices.Contains(titles, r.title) {
			titles = append(titles, r.title)
		}
		if r.approach.removesFirst() {
			r.subjects = removed
		}
		subjects[r.title] = append(subjects[r.title], r.subjects...)
	}
	title := strings.Join(lists.Map(titles, func(title string) string {
		return strings.Replace(title, "%s", prose.List(lists.Set(subjects[title])), 1)
	}), ", and ")
	return strings.ToUpper(title[:1]) + title[1:]
}

// shortfalls say what a fix does not cure, and what its undo does not restore.
func shortfalls(fix plan.Fix) []string {
	var sentences, stuck []string
	if len(fix.Leaves) > 0 {
		sentences = append(sentences, "It leaves "+prose.List(lists.Map(fix.Leaves, func(key plan.Key) string { return string(key) }))+".")
	}
	for _, a := range fix.Actions {
		stuck = append(stuck, lists.Map(a.Irreversible, func(p plan.Package) string {
			return p.Name() + "-" + strings.TrimSuffix(p.VersionRelease(), "-"+plan.AssumedRelease)
		})...)
	}
	if len(stuck) > 0 {
		sentences = append(sentences, "It cannot be undone: the repositories offer no way back for "+all(lists.Set(stuck))+".")
	}
	return sentences
}

// An effect is a sentence about some packages.
const (
	removes      = "It removes %s."
	omits        = "It does not install %s."
	alsoInstalls = "It also installs %s."
	holdsBack    = "It holds back %s."
	alsoUpdates  = "It also updates %s."
)

// otherEnds says how hosts end otherwise with a fix than without, leaving out
// the cure itself: pinned packages that end on their pins.
func otherEnds(base, t *trial) []string {
	ends := cohortsOf(base.Run)
	effects := map[string][]string{}
	for _, c := range t.Known() {
		compared := map[*replay.Cohort]bool{}
		for _, name := range c.Names {
			if before := ends[name]; !compared[before] {
				compared[before] = true
				compareEnds(before, c, effects)
			}
		}
	}
	var sentences []string
	for _, form := range []string{removes, omits, holdsBack, alsoUpdates, alsoInstalls} {
		list := prose.List
		if form == removes {
			list = all
		}
		if len(effects[form]) > 0 {
			sentences = append(sentences, fmt.Sprintf(form, list(lists.Set(effects[form]))))
		}
	}
	return sentences
}

// compareEnds adds packages to effects. Where the run fails without the fix,
// only what the fix itself changes can be told, and what is lost on the way.
func compareEnds(without, with *replay.Cohort, effects map[string][]string) {
	old, now := without.Installed(), with.Installed()
	note := func(form, what string) { effects[form] = append(effects[form], what) }
	if without.Stopped() {
		old, now = without.Moment().Start().Installed, with.Moment().Start().Installed
		for _, step := range with.Moment().Steps() {
			for _, c := range step.Applied() {
				if c.Action == txn.Remove && erased(step.Result, c) {
					note(removes, buildSpec(c.From))
				}
			}
		}
	}
	gone, come := converge.Difference(old, now)
	for _, p := range lists.Filter(gone, func(p index.Package) bool { return len(now.Named(p.Name())) == 0 }) {
		if had := without.Moment().Start().Installed.Named(p.Name()); len(had) > 0 {
			note(removes, buildSpec(had[0]))
		} else {
			note(omits, p.Name())
		}
	}
	for _, p := range come {
		was, version := old.Named(p.Name()), p.EVR().Version
		if slices.ContainsFunc(was, func(q index.Package) bool { return q.EVR().Version == version }) {
			version += "-" + p.EVR().Release
		}
		switch pin, pinned := without.Pins.For(p.Name()); {
		case pinned && pin.Holds(p.NEVRA()):
		case len(was) == 0:
			note(alsoInstalls, p.Name())
		case was[len(was)-1].EVR().Compare(p.EVR()) > 0:
			note(holdsBack, p.Name()+" at "+version)
		default:
			note(alsoUpdates, p.Name()+" to "+version)
		}
	}
}

// erased reports whether a package goes because another stood in the way.
func erased(r *txn.Result, c txn.Change) bool {
	return slices.ContainsFunc(cause.Chain(r, c.Decision), func(d txn.Decision) bool { return d.Kind == txn.Erased })
}
