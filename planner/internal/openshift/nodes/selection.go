package nodes

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/sanity"
	"github.com/updrift/updrift/planner/plan"
)

// SelectionVar is the label selector that limits a run to some nodes.
const SelectionVar = "openshift_upgrade_nodes_label"

// Selection is the nodes that a run sets out to upgrade.
type Selection struct {
	Nodes       []*facts.Host
	Objections  []sanity.Objection
	Findings    []plan.Finding
	Assumptions []string
}

// Select is initialize_nodes_to_upgrade.yml. The playbook asks the live
// cluster, so a selection by any other labels is reported as a guess.
func Select(c *facts.Cluster) Selection {
	s := Selection{Nodes: c.Nodes}
	// The control-plane playbook of 3.11 never reads the label.
	if c.Playbook != facts.ControlPlane || c.Target < facts.R311 {
		if label, ok := c.Vars.Get(c.FirstMaster(), SelectionVar); ok {
			s.Nodes = s.match(c, label)
		}
	}
	return s
}

func (s *Selection) match(c *facts.Cluster, label inventory.Variable) []*facts.Host {
	doubt := func(hosts []string, message string) {
		f := plan.NewFinding(plan.InputIncomplete, SelectionVar, hosts, message)
		f.Source, f.Advice = facts.Source(label), "Save the output of `oc get nodes -o json`, and give it with --nodes."
		s.Findings = append(s.Findings, f)
	}
	selector, ok := parseQuery(label.Value.String())
	if !ok {
		doubt(nil, SelectionVar+" is not a label selector that can be read, so every node is planned.")
		return c.Nodes
	}
	var chosen []*facts.Host
	var guessed []string
	live := indexLive(c.Live)
	for _, m := range c.Nodes {
		labels, sure := knownLabels(c, m, live)
		if selector.matches(labels) {
			chosen = append(chosen, m)
		}
		if !sure {
			guessed = append(guessed, m.Name)
		}
	}
	switch {
	case len(guessed) > 0 && len(chosen) == 0:
		doubt(guessed, SelectionVar+" selects nodes by their live labels, which are not known, so every node is planned.")
	case len(guessed) > 0:
		doubt(guessed, SelectionVar+" selects nodes by their live labels, which are not known. The plan goes by the labels in the inventory and in node-config.yaml.")
	case len(chosen) == 0 && !slices.ContainsFunc(c.Live.Items, func(n inventory.Node) bool { return selector.matches(n.Labels) }):
		s.Objections = []sanity.Objection{{Task: "Fail if no nodes match " + SelectionVar, Code: "no_node_matches_label", Subject: SelectionVar,
			Reason: "no node has the label " + label.Value.String(), Advice: "Label the nodes to upgrade, or correct the selector.", Source: facts.Source(label)}}
	case len(chosen) == 0:
		s.Assumptions = append(s.Assumptions,
			fmt.Sprintf("%s matches only nodes outside the inventory, and the playbook then upgrades every node.", SelectionVar))
	}
	if len(chosen) == 0 {
		return c.Nodes
	}
	return chosen
}

// indexLive finds a Node record by its name, an address or, if no other has it, its short name.
func indexLive(live *inventory.Nodes) map[string]*inventory.Node {
	index, exact := map[string]*inventory.Node{}, map[string]*inventory.Node{}
	if live == nil {
		return index
	}
	for i := range live.Items {
		n := &live.Items[i]
		short, _, _ := strings.Cut(strings.ToLower(n.Name), ".")
		if _, taken := index[short]; taken {
			index[short] = nil
		} else {
			index[short] = n
		}
		for _, name := range append([]string{n.Name}, n.Addresses...) {
			exact[strings.ToLower(name)] = n
		}
	}
	maps.Copy(index, exact)
	return index
}

func knownLabels(c *facts.Cluster, m *facts.Host, live map[string]*inventory.Node) (labels map[string]string, sure bool) {
	labels = map[string]string{}
	var aliases []string
	if m.Capture != nil && m.Capture.NodeConfig != nil {
		aliases = append(aliases, m.Capture.NodeConfig.NodeName)
		maps.Copy(labels, m.Capture.NodeConfig.Labels)
	}
	for _, name := range []string{"openshift_kubelet_name_override", "openshift_hostname", "ansible_host"} {
		if v, ok := c.Vars.Peek(m.Name, name); ok && v.Unknown == "" {
			aliases = append(aliases, v.Value.String())
		}
	}
	given, _ := c.Vars.Peek(m.Name, "openshift_node_labels")
	for _, key := range given.Value.Keys() {
		value, _ := given.Value.Get(key)
		labels[key] = value.String()
	}
	for _, name := range append(aliases, m.Name) {
		switch n := live[strings.ToLower(name)]; {
		case n != nil && n.Partial:
			maps.Copy(labels, n.Labels)
			return labels, false
		case n != nil:
			return n.Labels, true
		}
	}
	return labels, false
}
