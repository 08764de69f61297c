package fixes

import (
	"cmp"
	"context"
	"slices"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/internal/tasks"
	"github.com/updrift/updrift/planner/plan"
)

// runFirst runs a command of the package manager ahead of the procedure.
type runFirst struct{ values }

func (c runFirst) Key() string { return c.key(plan.FixRun) }

func (c runFirst) Apply(ctx context.Context, s scenario.Scenario, hosts []string) (scenario.Scenario, error) {
	return s.Edit(hosts, func(before *replay.State) (*replay.State, error) { return c.on(ctx, before) })
}

// on runs the command on one host. The next plan knows nothing of it, so any
// doubt about it rules the fix out.
func (c runFirst) on(ctx context.Context, s *replay.State) (*replay.State, error) {
	after, step := tasks.StrictCommand(c.values...).Apply(ctx, s)
	if step.Failure != nil {
		return nil, cmp.Or(step.Failure.Err, errImpossible)
	}
	if r := step.Result; r.OrderDependent || len(r.FileConflicts) > 0 || len(r.Gaps) > 0 {
		return nil, errImpossible
	}
	return after, nil
}

// Write splits the hosts where they need other commands to go back.
func (c runFirst) Write(ctx context.Context, before scenario.Scenario, hosts []string) ([]plan.FixAction, error) {
	var parts []plan.FixAction
	partOf := map[*replay.State]int{}
	for _, host := range hosts {
		start := before.Starts[host]
		if _, seen := partOf[start]; !seen {
			after, err := c.on(ctx, start)
			if err != nil {
				return nil, err
			}
			undo := undoRun(start, after)
			i := slices.IndexFunc(parts, func(a plan.FixAction) bool { return slices.Equal(a.Undo, undo) })
			if i < 0 {
				i, parts = len(parts), append(parts, plan.FixAction{
					Kind: plan.FixRun, Values: c.values, Summary: "Run yum " + c.values[0] + " beforehand.", Commands: []string{yumLine(c.values)}, Undo: undo,
				})
			}
			partOf[start] = i
		}
		parts[partOf[start]].Hosts = append(parts[partOf[start]].Hosts, host)
	}
	return parts, nil
}

// undoRun returns the commands that lead from one state back to the other.
// Those that bring a build back need a repository that still has it.
func undoRun(before, after *replay.State) []string {
	var older, others, added []string
	for _, p := range difference(before.Installed, after.Installed) {
		if now := after.Installed.Named(p.Name()); len(now) > 0 && now[0].EVR().Compare(p.EVR()) > 0 {
			older = append(older, buildSpec(p))
		} else {
			others = append(others, buildSpec(p))
		}
	}
	for _, p := range difference(after.Installed, before.Installed) {
		if len(before.Installed.Named(p.Name())) == 0 {
			added = append(added, p.Name())
		}
	}
	var commands []string
	add := func(specs []string, verb ...string) {
		if len(specs) > 0 {
			commands = append(commands, yumLine(slices.Concat(verb, specs)))
		}
	}
	add(older, "downgrade", "--disableexcludes=all")
	add(others, "install", "--disableexcludes=all")
	add(added, "remove")
	return commands
}
