package document

import (
	"maps"
	"slices"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
)

// modules returns the end state of each module that a cohort's run changes.
func modules(c *replay.Cohort) map[string]plan.Module {
	before, after := c.Moment().Start().Modules.States, c.Moment().State.Modules.States
	var changed map[string]plan.Module
	for _, name := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		was, is := before[name], after[name]
		if was.Stream == is.Stream && was.Disabled == is.Disabled && slices.Equal(was.Profiles, is.Profiles) {
			continue
		}
		if changed == nil {
			changed = map[string]plan.Module{}
		}
		switch {
		case is.Disabled:
			changed[name] = plan.Module{State: plan.ModuleDisabled}
		case is.Stream == "":
			changed[name] = plan.Module{State: plan.ModuleReset}
		default:
			changed[name] = plan.Module{State: plan.ModuleEnabled, Stream: is.Stream, Profiles: is.Profiles}
		}
	}
	return changed
}
