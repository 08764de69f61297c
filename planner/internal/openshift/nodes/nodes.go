// Package nodes says what an OpenShift upgrade does to each node's labels,
// kubelet arguments and schedulability, and which workloads then have nowhere to run.
//
// A label lives in two places: on the Node record, where selectors see it, and
// in the node's configuration, from which a deleted record is made anew. From
// 3.10 the configuration is that of the node's group.
package nodes

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

// Run is what the checks need beyond the cluster. None of it depends on the
// replayed packages, so one Check serves every replay of an inventory.
type Run struct {
	// Covers reports whether the playbook sets out to upgrade the node.
	Covers func(node *facts.Host) bool
}

// Report is the nodes' labels, and what the run does to them in silence.
type Report struct {
	Nodes       []plan.NodeLabels
	Findings    []plan.Finding
	Assumptions []string
	NotChecked  []string
}

// Check makes every check on nodes.
func Check(c *facts.Cluster, run Run) Report {
	f := newFleet(c, run)
	report := Report{Nodes: f.table()}
	if len(f.where(func(n *node) bool { return n.known && len(f.presumedRoles(n)) > 0 })) > 0 {
		report.Assumptions = []string{"Nodes that run 3.9 have the master and compute role labels that its installer gives."}
	}
	for _, check := range []func(*fleet, *Report){
		labelsLost, kubeletArgsLost, selectorUnschedulable, bootstrapIgnored, masterSchedulable, masterLabelMissing,
	} {
		check(f, &report)
	}
	return report
}

// presumedRoles returns the role labels that no input shows but that a 3.9 node
// will have. One that the node's group contradicts is too doubtful to list.
func (f *fleet) presumedRoles(n *node) labels {
	if n.seen() {
		return nil
	}
	return f.earlierRoles(n).filter(func(key, value string) bool { return n.group == nil || n.group.labels.has(key, value) })
}

// table lists the nodes whose labels are known, those that are alike together.
func (f *fleet) table() []plan.NodeLabels {
	var rows []plan.NodeLabels
	seen := map[string]int{}
	for _, n := range f.nodes {
		if !n.known || n.registered == nil {
			continue
		}
		roles := f.presumedRoles(n)
		row := plan.NodeLabels{
			NodeGroup: n.groupName, Before: merge(roles, n.before).list(), After: merge(roles, n.after).list(), Registered: n.registered.list(),
		}
		key := strings.Join(slices.Concat([]string{row.NodeGroup}, row.Before, []string{""}, row.After, []string{""}, row.Registered), "\x00")
		at, ok := seen[key]
		if !ok {
			at, rows = len(rows), append(rows, row)
			seen[key] = at
		}
		rows[at].Hosts = append(rows[at].Hosts, n.Name)
	}
	return rows
}
