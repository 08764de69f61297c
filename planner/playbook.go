package planner

import (
	"context"
	"maps"
	"slices"

	ansible "github.com/updrift/updrift/inventory/playbook"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/playbook"
	"github.com/updrift/updrift/planner/internal/record"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
)

// Driver has Ansible evaluate a playbook. It is run once for the plan, and again
// for each fix that is proved. A playbook.Command is one.
type Driver interface {
	Run(context.Context, ansible.Stage) (ansible.Record, error)
}

// PlaybookOptions adjust the planning of a playbook.
type PlaybookOptions struct {
	// Load gives the captures and repositories of the inventory's hosts, once Ansible has read it.
	// The cluster needs no Inventory.
	Load func(hosts []string) (Cluster, *repo.Later, error)
	// Pins are judged beside the versions that the tasks name.
	Pins []plan.Pin
	// NoFixes skips the search for fixes.
	NoFixes bool
	Window  Window
}

// Playbook plans the user's own Ansible playbook.
func Playbook(ctx context.Context, d Driver, o PlaybookOptions) (*plan.Plan, error) {
	pins, err := statedPins(o.Pins)
	if err != nil {
		return nil, err
	}
	var c Cluster
	var f *fleet
	var later *repo.Later
	t, err := playbook.Rehearse(ctx, d, func(start ansible.Start) (_ playbook.Fleet, err error) {
		if c, later, err = o.Load(start.Hosts); err != nil {
			return playbook.Fleet{}, err
		}
		c.Hosts = settleManagers(c.Hosts, "", c.Repos)
		f = newFleet(start.Hosts, c.Hosts, c.Repos, replay.Options{})
		return playbook.Fleet{Captures: c.Hosts, Starts: f.starts, Fetcher: later}, nil
	})
	switch {
	case err != nil:
		return nil, err
	case len(t.Played()) == 0:
		// A mistyped group would otherwise plan nothing, and pass.
		return nil, usagef("no play of %s has a host in the inventory", t.Command.Playbook)
	case len(t.Hosts()) == 0:
		return nil, usagef("no host of %s has a capture, and no task touches packages; give the captures with --hosts", t.Command.Playbook)
	case slices.ContainsFunc(slices.Collect(maps.Keys(c.Hosts)), func(name string) bool { return !slices.Contains(t.Hosts(), name) }):
		f = newFleet(t.Hosts(), c.Hosts, c.Repos, replay.Options{})
	}
	if err := f.needRepositories(); err != nil {
		return nil, err
	}
	f.catalog, f.repos[nil] = later.Catalog(), t.Repos()
	t.Pins = goal.NewSet(pins...)
	p, err := conclude(ctx, plan.KindPlaybook, scenario.Scenario{Procedure: t}, f, o.NoFixes, o.Window)
	if err != nil {
		return nil, err
	}
	p.Inputs = slices.Concat(record.Files(plan.InputInventory, t.InventoryFiles...), record.Files(plan.InputPlaybook, t.Files...), p.Inputs)
	p.Basis.Invocation = record.PlaybookInvocation(t.Command, t.Start.Hosts, p.Groups)
	hideSecrets(p, c, t.Secrets)
	return p, nil
}
