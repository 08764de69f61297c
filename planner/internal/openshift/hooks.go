package openshift

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

// A hook is a file of the user's own tasks, which the playbooks include.
type hook struct {
	variable  string
	onMasters bool
	since     facts.Release
}

var hooks = []hook{
	{"openshift_master_upgrade_pre_hook", true, facts.R37},
	{"openshift_master_upgrade_hook", true, facts.R37},
	{"openshift_master_upgrade_post_hook", true, facts.R37},
	{"openshift_node_upgrade_pre_drain_hook", false, facts.R39},
	{"openshift_node_upgrade_pre_hook", false, facts.R37},
	{"openshift_node_upgrade_hook", false, facts.R37},
	{"openshift_node_upgrade_post_hook", false, facts.R37},
}

// harmlessModules change no package, no file of yum's and no variable of the playbooks.
var harmlessModules = strings.Fields("assert debug fail mail nagios pause ping reboot service slack stat systemd wait_for wait_for_connection")

// unreplayedHooks reports each hook of the run that may change the packages.
func (u *Upgrade) unreplayedHooks() []plan.Finding {
	var findings []plan.Finding
	for _, hook := range hooks {
		places := map[string]int{}
		for _, h := range u.Cluster.Hosts {
			if u.Target < hook.since || h.Roles.Has(facts.Master) != hook.onMasters || !u.table.Covers(h) {
				continue
			}
			v, known := u.Vars.Get(h.Name, hook.variable)
			if !known {
				continue // one with no known value is reported as such
			}
			why := u.whyUnknown(v.Value.String())
			if why == "" {
				continue
			}
			if _, seen := places[why]; !seen {
				f := plan.NewFinding(plan.InputIncomplete, hook.variable, nil, fmt.Sprintf("%s may change packages, and is not replayed: %s.", hook.variable, why))
				f.Source = facts.Source(v)
				f.Advice = "Move its package steps out of the upgrade, and plan them as a recipe. If it has none, waive this finding."
				places[why], findings = len(findings), append(findings, f)
			}
			findings[places[why]].Hosts = append(findings[places[why]].Hosts, h.Name)
		}
	}
	return findings
}

// whyUnknown says what keeps a hook from being known as harmless, or "".
func (u *Upgrade) whyUnknown(file string) string {
	if !path.IsAbs(file) {
		return "its path is relative to the installer's playbooks"
	}
	hook, err := u.input.ReadTasks(file)
	if err != nil {
		return "its file cannot be read here as a list of tasks"
	}
	if i := slices.IndexFunc(hook.Modules, func(m string) bool { return !slices.Contains(harmlessModules, m) }); i >= 0 {
		return "it calls the module " + hook.Modules[i]
	}
	return ""
}
