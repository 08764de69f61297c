package planner

import (
	"context"
	"fmt"
	"slices"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/recipe"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/plan"
)

// RecipeOptions adjust the planning of a recipe.
type RecipeOptions struct {
	// NewHost also plans each distinct course of steps on a host that has none
	// of the pinned packages.
	NewHost bool
	// NoFixes skips the search for fixes.
	NoFixes bool
}

// Recipe plans the user's own yum steps.
func Recipe(ctx context.Context, c Cluster, r *inventory.Recipe, o RecipeOptions) (*plan.Plan, error) {
	procedure, err := procedureOf(r, c.Inventory)
	if err != nil {
		return nil, err
	}
	f := newFleet(procedure.Hosts(), c.Hosts, c.Repos, replay.Options{})
	if o.NewHost {
		procedure = f.addNewHosts(procedure)
	}
	if err := f.needRepositories(); err != nil {
		return nil, err
	}
	p, err := conclude(ctx, plan.KindRecipe, scenario.Scenario{Procedure: procedure}, f, o.NoFixes)
	if err != nil {
		return nil, err
	}
	p.Inputs = slices.Concat(fileInputs(plan.InputInventory, c.Inventory.Files()...), fileInputs(plan.InputRecipe, r.File), p.Inputs)
	return p, nil
}

func procedureOf(r *inventory.Recipe, inv *inventory.Inventory) (procedure recipe.Recipe, err error) {
	for _, p := range r.Pins {
		if err := procedure.AddPin(p.Packages, p.Version, cause.Source(p.At)); err != nil {
			return procedure, fmt.Errorf("%s: %w", p.At, err)
		}
	}
	for _, s := range r.Steps {
		if err := addStep(&procedure, s, inv); err != nil {
			return procedure, fmt.Errorf("%s: %w", s.At, err)
		}
	}
	if len(procedure.Hosts()) == 0 {
		return procedure, usagef("the limit leaves the recipe no host")
	}
	return procedure, nil
}

func addStep(r *recipe.Recipe, s inventory.RecipeStep, inv *inventory.Inventory) error {
	hosts, err := inv.Match(s.Hosts)
	if err != nil {
		return err
	}
	// A mistyped group would otherwise plan nothing, and pass.
	if len(hosts) == 0 {
		return fmt.Errorf("the pattern %q matches no host in the inventory", s.Hosts)
	}
	return r.AddStep(newManagers().of(nil), s.Name, slices.DeleteFunc(slices.Clone(hosts), func(host string) bool { return !inv.InLimit(host) }), s.Args)
}
