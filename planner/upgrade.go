package planner

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/openshift"
	"github.com/updrift/updrift/planner/internal/openshift/excluder"
	"github.com/updrift/updrift/planner/internal/openshift/images"
	"github.com/updrift/updrift/planner/internal/record"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
)

// Registry answers questions about container images, as repo.Registry does: its
// Digest(ctx, image) returns a digest or repo.ErrNoImage, and its
// Tags(ctx, repository) the tags of an image repository.
type Registry = images.Registry

// UpgradeOptions choose an OpenShift run. The zero value is upgrade.yml for the
// release that the inventory's pins name, with the controller's installer or else the last.
type UpgradeOptions struct {
	// To is the target release, such as 3.10.
	To string
	// Playbook is upgrade, control-plane or nodes.
	Playbook string
	// Installer is a build of openshift-ansible, such as 3.10.149-1.
	Installer string
	// AssumeInstalled is the version of a stock install that stands in for each
	// host with no capture.
	AssumeInstalled string
	// Pins are the user's own, beside the inventory's.
	Pins []plan.Pin
	// ReadTasks reads the files of upgrade hooks, as inventory.LoadTaskFile does.
	// Without it, a run with a hook is unknown.
	ReadTasks func(path string) (*inventory.TaskFile, error)
	// Nodes are the live nodes, in place of those in a master's capture.
	Nodes *inventory.Nodes
	// Registry, if set, is asked whether the images exist.
	Registry Registry
	// NoFixes skips the search for fixes.
	NoFixes bool
	Window  Window
}

// Upgrade plans an OpenShift 3 upgrade. The context also bounds the questions
// to the registry.
func Upgrade(ctx context.Context, c Cluster, o UpgradeOptions) (*plan.Plan, error) {
	if c.Repos == nil {
		c.Repos = repo.NewCatalog()
	}
	stated, err := statedPins(o.Pins)
	if err != nil {
		return nil, err
	}
	hooks := hookFiles{read: o.ReadTasks, files: map[string]*inventory.TaskFile{}}
	cluster := openshift.Cluster{Inventory: c.Inventory, Hosts: c.Hosts, Repos: c.Repos.All(), Nodes: o.Nodes, Registry: o.Registry,
		ReadTasks: hooks.get, Yum: newManagers()[pkgconf.Yum]}
	u, err := openshift.Prepare(cluster, openshift.Options{To: o.To, Playbook: o.Playbook, Installer: o.Installer, AssumeInstalled: o.AssumeInstalled, Pins: stated})
	if errors.Is(err, openshift.ErrNoMasters) {
		return nil, err
	} else if err != nil {
		return nil, usagef("%v", err)
	}
	f := newFleet(u.Hosts(), c.Hosts, c.Repos, replay.Options{Scriptlets: excluder.Scriptlets})
	f.rewriteRepositories(u)
	f.assume(u)

	p, err := conclude(ctx, plan.KindUpgrade, scenario.Scenario{Procedure: u}, f, o.NoFixes, o.Window)
	if err != nil {
		return nil, err
	}
	recordInventory(p, c.Inventory)
	if o.Nodes != nil {
		p.Inputs = append(p.Inputs, record.Files(plan.InputNodes, o.Nodes.File)...)
	}
	for _, path := range slices.Sorted(maps.Keys(hooks.files)) {
		p.Inputs = append(p.Inputs, record.Files(plan.InputPlaybook, hooks.files[path].File)...)
	}
	return p, ctx.Err()
}
