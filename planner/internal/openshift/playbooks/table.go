// Package playbooks replays the upgrade playbooks of openshift-ansible 3.7 to 3.11.
//
// Each path*.go file is a table of the plays that touch packages or can stop a
// run, in the order of the real playbook. New reads the inventory once; Run
// walks the table with Ansible's rules for failures, and says where it ends.
package playbooks

import (
	"context"
	"slices"
	"sync"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/nodes"
	"github.com/updrift/updrift/planner/internal/openshift/sanity"
	"github.com/updrift/updrift/planner/internal/openshift/yumrepos"
	"github.com/updrift/updrift/planner/internal/replay"
)

// upgradePath is the playbooks of one target release.
type upgradePath struct {
	oldest facts.Release // openshift_upgrade_min
	docker string        // the oldest docker that will do
	// whole is upgrade.yml, where that is not just the other two in turn.
	whole, controlPlane, nodes []play
}

func pathTo(target facts.Release) (upgradePath, bool) {
	path, ok := map[facts.Release]upgradePath{facts.R37: path37, facts.R39: path39, facts.R310: path310, facts.R311: path311}[target]
	return path, ok
}

// entry returns a playbook's plays, and the hosts that it means to upgrade.
func (p upgradePath) entry(playbook facts.Playbook) ([]play, pattern) {
	switch {
	case playbook == facts.ControlPlane:
		return p.controlPlane, masters
	case playbook == facts.Nodes:
		return p.nodes, selectedWorkers
	case p.whole != nil:
		return p.whole, masters.or(selectedNodes)
	}
	return slices.Concat(p.controlPlane, p.nodes), masters.or(selectedNodes)
}

// Exist reports whether there are playbooks that upgrade to a release.
func Exist(target facts.Release) bool {
	_, ok := pathTo(target)
	return ok
}

// Table is the plays of one entry playbook, on one inventory. Run is safe for concurrent use.
type Table struct {
	*facts.Cluster
	service string
	path    upgradePath
	plays   []play
	covers  pattern
	members []*member
	byName  map[string]*member

	nodeBatching, masterBatching batching
	protectInstalled, skipSanity bool
	checked                      sanity.Report
	selection                    nodes.Selection
	surveyed                     func() []*Abort
}

// New returns the cluster's playbook, whose target must Exist.
func New(c *facts.Cluster, checked sanity.Report, selection nodes.Selection) *Table {
	t := &Table{Cluster: c, service: c.Service(), byName: map[string]*member{}, checked: checked, selection: selection}
	t.path, _ = pathTo(c.Target)
	t.plays, t.covers = t.path.entry(c.Playbook)
	t.nodeBatching = readBatching(c, "openshift_upgrade_nodes")
	t.masterBatching = readBatching(c, "openshift_upgrade_control_plane_nodes")
	t.protectInstalled = c.Vars.Bool(c.FirstMaster(), "openshift_protect_installed_version", true)
	t.skipSanity = c.Vars.Bool(c.FirstMaster(), "skip_sanity_checks", false)
	for _, h := range c.Hosts {
		t.byName[h.Name] = newMember(c, h, checked.Hosts[h.Name])
		t.members = append(t.members, t.byName[h.Name])
	}
	for _, h := range selection.Nodes {
		t.byName[h.Name].selected = true
	}
	t.surveyed = sync.OnceValue(t.surveyInventory)
	return t
}

// Visits returns the hosts whose packages the run reads or changes.
func (t *Table) Visits() []string {
	var visited []string
	for _, m := range t.members {
		if m.InLimit && slices.ContainsFunc(t.plays, func(p play) bool { return p.On != nil && !p.Offline && p.On(m) }) {
			visited = append(visited, m.Name)
		}
	}
	return visited
}

// Covers reports whether the run sets out to upgrade a host.
func (t *Table) Covers(h *facts.Host) bool { return h.InLimit && t.covers(t.byName[h.Name]) }

// RepoChanges returns what the run does to a host's .repo files.
func (t *Table) RepoChanges(host string) (yumrepos.Changes, bool) {
	m := t.byName[host]
	return m.repos, !m.Atomic && controlHosts.or(allNodes)(m)
}

// Run replays the playbook.
func (t *Table) Run(ctx context.Context, hosts replay.Hosts) End {
	r := t.newRun(ctx, hosts)
	r.playAll(t.plays)
	if r.ended || len(r.aborts) > 0 {
		r.addLaterAborts()
	}
	return r.end()
}
