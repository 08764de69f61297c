package fixes

import (
	"context"

	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// liftLocks takes lines out of the lock list.
type liftLocks struct {
	values
	file string
}

func (c liftLocks) Key() string { return c.key(plan.FixUnlock, c.file) }

func (c liftLocks) Apply(_ context.Context, s scenario.Scenario, hosts []string) (scenario.Scenario, error) {
	return editSettings(s, hosts, func(h *txn.Host) { h.Config.Locks = txn.EditPatterns(h.Config.Locks, c.values, nil, "") })
}

func (c liftLocks) Write(_ context.Context, _ scenario.Scenario, hosts []string) ([]plan.FixAction, error) {
	return c.written(plan.FixUnlock, hosts, "Comment out "+prose.List(c.values)+" in "+c.file+".", disuseLines(c.file, c.values)), nil
}
