package planner

import (
	"path"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/fixes"
	"github.com/updrift/updrift/planner/internal/recipe"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/yum"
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
func Simulate(h *inventory.Host, repos *repo.Catalog, args []string, o SimulateOptions) (*plan.Plan, error) {
	command, err := yum.Parse(args)
	if err != nil {
		return nil, &UsageError{err.Error()}
	}
	for args[0] == "sudo" || path.Base(args[0]) == "yum" {
		args = args[1:]
	}
	names := []string{h.Name}
	procedure := recipe.Recipe{Steps: []recipe.Step{{Task: taskOf(args), Hosts: names, Args: args}}}
	for _, p := range o.Pins {
		pin, err := replay.NewPin(p.Packages, p.Version)
		if err != nil {
			return nil, &UsageError{err.Error()}
		}
		pin.Source = p.Source
		procedure.Pins = append(procedure.Pins, pin)
	}
	f := newFleet(names, map[string]*inventory.Host{h.Name: h}, repos, replay.Options{Trace: o.Trace, ApplyDownloads: true})
	if command.Verb != yum.VerbRemove {
		if err := f.needRepositories(); err != nil {
			return nil, err
		}
	}
	return conclude(plan.KindSimulate, fixes.Scenario{Procedure: procedure, Single: true}, f, o.NoFixes)
}
