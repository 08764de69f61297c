package checks

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
)

// collateralRemoval reports each package that goes although no step names it and
// nothing replaces it. A pinned one has drifted instead.
func collateralRemoval(run *replay.Run) []plan.Finding {
	var findings []plan.Finding
	for _, c := range run.Known() {
		lost := cause.LostPins(c)
		for _, r := range cause.Removals(c) {
			if slices.Contains(run.Retired, r.Name()) || r.Cause.Kind == cause.Replaced || r.Cause.Kind == cause.CleanedUp || len(c.Installed().Providing(r.Name())) > 0 ||
				r.Step.Before.InstallOnly(r.Package) || len(c.Moment().Start().Installed.Named(r.Name())) == 0 ||
				slices.ContainsFunc(lost, func(l cause.Removal) bool { return l.Package == r.Package }) {
				continue
			}
			f := plan.NewFinding(plan.CollateralRemoval, r.Name(), c.Names,
				fmt.Sprintf("%s is removed by the step %q, which does not name it.", r.Name(), r.Step.Task.Name))
			f.Source = r.Step.Task.Source
			f.Advice = "If that is meant, name it for removal too. Otherwise install what it needs in the same transaction, as `swap` does."
			findings = append(findings, blame(f, r.Cause))
		}
	}
	return findings
}
