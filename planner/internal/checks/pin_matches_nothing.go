package checks

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// pinMatchesNothing reports a user's pin that matches no package, before or after,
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
			return c.Covered && (covers(pin, c.Installed()) || covers(pin, c.Moment().Start().Installed))
		}
		// A playbook's pin may rightly find nothing, as on Atomic hosts.
		if pin.Whole || slices.ContainsFunc(run.Cohorts, judges) {
			continue
		}
		f := plan.NewFinding(plan.PinMalformed, pin.Packages[0], nil,
			fmt.Sprintf("The pin on %s matches no package on any host, before or after the run.", pin.Packages[0]))
		f.Expected, f.Source = pin.Version, pin.Source
		f.Advice = "Check the name, and that a step installs the package."
		findings = append(findings, f)
	}
	return findings
}

func covers(pin goal.Pin, installed *index.Set) bool {
	return len(installed.Named(pin.Packages[0])) > 0 ||
		slices.ContainsFunc(installed.Packages(), func(p index.Package) bool { return pin.Covers(p.Name()) })
}
