// Package openshift plans an upgrade of OpenShift 3. It puts its parts together,
// and judges where the run ends. Each part imports only those listed before it:
//
//	facts      releases, installer builds, roles and variables
//	pins       the variables that choose a version
//	excluder   the packages that edit yum.conf
//	yumrepos   the .repo files that the playbooks write
//	assumed    stock installs, for hosts with no capture
//	sanity     the playbooks' checks of the inventory
//	nodes      labels, kubelet arguments and selectors
//	images     container images and their tags
//	playbooks  the plays of each release, and their replay
package openshift

import (
	"context"
	"errors"
	"sync"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/assumed"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/images"
	"github.com/updrift/updrift/planner/internal/openshift/nodes"
	"github.com/updrift/updrift/planner/internal/openshift/playbooks"
	"github.com/updrift/updrift/planner/internal/openshift/sanity"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo"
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
	// ReadTasks reads an upgrade hook.
	ReadTasks func(path string) (*inventory.TaskFile, error)
}

// Upgrade is one playbook on one inventory. It is a replay.Procedure, and Run
// is safe for concurrent use.
type Upgrade struct {
	*facts.Cluster
	input    Cluster
	options  Options
	table    *playbooks.Table
	images   *images.Model
	installs *assumed.Installs
	// premises is all that no replay changes.
	premises func() replay.Account
}

// ErrNoMasters says that an inventory is not that of an OpenShift cluster.
var ErrNoMasters = errors.New("the inventory has no host in the group masters; for a cluster that is not OpenShift 3, give --recipe, --playbook FILE.yml, or a command after --")

// Prepare reads the inventory. Any error but ErrNoMasters is the options' fault.
func Prepare(c Cluster, o Options) (*Upgrade, error) {
	u := &Upgrade{Cluster: facts.NewCluster(c.Inventory, c.Hosts, c.Nodes), input: c, options: o}
	u.Repos, u.Yum = c.Repos, c.Yum
	if len(u.Masters) == 0 {
		return nil, ErrNoMasters
	}
	if err := choose(u.Cluster, o); err != nil {
		return nil, err
	}
	u.inferDeployment()
	checked, selection := sanity.Check(u.Cluster), nodes.Select(u.Cluster)
	u.table = playbooks.New(u.Cluster, checked, selection)
	u.images, u.installs = images.New(u.Cluster), assumed.New(u.Deployment, c.Repos)
	u.premises = sync.OnceValue(func() replay.Account { return u.gatherPremises(checked, selection) })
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

// Hosts returns the hosts whose packages the run reads or changes.
func (u *Upgrade) Hosts() []string { return u.table.Visits() }

// Repositories returns a host's repositories as the playbook leaves them before
// it asks for any of OpenShift's packages.
func (u *Upgrade) Repositories(host string, defined []repo.Definition) []repo.Definition {
	if changes, ok := u.table.RepoChanges(host); ok {
		return changes.Apply(defined, u.Repos)
	}
	return defined
}

// Run replays the playbook.
func (u *Upgrade) Run(ctx context.Context, hosts replay.Hosts) (replay.Account, error) {
	return u.account(ctx, u.table.Run(ctx, hosts)), nil
}
