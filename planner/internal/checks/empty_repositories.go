package checks

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// emptyRepositories doubts an update that finds no package in any repository, as
// on a mirror whose sync has failed. One empty repository among others is usual.
func emptyRepositories(run *replay.Run) []plan.Finding {
	var findings []plan.Finding
	for c, step := range transactions(run) {
		repos := step.Repos()
		if step.Failure != nil || !step.Command.Errata().Updates || len(repos) == 0 ||
			slices.ContainsFunc(repos, func(r txn.Repo) bool { return r.Content == nil || r.Content.Index().Len() > 0 }) {
			continue
		}
		f := plan.NewFinding(plan.InputIncomplete, "empty repositories", c.Names,
			fmt.Sprintf("Every repository of the step %q is empty, so it updates nothing.", step.Task.Name))
		f.Source, f.Advice = step.Task.Source, "Check that the mirror's sync has finished, and take the snapshot again."
		findings = append(findings, f)
	}
	return findings
}
