package fixes

import (
	"context"
	"slices"

	"github.com/updrift/updrift/planner/internal/checks"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/plan"
)

// trial is a plan made with some remedies applied.
type trial struct {
	remedies []remedy
	scenario scenario.Scenario
	checks.Judgement
}

// helps reports whether an error of the trial before is gone, or is now on
// fewer hosts.
func (t *trial) helps(before *trial) bool {
	return slices.ContainsFunc(before.Findings, func(b plan.Finding) bool {
		return b.Rule.Curable() && !slices.ContainsFunc(t.Findings, func(f plan.Finding) bool {
			return f.Key == b.Key && f.Message == b.Message && includes(f.Hosts, b.Hosts)
		})
	})
}

// extends reports whether t takes every approach that another takes, and so
// offers the user no new choice.
func (t *trial) extends(other *trial) bool {
	return !slices.ContainsFunc(other.remedies, func(o remedy) bool {
		return !slices.ContainsFunc(t.remedies, func(r remedy) bool { return r.approach == o.approach })
	})
}

func (t *trial) invasiveness() (sum approach) {
	for _, r := range t.remedies {
		sum += r.approach
	}
	return sum
}

func has(j checks.Judgement, rule plan.Rule) bool {
	return slices.ContainsFunc(j.Findings, func(f plan.Finding) bool { return f.Rule == rule })
}

// includes reports whether the sorted all holds each of some.
func includes(all, some []string) bool {
	return !slices.ContainsFunc(some, func(host string) bool {
		_, found := slices.BinarySearch(all, host)
		return !found
	})
}

// worse reports whether j has an error that base lacks, or has on fewer hosts.
// An error that a missing repository excuses counts too, or else a remedy that
// breaks the run would pass for a cure.
func worse(j, base checks.Judgement) bool {
	return gainsError(j.Findings, base.Findings) || gainsError(j.Excused, base.Excused)
}

func gainsError(findings, base []plan.Finding) bool {
	return slices.ContainsFunc(findings, func(f plan.Finding) bool {
		return f.Severity == plan.Error && !slices.ContainsFunc(base, func(b plan.Finding) bool {
			return b.Key == f.Key && includes(b.Hosts, f.Hosts)
		})
	})
}

// durable reports whether a trial gains no error once a newer build is published.
func (t *trial) durable(ctx context.Context) (bool, error) {
	later, err := t.scenario.Tomorrow(t.Stated).Judge(ctx)
	return err == nil && !t.Stated.Empty() && !worse(later, t.Judgement), err
}
