package fixes

import (
	"context"

	"github.com/updrift/updrift/planner/internal/lists"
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

func (c addArguments) Join(next change) (change, bool) {
	o, ok := next.(addArguments)
	return addArguments{c.and(o.values), c.task}, ok && o.task == c.task
}

func (c addArguments) Apply(_ context.Context, s scenario.Scenario, _ []string) (scenario.Scenario, error) {
	return amend(s, c.task, replay.Amendment{Add: c.values})
}

func (c addArguments) Write(_ context.Context, before scenario.Scenario, _ []string) ([]plan.FixAction, error) {
	w := amended(before, c.task, replay.Amendment{Add: c.values}, "Add "+plan.Shell(c.values...)+" to")
	w.Kind, w.Values = plan.FixAmend, c.values
	return []plan.FixAction{w}, nil
}

func amend(s scenario.Scenario, task string, a replay.Amendment) (scenario.Scenario, error) {
	result, ok := s.Procedure.(replay.Amender).Amend(task, a)
	if !ok {
		return s, errImpossible
	}
	s.Procedure = result.Procedure
	return s, nil
}

// amended writes an amendment down. Its summary starts with what to do.
func amended(before scenario.Scenario, task string, a replay.Amendment, what string) plan.FixAction {
	result, _ := before.Procedure.(replay.Amender).Amend(task, a)
	w := plan.FixAction{Hosts: lists.Set(result.Hosts), Step: result.Step, Summary: what + " the command."}
	if result.Where != "" {
		w.Summary = what + " the command of " + result.Where + "."
	}
	if result.Text != "" {
		w.Edit = []string{result.Text}
	}
	return w
}
