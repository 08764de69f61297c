package checks

import (
	"fmt"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
)

// packageDrift reports each pinned package that ends on another version. Those
// with one cause share its sentence, which blames the culprits of them all.
func packageDrift(run *replay.Run) []plan.Finding {
	var findings []plan.Finding
	var causes []cause.Cause
	blamed := map[cause.Cause][]string{}
	for _, c := range run.Cohorts {
		for _, d := range cause.Drifts(c) {
			if excusedDrift(c, d) {
				continue
			}
			why, who := d.Cause(c)
			f := plan.NewFinding(plan.PackageDrift, d.Name(), c.Names, fmt.Sprintf("%s ends on %s, not on the pinned %s.", d.Name(), why.Actual, why.Expected))
			f.Expected, f.Actual, f.Source, f.Ground = why.Expected, why.Actual, d.Pin.Source, why.Ground()
			if d.Step != nil {
				blamed[why] = append(blamed[why], who)
				if culprit := cause.Culprit(d.Turn); culprit != "" {
					f.Culprits = []string{culprit}
				}
			}
			findings, causes = append(findings, f), append(causes, why)
		}
	}
	sentences := map[cause.Cause]string{}
	for i, why := range causes {
		if sentences[why] == "" {
			sentences[why] = why.Sentence(sorted(blamed[why])...)
		}
		findings[i].Cause = sentences[why]
	}
	return findings
}

// pinnedRemoved reports each pinned package that goes although no step names it for removal.
func pinnedRemoved(run *replay.Run) []plan.Finding {
	var findings []plan.Finding
	for _, c := range run.Cohorts {
		for _, r := range cause.LostPins(c) {
			pin, _ := c.Pins.For(r.Name())
			f := plan.NewFinding(plan.PackageDrift, r.Name(), c.Names, fmt.Sprintf("%s is removed, although it is pinned to %s.", r.Name(), pin.Version))
			f.Expected, f.Actual, f.Source = pin.Version, "removed", pin.Source
			findings = append(findings, blame(f, r.Cause))
		}
	}
	return findings
}

// blame gives a finding its cause, whose Other package is the culprit.
func blame(f plan.Finding, why cause.Cause) plan.Finding {
	f.Ground, f.Cause = why.Ground(), why.Sentence()
	if !why.Other.IsZero() && why.Other.Name() != f.Subject {
		f.Culprits = []string{why.Other.Name()}
	}
	return f
}
