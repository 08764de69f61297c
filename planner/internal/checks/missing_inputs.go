package checks

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// missingCaptures reports the hosts on which nothing could be replayed.
func missingCaptures(run *replay.Run, e Evidence) []plan.Finding {
	var findings []plan.Finding
	for _, c := range run.Cohorts {
		if c.Known() {
			continue
		}
		if names := slices.DeleteFunc(slices.Clone(c.Names), func(name string) bool { return e.Unmodelled[name] }); len(names) > 0 {
			f := plan.NewFinding(plan.InputIncomplete, "host capture", names,
				"There is no capture of the installed packages, so nothing is known of what the run does there.")
			f.Advice = "Run `updrift collect`, and give its directory with --hosts."
			findings = append(findings, f)
		}
	}
	return findings
}

// missingRepositories reports the enabled repositories that are not at hand.
func missingRepositories(run *replay.Run, e Evidence) []plan.Finding {
	var findings []plan.Finding
	for _, c := range run.Known() {
		ids := lacking(c)
		for _, id := range ids {
			f := plan.NewFinding(plan.InputIncomplete, "repository "+id, c.Names,
				fmt.Sprintf("Repository %s is enabled, but %s.", id, e.Absent[id]))
			f.Advice = fmt.Sprintf("Add it to the snapshot, or give it with --repo %s=DIR.", id)
			findings = append(findings, f)
		}
		if step := c.FailedStep(); excused(c) {
			f := plan.NewFinding(plan.InputIncomplete, step.Task.Name, c.Names,
				fmt.Sprintf("The step %q fails unless %s, which %s not at hand, can cure this: %s.",
					step.Task.Name, prose.List(ids), prose.Number(len(ids), "is", "are"), reason(step)))
			f.Task = step.Task.Name
			findings = append(findings, f)
		}
	}
	return findings
}

// lacking returns the ids of the repositories that yum would use on a cohort
// and that are not at hand.
func lacking(c *replay.Cohort) []string {
	repos := c.Moment().Start().Repos
	if !slices.ContainsFunc(repos, func(r txn.Repo) bool { return r.Content == nil }) {
		return nil
	}
	var used []txn.Repo
	steps := c.Moment().Steps()
	for _, step := range steps {
		used = append(used, step.Repos()...)
	}
	if len(steps) == 0 {
		used = txn.Enabled(repos)
	}
	var ids []string
	for _, r := range used {
		if r.Content == nil {
			ids = append(ids, r.ID)
		}
	}
	return sorted(ids)
}
