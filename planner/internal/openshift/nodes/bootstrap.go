package nodes

import (
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

// bootstrapIgnored reports a wish to keep nodes as they were, which nothing
// from 3.10 reads (Red Hat bug 1572535).
func bootstrapIgnored(f *fleet, r *Report) {
	const variable = "openshift_node_bootstrap"
	if f.Target < facts.R310 {
		return
	}
	nodes := f.where(func(n *node) bool { return n.covered && !f.Vars.Bool(n.Name, variable, true) })
	if len(nodes) == 0 {
		return
	}
	message := variable + "=false is ignored from 3.10. Every node is bootstrapped: its node-config.yaml comes from its group's ConfigMap"
	if f.Vars.Bool(f.FirstMaster(), "openshift_use_openshift_sdn", true) {
		message += ", the openvswitch service goes, and the SDN and Open vSwitch run as pods"
	}
	finding := plan.NewFinding(plan.BootstrapIgnored, variable, names(nodes), message+".")
	finding.Source = f.source(variable, nodes)
	finding.Advice = "Remove the variable. Move each node's own settings into the edits of its node group, and drop any monitoring of the openvswitch service."
	r.Findings = append(r.Findings, finding)
}
