package planner

import (
	"context"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/recipe"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
)

// SimulateOptions adjust the planning of one command.
type SimulateOptions struct {
	// Pins make the simulation a check for drift.
	Pins []plan.Pin
	// Trace keeps the resolver's steps, in yum's own line format.
	Trace bool
	// NoFixes skips the search for fixes.
	NoFixes bool
}

// Simulate plans one yum command, given as its arguments, on one host.
func Simulate(ctx context.Context, h *inventory.Host, repos *repo.Catalog, args []string, o SimulateOptions) (*plan.Plan, error) {
	names := []string{h.Name}
	var procedure recipe.Recipe
	if err := procedure.AddStep(newManagers().of(h), "", names, args); err != nil {
		return nil, &UsageError{err.Error()}
	}
	for _, p := range o.Pins {
		if err := procedure.AddPin(p.Packages, p.Version, p.Source); err != nil {
			return nil, &UsageError{err.Error()}
		}
	}
	f := newFleet(names, map[string]*inventory.Host{h.Name: h}, repos, replay.Options{Trace: o.Trace, ApplyDownloads: true})
	if command, _ := recipe.Parse(f.managers.of(h), args); command.NeedsRepos() {
		if err := f.needRepositories(); err != nil {
			return nil, err
		}
	}
	return conclude(ctx, plan.KindSimulate, scenario.Scenario{Procedure: procedure, Single: true}, f, o.NoFixes)
}
