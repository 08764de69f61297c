package fixes

import (
	"context"

	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// addLocks adds lines to the lock list, and switches the plugin on.
type addLocks struct {
	values
	file string
	// switchOn is the plugin's file, where the plugin is installed but off.
	switchOn string
}

func (c addLocks) Key() string { return c.key(plan.FixVersionlock, c.file, c.switchOn) }

func (c addLocks) Apply(_ context.Context, s scenario.Scenario, hosts []string) (scenario.Scenario, error) {
	return editSettings(s, hosts, func(h *txn.Host) {
		h.Config.Versionlock, h.Config.Locks = true, txn.EditPatterns(h.Config.Locks, nil, c.values, c.file)
	})
}

func (c addLocks) Write(_ context.Context, _ scenario.Scenario, hosts []string) ([]plan.FixAction, error) {
	summary, commands, undo := "Add the locks to "+c.file+".", addLines(c.file, c.values), removeLines(c.file, c.values)
	if c.switchOn != "" {
		summary = "Switch versionlock on, and add the locks to " + c.file + "."
		commands, undo = append(commands, switchPlugin(c.switchOn, "1")), append(undo, switchPlugin(c.switchOn, "0"))
	}
	return c.written(plan.FixVersionlock, hosts, summary, commands, undo)
}
