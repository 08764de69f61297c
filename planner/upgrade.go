package planner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/document"
	"github.com/updrift/updrift/planner/internal/openshift"
	"github.com/updrift/updrift/planner/internal/openshift/assumed"
	"github.com/updrift/updrift/planner/internal/openshift/excluder"
	"github.com/updrift/updrift/planner/internal/openshift/images"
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
		p.Inputs = append(p.Inputs, fileInputs(plan.InputNodes, o.Nodes.File)...)
	}
	for _, path := range slices.Sorted(maps.Keys(hooks.files)) {
		p.Inputs = append(p.Inputs, fileInputs(plan.InputPlaybook, hooks.files[path].File)...)
	}
	return p, ctx.Err()
}

// hookFiles reads each upgrade hook once, and keeps it for the plan's list of inputs.
type hookFiles struct {
	read  func(path string) (*inventory.TaskFile, error)
	mu    sync.Mutex
	files map[string]*inventory.TaskFile
}

func (h *hookFiles) get(path string) (*inventory.TaskFile, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.read == nil {
		return nil, errors.ErrUnsupported
	}
	if h.files[path] == nil {
		file, err := h.read(path)
		if err != nil {
			return nil, err
		}
		h.files[path] = file
	}
	return h.files[path], nil
}

// rewriteRepositories starts each host with the repositories that the playbook
// gives it, which is the first thing that it does after the base packages.
func (f *fleet) rewriteRepositories(u *openshift.Upgrade) {
	type rewrite struct {
		of                 *inventory.Settings
		changes, addresses string
	}
	made := map[rewrite]*inventory.Settings{}
	for _, name := range u.Hosts() {
		h := f.hosts[name]
		if h == nil || h.Settings.ReposUnknown {
			continue
		}
		list := u.Repositories(name, h.Settings.Repos)
		key := rewrite{h.Settings, repositoryChanges(h.Settings.Repos, list), ""}
		if key.changes == "" {
			continue
		}
		for _, d := range list {
			key.addresses += fmt.Sprint(d.BaseURLs)
		}
		if made[key] == nil {
			settings := *h.Settings
			settings.Repos = list
			made[key] = &settings
		}
		start := f.starts[name]
		m := machineOf(h, start.Installed)
		m.settings = made[key]
		f.add(name, m, f.captures[start])
		f.note(name, "The playbook writes its own .repo files, and so "+key.changes+".")
	}
}

// repositoryChanges says how a list differs from the one that it extends.
func repositoryChanges(before, after []repo.Definition) string {
	var changes []string
	for i, d := range after {
		switch {
		case d.Enabled && (i >= len(before) || !before[i].Enabled):
			changes = append(changes, "enables "+d.ID)
		case !d.Enabled && before[i].Enabled:
			changes = append(changes, "disables "+d.ID)
		case d.Enabled && !slices.Equal(d.BaseURLs, before[i].BaseURLs):
			changes = append(changes, "gives "+d.ID+" another baseurl")
		case d.Enabled && !reflect.DeepEqual(d, before[i]):
			changes = append(changes, "drops the filters, cost and priority of "+d.ID)
		}
	}
	return strings.Join(changes, ", ")
}

// assume stands a stock install in for each host that has no capture.
func (f *fleet) assume(u *openshift.Upgrade) {
	f.evidence.Findings = append(f.evidence.Findings, u.AssumedDoubts()...)
	settings := map[*assumed.Install]*inventory.Settings{}
	for _, name := range u.Hosts() {
		install := u.AssumedInstall(name)
		if install == nil {
			continue
		}
		if settings[install] == nil {
			s := *inventory.StockSettings(pkgconf.Yum)
			s.Exclude = install.Exclude
			settings[install] = &s
		}
		f.add(name, machine{installed: install.Installed, settings: settings[install]}, document.Capture{Assumed: true})
		f.note(name, "There is no capture, so a stock install of "+u.Assumed+" on "+assumed.Arch+" for the host's roles is assumed, as asked.")
	}
}
