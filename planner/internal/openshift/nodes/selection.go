package nodes

import (
	"fmt"
	"maps"
	"slices"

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
		f.Source, f.Advice = facts.Source(label), captureLabels
		s.Findings = append(s.Findings, f)
	}
	selector, ok := parseQuery(label.Value.String())
	if !ok {
		doubt(nil, SelectionVar+" is not a label selector that can be read, so every node is planned.")
		return c.Nodes
	}
	var chosen []*facts.Host
	var guessed []string
	for _, m := range c.Nodes {
		labels, sure := knownLabels(c, m)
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
	case len(chosen) == 0 && c.Installer.AtLeast(mustMatchInventory):
		s.Objections = []sanity.Objection{{Task: "Fail if temp_nodes_to_upgrade is empty with " + SelectionVar, Code: "no_node_matches_label", Subject: SelectionVar,
			Reason: "no node with the label " + label.Value.String() + " is in the inventory", Advice: "Add those nodes to [nodes], or correct the selector.", Source: facts.Source(label)}}
	case len(chosen) == 0:
		s.Assumptions = append(s.Assumptions,
			fmt.Sprintf("%s matches only nodes outside the inventory, and the playbook then upgrades every node.", SelectionVar))
	}
	if len(chosen) == 0 {
		return c.Nodes
	}
	return chosen
}

// knownLabels returns a node's labels, and whether they are surely all of them.
func knownLabels(c *facts.Cluster, h *facts.Host) (known labels, sure bool) {
	if h.Live != nil && !h.Live.Partial {
		return h.Live.Labels, true
	}
	known = labels{}
	if h.Capture != nil && h.Capture.NodeConfig != nil {
		maps.Copy(known, h.Capture.NodeConfig.Labels)
	}
	if declared, _ := c.Vars.Peek(h.Name, labelsVar); dictionary(declared.Value) != nil {
		maps.Copy(known, labelsOf(declared.Value))
	}
	if h.Live != nil {
		maps.Copy(known, h.Live.Labels)
	}
	return known, false
}

// mustMatchInventory is the first build that stops where the label selects no inventory host.
const mustMatchInventory = "3.11.318-1"
