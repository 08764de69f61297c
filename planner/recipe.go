package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/fixes"
	"github.com/updrift/updrift/planner/internal/recipe"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/yum"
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
func Recipe(c Cluster, r *inventory.Recipe, o RecipeOptions) (*plan.Plan, error) {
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
	p, err := conclude(plan.KindRecipe, fixes.Scenario{Procedure: procedure}, f, o.NoFixes)
	if err != nil {
		return nil, err
	}
	p.Inputs = slices.Concat(fileInputs(plan.InputInventory, c.Inventory.Files()...), fileInputs(plan.InputRecipe, r.File), p.Inputs)
	return p, nil
}

func procedureOf(r *inventory.Recipe, inv *inventory.Inventory) (procedure recipe.Recipe, err error) {
	for _, p := range r.Pins {
		pin, err := replay.NewPin(p.Packages, p.Version)
		if err != nil {
			return procedure, fmt.Errorf("%s: %w", p.At, err)
		}
		pin.Source = cause.Source(p.At)
		procedure.Pins = append(procedure.Pins, pin)
	}
	for _, step := range r.Steps {
		if _, err := yum.Parse(step.Args); err != nil {
			return procedure, fmt.Errorf("%s: %w", step.At, err)
		}
		hosts, err := inv.Match(step.Hosts)
		if err != nil {
			return procedure, fmt.Errorf("%s: %w", step.At, err)
		}
		// A mistyped group would otherwise plan nothing, and pass.
		if len(hosts) == 0 {
			return procedure, fmt.Errorf("%s: the pattern %q matches no host in the inventory", step.At, step.Hosts)
		}
		hosts = slices.DeleteFunc(slices.Clone(hosts), func(host string) bool { return !inv.InLimit(host) })
		procedure.Steps = append(procedure.Steps, recipe.Step{Task: cmp.Or(step.Name, taskOf(step.Args)), Hosts: hosts, Args: step.Args})
	}
	if len(procedure.Hosts()) == 0 {
		return procedure, usagef("the limit leaves the recipe no host")
	}
	return procedure, nil
}

// taskOf names a command that has no name, by its verb and its first spec.
func taskOf(args []string) string {
	c, _ := yum.Parse(args) // the caller has parsed it
	words := append([]string{"yum", string(c.Verb)}, c.Specs[:min(len(c.Specs), 1)]...)
	if len(c.Specs) > 1 {
		words = append(words, "...")
	}
	return strings.Join(words, " ")
}
