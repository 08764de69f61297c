package nodes

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/plan"
)

// lostLabels returns the labels that the node has, or is meant to have, and that
// its configuration will not bring back. The role labels that an upgrade to 3.9
// adds are left out, or every such plan would warn of them.
func (f *fleet) lostLabels(n *node) labels {
	if !n.covered || f.Target >= facts.R310 && f.groups == nil {
		return nil
	}
	wanted := n.before
	if f.Target == facts.R39 { // it puts the inventory's labels on the record again
		wanted = merge(n.before, n.declared)
	}
	return wanted.filter(func(key, value string) bool { return !automatic(key) && !n.registered.has(key, value) })
}

// labelsLost reports the labels that go when a node registers again (Red Hat bug 1575051).
func labelsLost(f *fleet, r *Report) {
	f.noteLimits(r)
	lost := map[string]bool{}
	nodes := f.where(func(n *node) bool {
		pairs := f.lostLabels(n).pairs()
		for _, pair := range pairs {
			lost[pair] = true
		}
		return len(pairs) > 0
	})
	if len(nodes) == 0 {
		return
	}
	all := slices.Sorted(maps.Keys(lost))
	why := "the node's group does not list them"
	if f.Target < facts.R310 {
		why = "they are on the Node record only, not in node-config.yaml"
	}
	finding := plan.NewFinding(plan.LabelsLost, "node-labels", names(nodes), fmt.Sprintf(
		"%s on %s would be lost when the node is deleted and registers again, because %s: %s.",
		prose.Count(len(all), "label"), prose.Count(len(nodes), "node"), why, prose.Few(all, named)))
	finding.Actual = strings.Join(all, ",")
	finding.Source = f.source(labelsVar, nodes)
	finding.Advice = "Add them to kubeletArguments.node-labels in /etc/origin/node/node-config.yaml, and to " + labelsVar + "."
	if f.Target >= facts.R310 {
		finding.Advice, finding.Snippet = f.keeping()
	}
	r.Findings = append(r.Findings, finding)
}

const captureLabels = "Capture a master with `updrift collect`, or give --nodes the output of `oc get nodes -o json`."

// noteLimits says where the labels are not known, or known from files alone.
func (f *fleet) noteLimits(r *Report) {
	unknown := f.where(func(n *node) bool { return n.covered && !n.known })
	offline := f.where(func(n *node) bool { return n.covered && n.known && !n.seen() })
	how := "a capture of a master, or --nodes, supplies them."
	if f.Live != nil {
		how = "the list of live nodes lacks their names, or some of their labels."
	}
	if replaced := f.where(func(n *node) bool {
		return f.converts(n) && !n.seen() && n.declared == nil && (n.config == nil || len(n.config.Labels) == 0)
	}); len(replaced) > 0 && !f.labelled {
		finding := plan.NewFinding(plan.LabelsUnchecked, "node-labels", names(replaced), fmt.Sprintf(
			"The upgrade replaces the configured labels of %s with those of their groups, and nothing tells which labels they have. The router and the registry may depend on one, such as region=infra.",
			prose.Count(len(replaced), "node")))
		finding.Advice = captureLabels
		r.Findings = append(r.Findings, finding)
	} else if len(unknown) > 0 {
		r.NotChecked = append(r.NotChecked, fmt.Sprintf("Lost labels on %s of whose labels nothing is known; %s", prose.Count(len(unknown), "node"), how))
	}
	if len(offline) > 0 {
		r.NotChecked = append(r.NotChecked, fmt.Sprintf("Labels that were set with oc label, on %s; %s", prose.Count(len(offline), "node"), how))
	}
	if f.Target >= facts.R310 && f.groups == nil {
		r.NotChecked = append(r.NotChecked, "Lost labels and kubelet arguments: "+groupsVar+" cannot be read.")
	}
}
