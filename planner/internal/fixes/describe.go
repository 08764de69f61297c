package fixes

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// describe writes a trial down as a fix.
func describe(ctx context.Context, base, t *trial) (plan.Fix, error) {
	durable, err := t.durable(ctx)
	if err != nil {
		return plan.Fix{}, err
	}
	fix := plan.Fix{Verdict: t.Verdict, Durable: durable, SideEffects: otherEnds(base, t)}
	var clauses []string
	s := base.scenario
	for _, r := range t.remedies {
		clauses = append(clauses, r.summary)
		for _, a := range r.actions {
			written, err := a.Write(ctx, s, a.hosts)
			if err != nil {
				return fix, err
			}
			for _, w := range written {
				if len(w.Commands) > 0 && !s.Single {
					w.Playbook = playbook(w)
				}
				fix.Actions = append(fix.Actions, w)
			}
			if s, err = a.Apply(ctx, s, a.hosts); err != nil {
				return fix, err
			}
		}
		fix.SideEffects = append(fix.SideEffects, r.caveats...)
	}
	summary := strings.Join(slices.Compact(clauses), ", and ")
	fix.Summary = strings.ToUpper(summary[:1]) + summary[1:]
	for _, f := range base.Findings {
		gone := !slices.ContainsFunc(t.Findings, func(left plan.Finding) bool { return left.Key == f.Key })
		if gone && f.Severity == plan.Error && !slices.Contains(fix.Cures, f.Key) {
			fix.Cures = append(fix.Cures, f.Key)
		}
	}
	return fix, nil
}

// otherEnds says how hosts end otherwise with a fix than without, leaving out
// the cure itself: pinned packages that end on their pins.
func otherEnds(base, t *trial) []string {
	ends := map[string]*replay.Cohort{}
	for _, c := range base.Known() {
		for _, name := range c.Names {
			ends[name] = c
		}
	}
	effects := map[string][]string{}
	for _, c := range t.Known() {
		compared := map[*replay.Cohort]bool{}
		for _, name := range c.Names {
			if before := ends[name]; !compared[before] {
				compared[before] = true
				compareEnds(before, c, c.Pins, effects)
			}
		}
	}
	var sentences []string
	for _, form := range slices.Sorted(maps.Keys(effects)) {
		sentences = append(sentences, fmt.Sprintf(form, prose.List(sortedSet(effects[form]))))
	}
	return sentences
}

// compareEnds adds package names to effects, under a sentence for them. Where
// the run fails without the fix, only what the fix itself changes can be told.
func compareEnds(without, with *replay.Cohort, pins *goal.Set, effects map[string][]string) {
	old, now := without.Installed(), with.Installed()
	if without.Stopped() {
		old, now = without.Moment().Start().Installed, with.Moment().Start().Installed
	}
	note := func(form, what string) { effects[form] = append(effects[form], what) }
	for _, p := range difference(old, now) {
		if len(now.Named(p.Name())) > 0 {
			continue
		}
		if len(without.Moment().Start().Installed.Named(p.Name())) > 0 {
			note("It removes %s.", p.Name())
		} else {
			note("It does not install %s.", p.Name())
		}
	}
	for _, p := range difference(now, old) {
		was := old.Named(p.Name())
		switch pin, pinned := pins.For(p.Name()); {
		case len(was) == 0:
			note("It also installs %s.", p.Name())
		case pinned && pin.Holds(p.NEVRA()):
		case was[len(was)-1].EVR().Compare(p.EVR()) > 0:
			note("It holds back %s.", p.Name()+" at "+p.EVR().Version)
		default:
			note("It also updates %s.", p.Name()+" to "+p.EVR().Version)
		}
	}
}

// difference returns the packages of a whose builds b lacks.
func difference(a, b *index.Set) []index.Package {
	return slices.DeleteFunc(slices.Clone(a.Packages()), func(p index.Package) bool {
		return b.Has(p) || slices.ContainsFunc(b.Named(p.Name()), func(q index.Package) bool { return q.NEVRA() == p.NEVRA() })
	})
}
