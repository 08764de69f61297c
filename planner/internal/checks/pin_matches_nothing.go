package checks

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// pinMatchesNothing reports a user's pin that judges no package at the end,
// since a typing error in one would otherwise pass for a clean run. It is
// silent where the end is not known on every host.
func pinMatchesNothing(run *replay.Run) []plan.Finding {
	if slices.ContainsFunc(run.Cohorts, func(c *replay.Cohort) bool {
		return c.Status() != plan.StatusCompletes || len(lacking(c)) > 0
	}) {
		return nil
	}
	var findings []plan.Finding
	for _, pin := range run.Stated.All() {
		judges := func(c *replay.Cohort) bool {
			return c.Covered && slices.ContainsFunc(c.Installed().Packages(), func(p index.Package) bool { return pin.Covers(p.Name()) })
		}
		// A playbook's pin may rightly find nothing, as on Atomic hosts.
		if pin.Whole || slices.ContainsFunc(run.Cohorts, judges) {
			continue
		}
		f := plan.NewFinding(plan.PinMalformed, pin.Packages[0], nil,
			fmt.Sprintf("The pin on %s matches no package on any host at the end.", pin.Packages[0]))
		f.Expected, f.Source = pin.Version, pin.Source
		f.Advice = "Check the name, and that a step installs the package."
		findings = append(findings, f)
	}
	return findings
}
