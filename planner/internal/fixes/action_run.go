package fixes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/converge"
	"github.com/updrift/updrift/planner/internal/lists"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/internal/tasks"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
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
	if r := step.Result; after == s || r.OrderDependent || len(r.FileConflicts) > 0 || len(r.Gaps) > 0 {
		return nil, errImpossible
	}
	return after, nil
}

// Write splits the hosts where the command does other things to them.
func (c runFirst) Write(ctx context.Context, before scenario.Scenario, hosts []string) ([]plan.FixAction, error) {
	var parts []plan.FixAction
	partOf := map[*replay.State]int{}
	for _, host := range hosts {
		start := before.Starts[host]
		if _, seen := partOf[start]; !seen {
			w, err := c.writeFor(ctx, start)
			if err != nil {
				return nil, err
			}
			i := slices.IndexFunc(parts, func(a plan.FixAction) bool {
				return a.Summary == w.Summary && slices.Equal(a.Commands, w.Commands) && slices.Equal(a.Undo, w.Undo) && slices.Equal(a.Irreversible, w.Irreversible)
			})
			if i < 0 {
				i, parts = len(parts), append(parts, w)
			}
			partOf[start] = i
		}
		parts[partOf[start]].Hosts = append(parts[partOf[start]].Hosts, host)
	}
	return parts, nil
}

func (c runFirst) writeFor(ctx context.Context, start *replay.State) (plan.FixAction, error) {
	after, err := c.on(ctx, start)
	if err != nil {
		return plan.FixAction{}, err
	}
	back, err := converge.To(ctx, after, converge.GoalOf(start))
	w := plan.FixAction{
		Kind: plan.FixRun, Values: c.values, Summary: c.summary(start, after),
		Commands: repeatable(ctx, start, after, [][]string{c.values}), Undo: repeatable(ctx, after, back.End, back.Commands),
	}
	// An extra build mostly stands in for a missing one.
	stuck := back.Missing
	if len(stuck) == 0 {
		stuck = back.Extra
	}
	w.Irreversible = lists.Map(stuck, cause.Written)
	return w, err
}

// summary names every build that the command takes away for good.
func (c runFirst) summary(start, after *replay.State) string {
	gone, come := lost(start.Installed, after.Installed)
	var clauses []string
	if len(come) > 0 {
		clauses = append(clauses, c.verb()+prose.List(lists.Map(come, buildSpec)))
	}
	if len(gone) > 0 {
		clauses = append(clauses, "remove "+all(lists.Map(gone, exactSpec)))
	}
	if len(clauses) == 0 {
		clauses = []string{"run " + string(start.Manager.Dialect().Name) + " " + plan.Shell(c.values...)}
	}
	return "Before the run, " + strings.Join(clauses, ", and ") + "."
}

// lost returns the builds that go with no other of their name coming, and those that come.
func lost(before, after *index.Set) (gone, come []index.Package) {
	gone, come = converge.Difference(before, after)
	return lists.Filter(gone, func(p index.Package) bool {
		return !slices.ContainsFunc(come, func(q index.Package) bool { return q.Name() == p.Name() })
	}), come
}

func (c runFirst) verb() string {
	if c.values[0] == "downgrade" {
		return "downgrade to "
	}
	return "install "
}

// repeatable writes commands that lead from one state to another as shell
// lines. One that would fail or do more, if all were pasted again, asks rpm first.
func repeatable(ctx context.Context, from, to *replay.State, commands [][]string) []string {
	var lines []string
	for _, args := range commands {
		line := plan.Shell(slices.Concat([]string{string(from.Manager.Dialect().Name), "-y"}, args)...)
		next, _ := from.Run(ctx, args)
		if again, step := to.Run(ctx, args); again != to || step.Failure != nil {
			gone, come := converge.Difference(from.Installed, next.Installed)
			if len(come) > 0 {
				line = "rpm --quiet -q " + plan.Shell(lists.Map(come, exactSpec)...) + " || " + line
			} else if len(gone) > 0 {
				line = "! rpm --quiet -q " + plan.Shell(exactSpec(gone[0])) + " || " + line
			}
		}
		lines, from = append(lines, line), next
	}
	return lines
}
