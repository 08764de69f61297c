package planner

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/document"
	"github.com/updrift/updrift/planner/internal/openshift"
	"github.com/updrift/updrift/planner/internal/openshift/assumed"
	"github.com/updrift/updrift/repo"
)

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
