package fixes

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/checks"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/plan"
)

// The bounds of the search.
const (
	maxTrials   = 60 // plans made, besides those for tomorrow's repository
	maxRemedies = 3  // combined in one fix
	maxFixes    = 6
	enoughFixes = 3 // with so many, no longer combination is tried
)

// Needed reports whether a run has an error that a fix may cure.
func Needed(j checks.Judgement) bool {
	return slices.ContainsFunc(j.Findings, func(f plan.Finding) bool { return f.Rule.Curable() })
}

type search struct {
	base   *trial
	tried  map[string]*trial // nil for remedies that cannot be carried out
	cures  []*trial
	partly []*trial
}

// Search returns the proved fixes of a judged scenario, least invasive first.
// Fixes that leave some of the errors are given only if none cures them all.
func Search(ctx context.Context, s scenario.Scenario, j checks.Judgement) ([]plan.Fix, error) {
	q := &search{base: &trial{scenario: s, Judgement: j}, tried: map[string]*trial{}}
	frontier := []*trial{q.base}
	for depth := 0; depth < maxRemedies && len(q.cures) < enoughFixes; depth++ {
		var next []*trial
		for _, from := range frontier {
			helped, err := q.expand(ctx, from)
			if err != nil {
				return nil, err
			}
			next = append(next, helped...)
		}
		frontier = next
	}

	found := q.cures
	if len(found) == 0 {
		found = q.partly
	}
	slices.SortStableFunc(found, func(a, b *trial) int {
		return cmp.Or(cmp.Compare(len(a.remedies), len(b.remedies)), cmp.Compare(a.invasiveness(), b.invasiveness()))
	})
	fixes := []plan.Fix{}
	for _, t := range found[:min(len(found), maxFixes)] {
		fix, err := describe(ctx, q.base, t)
		if err != nil {
			return nil, err
		}
		fixes = append(fixes, fix)
	}
	return fixes, nil
}

// expand tries each remedy for what is wrong with a trial, and returns the
// trials that help without curing everything.
func (q *search) expand(ctx context.Context, from *trial) ([]*trial, error) {
	var helped []*trial
	settled := map[approach]bool{}
	for _, r := range remediesFor(from.scenario, from.Judgement) {
		remedies := append(slices.Clone(from.remedies), r)
		if _, again := q.tried[signature(remedies)]; again || settled[r.approach] || len(q.tried) >= maxTrials {
			continue
		}
		t, err := q.try(ctx, from, r)
		if err != nil {
			return nil, err
		}
		if t == nil || !t.helps(from) {
			continue
		}
		goal, kept := q.isCure, &q.cures
		if settled[r.approach] = q.isCure(t); !settled[r.approach] {
			helped = append(helped, t)
			goal, kept = q.isPartCure, &q.partly
		}
		if !goal(t) || slices.ContainsFunc(*kept, t.extends) {
			continue
		}
		minimal, err := q.isMinimal(ctx, t, goal)
		if err != nil {
			return nil, err
		}
		if minimal {
			*kept = append(*kept, t)
		}
	}
	return helped, nil
}

// try plans with one more remedy. It returns nil if that cannot be carried out.
func (q *search) try(ctx context.Context, from *trial, r remedy) (*trial, error) {
	t := &trial{remedies: append(slices.Clone(from.remedies), r), scenario: from.scenario}
	key := signature(t.remedies)
	if known, ok := q.tried[key]; ok {
		return known, nil
	}
	q.tried[key] = nil
	var err error
	for _, a := range r.actions {
		if t.scenario, err = a.Apply(ctx, t.scenario, a.hosts); errors.Is(err, errImpossible) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
	}
	if t.Judgement, err = t.scenario.Judge(ctx); err != nil {
		return nil, err
	}
	q.tried[key] = t
	return t, nil
}

// signature is the same for the same remedies in any order.
func signature(remedies []remedy) string {
	var parts []string
	for _, r := range remedies {
		for _, a := range r.actions {
			parts = append(parts, a.Key()+"\n"+strings.Join(a.hosts, " "))
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, "\n")
}

// isMinimal reports whether a trial needs each of its remedies to reach a goal.
func (q *search) isMinimal(ctx context.Context, t *trial, goal func(*trial) bool) (bool, error) {
	for skip := range t.remedies {
		without := q.base
		for i, r := range t.remedies {
			if i == skip || without == nil {
				continue
			}
			var err error
			if without, err = q.try(ctx, without, r); err != nil {
				return false, err
			}
		}
		if without != nil && without != q.base && goal(without) {
			return false, nil
		}
	}
	return true, nil
}

func (q *search) isCure(t *trial) bool {
	return !Needed(t.Judgement) && !worse(t.Judgement, q.base.Judgement)
}

// isPartCure reports whether a trial ends all drift, or all failing steps,
// while an error of another kind stands.
func (q *search) isPartCure(t *trial) bool {
	ends := func(rule plan.Rule) bool { return has(q.base.Judgement, rule) && !has(t.Judgement, rule) }
	return !worse(t.Judgement, q.base.Judgement) && (ends(plan.PackageDrift) || ends(plan.TransactionFails) || ends(plan.PinMismatch))
}
