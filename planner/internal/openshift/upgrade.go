// Package openshift replays the upgrade playbooks of openshift-ansible 3.7 to 3.11.
//
// Each path*.go file is a table of the plays that touch packages or can stop a
// run, in the order of the real playbook. Prepare reads the inventory once; Run
// walks the table with Ansible's rules for failures, and judges where it ends.
package openshift

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/images"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// Cluster is what is known of a cluster before its upgrade.
type Cluster struct {
	Inventory *inventory.Inventory
	Hosts     map[string]*inventory.Host // captures, by inventory name
	Repos     []*index.Repository        // all that were given
	Nodes     *inventory.Nodes           // may be nil
	// Registry is asked whether images exist. It may be nil.
	Registry images.Registry
	// Yum answers for a host that has no capture.
	Yum txn.Manager
}

// Options choose the run. Each may be empty.
type Options struct{ To, Playbook, Installer string }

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

// Upgrade is one playbook on one inventory. It is a replay.Procedure, and Run
// is safe for concurrent use.
type Upgrade struct {
	*facts.Cluster
	input   Cluster
	service string
	path    upgradePath
	plays   []play
	covers  pattern
	members []*member
	byName  map[string]*member

	nodeBatching, masterBatching batching
	protectInstalled, skipSanity bool
	// The objections of the checks that the first master makes for the cluster.
	groups, selection, masterCA, certificates []objection

	images *images.Model
	// prepared is what reading the inventory found, and premises adds all else
	// that no replay changes.
	prepared replay.Account
	premises func() replay.Account
	stocks   stocks
}

// Prepare reads the inventory. Its error is a *UsageError if the options are
// wrong or do not tell the target.
func Prepare(c Cluster, o Options) (*Upgrade, error) {
	u := &Upgrade{Cluster: facts.NewCluster(c.Inventory, c.Hosts, c.Nodes), input: c, byName: map[string]*member{}}
	if len(u.Masters) == 0 {
		return nil, errors.New("the inventory has no host in the group masters; for a cluster that is not OpenShift 3, give --recipe")
	}
	if err := choose(u.Cluster, o); err != nil {
		return nil, err
	}
	u.inferDeployment()
	u.service = u.Service()
	u.path, _ = pathTo(u.Target)
	u.plays, u.covers = u.path.entry(u.Playbook)
	u.readInventory()
	u.images = images.New(u.Cluster)
	u.premises = sync.OnceValue(u.gatherPremises)
	return u, nil
}

// inferDeployment goes by the first master's packages where the inventory does not say.
func (u *Upgrade) inferDeployment() {
	if u.Deployment == facts.Origin || u.Deployment == facts.Enterprise {
		return
	}
	u.Deployment = facts.Enterprise
	if _, ok := u.Masters[0].Installed(facts.Origin.Service()); ok {
		u.Deployment = facts.Origin
	}
}

func (u *Upgrade) readInventory() {
	first := &inspection{Cluster: u.Cluster, host: u.FirstMaster()}
	u.groups = groupObjections(first)
	u.nodeBatching = readBatching(u.Cluster, "openshift_upgrade_nodes")
	u.masterBatching = readBatching(u.Cluster, "openshift_upgrade_control_plane_nodes")
	u.protectInstalled = first.flag("openshift_protect_installed_version", true)
	u.skipSanity = first.flag("skip_sanity_checks", false)

	var nodeGroups []string
	var faults []objection
	if u.Target >= facts.R310 {
		u.masterCA, u.certificates = masterCAObjections(first), certificateObjections(first)
		nodeGroups = nodeGroupNames(first)
		faults = first.take()
	}
	unread := first.unread
	for _, h := range u.Cluster.Hosts {
		in := &inspection{Cluster: u.Cluster, host: h.Name}
		m := newMember(in, h)
		if u.Target >= facts.R310 && h.Roles.Has(facts.Node) {
			m.nodeGroup = nodeGroupObjections(in, nodeGroups)
		}
		u.byName[h.Name] = m
		u.members, unread = append(u.members, m), append(unread, in.unread...)
	}
	u.members[0].nodeGroup = append(faults, u.members[0].nodeGroup...)
	u.selectNodes(first)

	slices.Sort(unread)
	for _, name := range slices.Compact(unread) {
		u.prepared.NotChecked = append(u.prepared.NotChecked, fmt.Sprintf("The playbook's checks of %s, whose value is not known.", name))
	}
}

// Hosts returns the hosts whose packages the run reads or changes.
func (u *Upgrade) Hosts() []string {
	var visited []string
	for _, m := range u.members {
		if m.InLimit && slices.ContainsFunc(u.plays, func(p play) bool { return p.On != nil && !p.Offline && p.On(m) }) {
			visited = append(visited, m.Name)
		}
	}
	return visited
}

// Run replays the playbook.
func (u *Upgrade) Run(ctx context.Context, hosts replay.Hosts) (replay.Account, error) {
	r := u.newRun(ctx, hosts)
	r.playAll(u.plays)
	return r.outcome(), nil
}
