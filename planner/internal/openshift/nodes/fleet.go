package nodes

import (
	"cmp"
	"slices"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

// The installer builds that changed what an upgrade to 3.9 does to nodes.
const (
	schedulesMasters = "3.9.0-0.36.0"
	labelsMasters    = "3.9.0-0.39.0"
	labelsCompute    = "3.9.4-1" // it also sets the projects' default selector
	refusesCordon    = "3.9.30-1"
)

// checksGroups is the first build that stops at a node without a group.
const checksGroups = "3.10.0-0.65.0"

// fleet is the cluster's nodes, before and after the run.
type fleet struct {
	*facts.Cluster
	nodes    []*node
	groups   []*group // nil before 3.10, or if not known
	start    facts.Release
	labelled bool // the inventory labels some node
	// infraSelector is the one by which 3.9 tells infra nodes from compute nodes.
	infraSelector labels
}

// node is one host of [nodes].
type node struct {
	*facts.Host
	start   facts.Release
	covered bool
	config  *inventory.NodeConfig

	groupName string
	group     *group // nil if it has none that exists
	declared  labels // openshift_node_labels; nil if unset

	known                     bool // something says which labels it has today
	before, after, registered labels
	// roles are the role labels that 3.9 puts on the Node record alone, in this run or an earlier one.
	roles                       labels
	wasSchedulable, schedulable bool
}

// seen reports whether all the labels on the Node record are known.
func (n *node) seen() bool { return n.Live != nil && !n.Live.Partial }

func newFleet(c *facts.Cluster, run Run) *fleet {
	f := &fleet{Cluster: c, start: c.Target}
	f.infraSelector = parseLabels(c.Vars.String(c.FirstMaster(), "openshift_hosted_infra_selector", "region=infra"))
	if c.Target >= facts.R310 {
		f.groups = readGroups(c)
	}
	byName := map[string]*group{}
	for _, g := range f.groups {
		byName[g.name] = g
	}
	for _, h := range c.Nodes {
		n := f.readNode(h, run)
		n.group = byName[n.groupName]
		f.nodes = append(f.nodes, n)
		f.start = min(f.start, n.start)
	}
	// Where an inventory labels some nodes, one that it does not label has no labels.
	f.labelled = slices.ContainsFunc(f.nodes, func(n *node) bool { return n.declared != nil })
	for _, n := range f.nodes {
		n.known = n.seen() || n.config != nil || n.declared != nil || n.start >= facts.R310 && n.group != nil ||
			f.labelled && !c.Vars.Defined(n.Name, labelsVar)
		f.label(n)
		f.schedule(n)
	}
	return f
}

func (f *fleet) readNode(h *facts.Host, run Run) *node {
	n := &node{Host: h, covered: run.Covers(h)}
	if pkg, ok := h.Installed(f.Service() + "-node"); ok {
		n.start = facts.ReleaseOf(pkg.Version)
	}
	usual := f.Target - 1
	if usual == facts.R38 {
		usual = facts.R37
	}
	n.start = cmp.Or(n.start, h.LiveRelease(), facts.ReleaseOf(f.Assumed), usual)
	if h.Capture != nil {
		n.config = h.Capture.NodeConfig
	}
	if f.Target >= facts.R310 {
		n.groupName = f.Vars.String(h.Name, groupVar, "")
	}
	if v, ok := f.Vars.Get(h.Name, labelsVar); ok && dictionary(v.Value) != nil {
		n.declared = labelsOf(v.Value)
	}
	return n
}

// label works out a node's labels at the three times.
func (f *fleet) label(n *node) {
	var configured labels
	switch {
	case n.config != nil:
		configured = merge(n.config.Labels)
	case n.start >= facts.R310 && n.group != nil:
		configured = n.group.labels
	case n.start < facts.R310 && n.known:
		configured = merge(n.declared)
	}
	n.before = merge(n.declared, configured)
	if n.seen() {
		n.before = n.Live.Labels
	} else if n.Live != nil {
		n.before = merge(n.before, n.Live.Labels)
	}
	n.after, n.registered = n.before, configured
	if !n.seen() && n.start == facts.R39 {
		n.roles = f.roles(n, true, n.group == nil || n.known || !n.group.labels.matches(role("infra")))
	}
	switch {
	case f.Target == facts.R39:
		if n.covered {
			n.after = merge(n.before, n.declared)
		}
		n.roles = f.roles(n, n.covered && f.Installer.AtLeast(labelsMasters), f.setsProjectSelector())
		n.after = merge(n.after, n.roles)
	case f.Target < facts.R310 || !n.covered:
	case n.group != nil:
		n.after, n.registered = merge(n.before, n.group.labels), n.group.labels
		if n.start >= facts.R310 {
			// The group's ConfigMap is kept, with whatever was added to it.
			n.registered = merge(configured, n.group.labels)
		}
	case n.start < facts.R310:
		n.registered = nil
	}
}

// roles returns those of the two role labels that 3.9 gives to the node.
func (f *fleet) roles(n *node, master, compute bool) labels {
	l := labels{}
	isMaster := n.Roles.Has(facts.Master)
	if master && isMaster {
		l = role("master")
	}
	// The playbook negates each term of the infra selector, so a node with any one of them counts as infra.
	isInfra := len(f.infraSelector.filter(n.after.has)) > 0
	if compute && (!isMaster && !isInfra || len(f.Nodes) == 1 && len(f.Masters) == 1 && isMaster && f.labelsSingleHost()) {
		l = merge(l, role("compute"))
	}
	return l
}

func (f *fleet) labelsSingleHost() bool { return f.Installer.AtLeast("3.9.23-1") }

// setsProjectSelector reports whether the run gives projects a default node selector.
func (f *fleet) setsProjectSelector() bool {
	return f.Target >= facts.R39 && f.Playbook != facts.Nodes && f.Installer.AtLeast(labelsCompute)
}

func (f *fleet) schedule(n *node) {
	n.wasSchedulable = f.Vars.Bool(n.Name, "openshift_schedulable", n.start >= facts.R39 || !n.Roles.Has(facts.Master))
	if n.Live != nil {
		n.wasSchedulable = !n.Live.Unschedulable
	}
	n.schedulable = n.wasSchedulable
	if n.covered && f.Target >= facts.R39 && f.Installer.AtLeast(schedulesMasters) {
		n.schedulable = f.Vars.Bool(n.Name, "openshift_schedulable", true)
	}
}

// where returns the nodes for which test holds.
func (f *fleet) where(test func(*node) bool) []*node {
	return slices.DeleteFunc(slices.Clone(f.nodes), func(n *node) bool { return !test(n) })
}

// source returns where the variable is set for the first of the nodes that has it.
func (f *fleet) source(variable string, nodes []*node) *plan.Source {
	for _, n := range nodes {
		if v, ok := f.Vars.Peek(n.Name, variable); ok {
			return cause.Source(v.At)
		}
	}
	return nil
}

func names(nodes []*node) []string {
	var all []string
	for _, n := range nodes {
		all = append(all, n.Name)
	}
	return all
}

// named is how many labels or arguments a message spells out.
const named = 8
