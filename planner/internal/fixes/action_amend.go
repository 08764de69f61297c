package fixes

import (
	"context"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/plan"
)

// addArguments appends specs or options to one of the user's own commands.
type addArguments struct {
	values
	task string
}

func (c addArguments) Key() string { return c.key(plan.FixAmend, c.task) }

func (c addArguments) amend(s scenario.Scenario) (replay.Amended, bool) {
	return s.Procedure.(replay.Amender).Amend(c.task, replay.Amendment{Add: c.values})
}

func (c addArguments) Apply(_ context.Context, s scenario.Scenario, _ []string) (scenario.Scenario, error) {
	amended, ok := c.amend(s)
	if !ok {
		return s, errImpossible
	}
	s.Procedure = amended.Procedure
	return s, nil
}

func (c addArguments) Write(_ context.Context, before scenario.Scenario, _ []string) ([]plan.FixAction, error) {
	amended, _ := c.amend(before)
	summary := "Use this command instead; the old one undoes the change."
	if amended.Where != "" {
		summary = "Use this command in " + amended.Where + " instead; the old one undoes the change."
	}
	return []plan.FixAction{{
		Kind: plan.FixAmend, Hosts: sortedSet(amended.Hosts), Values: c.values, Step: amended.Step, Summary: summary, Edit: []string{amended.Text},
	}}, nil
}
