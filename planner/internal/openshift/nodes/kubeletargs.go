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

// featureGates is the one argument that no edit keeps: the upgrade overwrites it afterwards.
const featureGates = "feature-gates"

// lostArguments returns the kubelet arguments that the node's group does not repeat.
func (f *fleet) lostArguments(n *node) arguments {
	if !n.covered || f.groups == nil {
		return nil
	}
	args := arguments{}
	if v, ok := f.Vars.Get(n.Name, argsVar); ok {
		args = argumentsOf(v.Masked().Value)
	}
	if n.config != nil {
		for name, values := range n.config.KubeletArguments {
			args[name] = values
			if n.start >= facts.R310 { // the file is a copy of the group's ConfigMap, which stays
				delete(args, name)
			}
		}
	}
	maps.DeleteFunc(args, func(name string, values []string) bool {
		kept := n.group != nil && name != featureGates && slices.Equal(n.group.args[name], values)
		return kept || len(values) == 0 || f.regenerated(n, name, values)
	})
	return args
}

// regenerated reports whether the installer writes the argument, or its equal, into every new configuration.
func (f *fleet) regenerated(n *node, name string, values []string) bool {
	switch name {
	case "node-labels", "pod-manifest-path", "bootstrap-kubeconfig", "rotate-certificates", "cert-dir":
		return true
	case "cloud-provider", "cloud-config":
		return f.Vars.Defined(f.FirstMaster(), "openshift_cloudprovider_kind")
	case "volume-plugin-dir":
		return n.Containerized
	case "enable-controller-attach-detach":
		return strings.EqualFold(values[0], "true")
	case featureGates:
		return parseLabels("RotateKubeletClientCertificate=true,RotateKubeletServerCertificate=true").matches(parseLabels(values...))
	}
	return false
}

// kubeletArgsLost reports the arguments that go when a node takes its group's configuration.
func kubeletArgsLost(f *fleet, r *Report) {
	if unseen := f.where(func(n *node) bool { return f.converts(n) && n.config == nil }); len(unseen) > 0 {
		r.NotChecked = append(r.NotChecked, fmt.Sprintf("Kubelet arguments that were edited by hand, on %s with no captured node-config.yaml.", prose.Count(len(unseen), "node")))
	}
	lost := arguments{}
	nodes := f.where(func(n *node) bool {
		args := f.lostArguments(n)
		maps.Copy(lost, args)
		return len(args) > 0
	})
	if len(nodes) == 0 {
		return
	}
	all := slices.Sorted(maps.Keys(lost))
	finding := plan.NewFinding(plan.KubeletArgsLost, argsKey, names(nodes), fmt.Sprintf(
		"%s on %s would not be in force after the upgrade, because the node's configuration becomes its group's, whose edits lack them: %s.",
		prose.Count(len(all), "kubelet argument"), prose.Count(len(nodes), "node"), prose.Few(all, named)))
	finding.Actual = strings.Join(all, ",")
	finding.Source = f.source(argsVar, nodes)
	var advice []string
	if lost[featureGates] == nil || len(lost) > 1 {
		keep, snippet := f.keeping()
		advice, finding.Snippet = []string{keep}, snippet
	}
	if lost[featureGates] != nil {
		advice = append(advice, "The upgrade overwrites feature-gates even where an edit sets it: add the gates to the group's ConfigMap afterwards.")
	}
	finding.Advice = strings.Join(advice, " ")
	r.Findings = append(r.Findings, finding)
}

// converts reports whether the run moves the node from its own configuration to its group's.
func (f *fleet) converts(n *node) bool {
	return n.covered && n.start < facts.R310 && f.Target >= facts.R310
}
