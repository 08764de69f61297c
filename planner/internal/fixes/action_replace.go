package fixes

import (
	"context"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/plan"
)

// replaceArguments puts specs in the place of others in one of the user's own commands.
type replaceArguments struct {
	values
	// old holds the spec that each value replaces.
	old  []string
	task string
}

func (c replaceArguments) Key() string {
	return c.key(plan.FixReplace, append([]string{c.task}, c.old...)...)
}

func (c replaceArguments) amendment() replay.Amendment {
	a := replay.Amendment{Replace: map[string]string{}}
	for i, old := range c.old {
		a.Replace[old] = c.values[i]
	}
	return a
}

func (c replaceArguments) Apply(_ context.Context, s scenario.Scenario, _ []string) (scenario.Scenario, error) {
	return amend(s, c.task, c.amendment())
}

func (c replaceArguments) Write(_ context.Context, before scenario.Scenario, _ []string) ([]plan.FixAction, error) {
	w := amended(before, c.task, c.amendment(), "Write "+all(c.values)+" for "+all(c.old)+" in")
	w.Kind, w.Values, w.Replaces = plan.FixReplace, c.values, c.old
	return []plan.FixAction{w}, nil
}
