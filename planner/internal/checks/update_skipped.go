package checks

import (
	"fmt"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// updateSkipped reports each package that --skip-broken or best=False leaves behind.
func updateSkipped(run *replay.Run) []plan.Finding {
	var findings []plan.Finding
	for _, c := range run.Known() {
		for _, s := range cause.Skipped(c) {
			if pin, pinned := c.Pins.For(s.Name()); pinned && !pin.Holds(s.NEVRA()) {
				continue // the user does not want that build
			}
			f := plan.NewFinding(plan.UpdateSkipped, s.Name(), c.Names,
				fmt.Sprintf("%s cannot be installed, and the step %q goes on without it.", cause.Exactly(s.Package), s.Step.Task.Name))
			f.Source, f.Ground = s.Step.Task.Source, cause.Cause{Kind: cause.Uninstallable, Package: s.Package}.Ground()
			if p, told := s.Problem(); told {
				for _, fact := range p.Because {
					if fact.Kind != txn.BestOnly { // which the step does not insist on
						f.Chain = append(f.Chain, prose.Sentence(fact.Message))
					}
				}
			}
			f.Advice = "Plan the step with nothing skipped, to see why it fails and what cures that."
			findings = append(findings, f)
		}
	}
	return findings
}
