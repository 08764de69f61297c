package planner

import (
	"context"
	"slices"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/recipe"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
)

// SimulateOptions adjust the planning of one command.
type SimulateOptions struct {
	// Pins are judged beside the versions that the command names.
	Pins []plan.Pin
	// Trace keeps the resolver's steps, in yum's own line format.
	Trace bool
	// NoFixes skips the search for fixes.
	NoFixes bool
	Window  Window
}

// Simulate plans one yum or dnf command on one host. Args are its words, or a
// whole line for a shell as the only one.
func Simulate(ctx context.Context, h *inventory.Host, repos *repo.Catalog, args []string, o SimulateOptions) (*plan.Plan, error) {
	r := inventory.RecipeOf(args)
	c := Cluster{Hosts: settleManagers(map[string]*inventory.Host{h.Name: h}, programOf(r), repos)}
	procedure, err := procedureOf(r, c, o.Pins, new(addedRepos))
	if err != nil {
		return nil, err
	}
	f := newFleet(procedure.Hosts(), c.Hosts, repos, replay.Options{Trace: o.Trace, ApplyDownloads: true})
	if start := f.starts[h.Name]; start != nil && needsRepos(start, procedure.Steps[0]) {
		if err := f.needRepositories(); err != nil {
			return nil, err
		}
	}
	return conclude(ctx, plan.KindSimulate, scenario.Scenario{Procedure: procedure, Single: true}, f, o.NoFixes, o.Window)
}

func needsRepos(s *replay.State, step recipe.Step) bool {
	return slices.ContainsFunc(step.Commands(), func(args []string) bool {
		c, err := s.Manager.Parse(args)
		return err == nil && c.NeedsRepos()
	})
}
