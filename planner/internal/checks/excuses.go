package checks

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// excused reports whether a cohort fails for want of something that a missing
// repository may hold. Such a failure is not known, so it is no error.
func excused(c *replay.Cohort) bool {
	step := c.FailedStep()
	return step != nil && (step.Failure.Kind == replay.ManagerFailed || len(step.Failure.Wanted) > 0) && len(lacking(c)) > 0
}

// unexcused returns the procedure's own findings, without the aborts of
// excused hosts.
func unexcused(run *replay.Run) []plan.Finding {
	excusedAt := map[string]string{}
	for _, c := range run.Cohorts {
		if excused(c) {
			for _, name := range c.Names {
				excusedAt[name] = c.FailedStep().Task.Name
			}
		}
	}
	var findings []plan.Finding
	for _, f := range run.Findings {
		if f.Rule == plan.PlaybookAborts && len(f.Hosts) > 0 {
			f.Hosts = slices.DeleteFunc(slices.Clone(f.Hosts), func(host string) bool {
				task, ok := excusedAt[host]
				return ok && task == f.Task
			})
			if len(f.Hosts) == 0 {
				continue
			}
		}
		findings = append(findings, f)
	}
	return findings
}

// excusedDrift reports whether a missing repository may hold the pinned build,
// which yum does not see and does not pass over of its own accord.
func excusedDrift(c *replay.Cohort, d cause.Drift) bool {
	return excused(c) || len(lacking(c)) > 0 && (d.Step == nil || d.Turn.Kind == txn.Requested) &&
		len(cause.Visible(cause.OnPin(cause.ViewsOf(c).Builds(d.Name()), d.Pin))) == 0
}

// excuses returns a bare finding for each excused failure and drift.
func excuses(run *replay.Run) []plan.Finding {
	var findings []plan.Finding
	for _, c := range run.Known() {
		if len(lacking(c)) == 0 {
			continue
		}
		if excused(c) {
			findings = append(findings, plan.NewFinding(plan.TransactionFails, c.FailedStep().Task.Name, c.Names, ""))
		}
		for _, d := range cause.Drifts(c) {
			if excusedDrift(c, d) {
				findings = append(findings, plan.NewFinding(plan.PackageDrift, d.Name(), c.Names, ""))
			}
		}
	}
	return findings
}
