package window

import (
	"context"
	"slices"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/converge"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// exact returns proved commands from a cohort's start to its end. They are for
// the host as it is now, so a repository that only the run adds is out of their reach.
func exact(ctx context.Context, c *replay.Cohort) (*plan.Exact, error) {
	way, err := converge.To(ctx, c.Moment().Start(), converge.GoalOf(c.Moment().State))
	if err != nil || !way.Exact() {
		return &plan.Exact{Commands: [][]string{}, Unreached: written(slices.Concat(way.Missing, way.Extra))}, err
	}
	return &plan.Exact{Commands: append([][]string{}, way.Commands...)}, nil
}

// backout returns proved commands from a cohort's end back to its start.
func backout(ctx context.Context, c *replay.Cohort) (*plan.Backout, error) {
	start, end := c.Moment().Start(), c.Moment().State
	way, err := converge.To(ctx, end, converge.GoalOf(start))
	if err != nil {
		return nil, err
	}
	removed, _ := converge.Difference(end.Installed, way.End.Installed)
	return &plan.Backout{
		Commands: append([][]string{}, way.Commands...), Irreversible: written(way.Missing), Left: written(way.Extra), Streams: way.Streams,
		BootFirst: slices.ContainsFunc(removed, func(p index.Package) bool { return cause.IsKernel(p.Name()) }),
	}, nil
}

func written(pkgs []index.Package) []plan.Package {
	list := []plan.Package{}
	for _, p := range pkgs {
		list = append(list, cause.Written(p))
	}
	return list
}
