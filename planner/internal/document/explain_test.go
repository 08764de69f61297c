package document

import (
	"testing"

	"github.com/updrift/updrift/planner/plan"
)

// Hosts that fail alike share a group, though only some of them fail late.
func TestAFindingOnPartOfAGroup(t *testing.T) {
	p := &plan.Plan{
		Groups:   []plan.Group{{Hosts: []string{"a", "b"}, Steps: []plan.Step{{Outcome: plan.OutcomeError, Problems: []plan.Problem{{Message: "no"}}}}}},
		Findings: []plan.Finding{plan.NewFinding(plan.TransactionFails, "task", []string{"b"}, "")},
	}
	if explain(p); len(p.Findings[0].Chain) != 1 {
		t.Errorf("the chain is %q", p.Findings[0].Chain)
	}
}
