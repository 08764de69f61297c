package fixes

import (
	"cmp"
	"context"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/plan"
)

// setVariables makes KEY=VALUE assignments in the inventory.
type setVariables struct {
	values
	// edit says where.
	edit string
}

func (c setVariables) Key() string { return c.key(plan.FixSet) }

func (c setVariables) Apply(_ context.Context, s scenario.Scenario, _ []string) (scenario.Scenario, error) {
	procedure, err := s.Procedure.(replay.Repinner).Repin(c.values)
	if procedure == nil {
		return s, cmp.Or(err, errImpossible)
	}
	s.Procedure = procedure
	return s, nil
}

func (c setVariables) Write(_ context.Context, _ scenario.Scenario, hosts []string) ([]plan.FixAction, error) {
	return []plan.FixAction{{Kind: plan.FixSet, Hosts: hosts, Values: c.values, Summary: c.edit, Edit: c.values}}, nil
}
