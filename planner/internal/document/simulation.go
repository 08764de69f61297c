package document

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
)

// simulation sums up a plan of one host. Where a pasted line has several
// commands, the changes are their net change.
func simulation(p *plan.Plan, c *replay.Cohort) *plan.Simulation {
	g := &p.Groups[0]
	s := &plan.Simulation{Manager: g.Manager, Modules: g.Modules, Changes: slices.Clone(g.Changes)}
	if len(g.Steps) == 1 {
		s.Changes = p.ChangesOf(g.Steps[0].Moves)
	}
	s.Changes = slices.DeleteFunc(s.Changes, func(c plan.Change) bool { return c.Unlisted })
	switch {
	case g.Status == plan.StatusFails:
		s.Outcome = plan.OutcomeError
	case g.Status != plan.StatusCompletes:
		return s
	case slices.ContainsFunc(g.Steps, func(step plan.Step) bool { return step.Outcome == plan.OutcomeChanges }):
		s.Outcome = plan.OutcomeChanges
	default:
		s.Outcome = plan.OutcomeNothing
	}
	for _, step := range c.Moment().Steps() {
		if step.Result != nil {
			s.OrderDependent, s.Trace = s.OrderDependent || step.Result.OrderDependent, append(s.Trace, step.Result.Trace...)
		}
	}
	return s
}
