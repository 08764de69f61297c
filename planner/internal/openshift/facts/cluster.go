package facts

import (
	"slices"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/repo/index"
)

// Roles is a set of the inventory groups that the playbooks know.
type Roles uint8

// The roles, one for each group.
const (
	Master Roles = 1 << iota
	Node
	Etcd
	LB
	NFS
	NewEtcd
)

// Has reports whether r has any of the given roles.
func (r Roles) Has(roles Roles) bool { return r&roles != 0 }

// Playbook is one of the three entry playbooks of an upgrade.
type Playbook string

// The entry playbooks.
const (
	Upgrade      Playbook = "upgrade"
	ControlPlane Playbook = "control-plane"
	Nodes        Playbook = "nodes"
)

// Host is one inventory host that has a role.
type Host struct {
	Name          string
	Roles         Roles
	Capture       *inventory.Host // nil if there is none
	Atomic        bool
	Containerized bool // Atomic, or containerized=true
	InLimit       bool // --limit lets plays run on it
}

// Cluster is the inventory as the playbooks see it, and the run asked for.
type Cluster struct {
	Inventory  *inventory.Inventory
	Vars       *Vars
	Live       *inventory.Nodes // nil without --nodes
	Deployment Deployment       // as the first master has it; empty if unset

	// Hosts is every host with a role; it and the groups are in Ansible's order.
	Hosts, Masters, Nodes, Etcd []*Host

	Target    Release
	Installer Installer
	Playbook  Playbook

	byName map[string]*Host
}

// NewCluster sorts the inventory's hosts into roles. The caller sets Target,
// Installer and Playbook.
func NewCluster(inv *inventory.Inventory, captures map[string]*inventory.Host, live *inventory.Nodes) *Cluster {
	c := &Cluster{Inventory: inv, Vars: NewVars(inv), Live: live, byName: map[string]*Host{}}
	c.Masters = c.enrol("masters", Master, captures)
	c.Nodes = c.enrol("nodes", Node, captures)
	c.Etcd = c.enrol("etcd", Etcd, captures)
	c.enrol("lb", LB, captures)
	c.enrol("nfs", NFS, captures)
	c.enrol("new_etcd", NewEtcd, captures)
	if v, ok := c.Vars.First(c.FirstMaster(), "openshift_deployment_type", "deployment_type"); ok {
		c.Deployment = Deployment(v.Value.String())
	}
	return c
}

func (c *Cluster) enrol(group string, role Roles, captures map[string]*inventory.Host) []*Host {
	var members []*Host
	for _, name := range c.Inventory.Group(group) {
		h := c.byName[name]
		if h == nil {
			h = &Host{Name: name, Capture: captures[name], InLimit: c.Inventory.InLimit(name)}
			h.Atomic = h.Capture != nil && h.Capture.Atomic
			h.Containerized = h.Atomic || c.Vars.Bool(name, "containerized", false)
			c.byName[name] = h
			c.Hosts = append(c.Hosts, h)
		}
		h.Roles |= role
		members = append(members, h)
	}
	return members
}

// Host returns the named host, or nil if it has no role.
func (c *Cluster) Host(name string) *Host { return c.byName[name] }

// FirstMaster returns the name of the host on which versions are resolved, or "".
func (c *Cluster) FirstMaster() string {
	if len(c.Masters) == 0 {
		return ""
	}
	return c.Masters[0].Name
}

// Service returns the name that the product's packages start with.
func (c *Cluster) Service() string { return c.Deployment.Service() }

// Installed returns the newest build of the named package in the host's capture.
func (h *Host) Installed(name string) (index.NEVRA, bool) {
	if h.Capture == nil || h.Capture.Listing == nil {
		return index.NEVRA{}, false
	}
	builds := h.Capture.Listing.Named(name)
	if len(builds) == 0 {
		return index.NEVRA{}, false
	}
	return slices.MaxFunc(builds, func(a, b index.NEVRA) int { return a.Compare(b.EVR) }), true
}
