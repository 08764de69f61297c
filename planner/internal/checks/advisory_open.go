package checks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// advisoryOpen reports each security advisory that still applies after a run
// that asked for it, for all security updates, or for everything.
func advisoryOpen(run *replay.Run) []plan.Finding {
	var findings []plan.Finding
	for _, c := range run.Known() {
		for _, o := range AskedInVain(c) {
			f := plan.NewFinding(plan.AdvisoryOpen, o.Advisory.ID, c.Names,
				fmt.Sprintf("%s (%s) still applies to %s after the run.", o.Advisory.ID, cmp.Or(o.Advisory.Severity, "no severity"), o.Package.Name))
			f.Expected, f.Culprits, f.Ground, f.Cause = o.Package.EVR.String(), []string{o.Package.Name}, o.Cause.Ground(), o.Cause.Sentence()
			if f.Source = cause.Hold(o.Cause.Build).Source; f.Source != nil {
				f.Ground.Need = f.Source.String()
			}
			findings = append(findings, f)
		}
	}
	return findings
}

// AskedInVain returns the security advisories that a cohort's run asks for, and
// leaves open although it finishes.
func AskedInVain(c *replay.Cohort) []cause.Open {
	updates := func(s *replay.Step) bool { return s.Command != nil && s.Command.Errata().Updates }
	if c.Stopped() || !slices.ContainsFunc(c.Moment().Steps(), updates) {
		return nil
	}
	// Errata that cannot be read are reported where the plan lists them.
	open, _ := cause.StillOpen(c, func(a *index.Advisory) bool { return a.Type == "security" })
	return slices.DeleteFunc(open, func(o cause.Open) bool { return o.Step == nil })
}
