package openshift

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

const nodesLabelVar = "openshift_upgrade_nodes_label"

// selectNodes is initialize_nodes_to_upgrade.yml. The playbook asks the live
// cluster, so a selection by any other labels is reported as a guess.
func (u *Upgrade) selectNodes(first *inspection) {
	nodes := slices.DeleteFunc(slices.Clone(u.members), func(m *member) bool { return !m.Roles.Has(facts.Node) })
	chosen := nodes
	// The control-plane playbook of 3.11 never reads the label.
	if u.Playbook != facts.ControlPlane || u.Target < facts.R311 {
		if label, ok := u.Vars.Get(first.host, nodesLabelVar); ok {
			chosen = u.matchLabel(first, label, nodes)
		}
	}
	for _, m := range chosen {
		m.selected = true
	}
}

func (u *Upgrade) matchLabel(first *inspection, label inventory.Variable, nodes []*member) []*member {
	doubt := func(hosts []string, message string) {
		f := plan.NewFinding(plan.InputIncomplete, nodesLabelVar, hosts, message)
		f.Source, f.Advice = orNil(sourceOf(label)), "Save the output of `oc get nodes -o json`, and give it with --nodes."
		u.prepared.Findings = append(u.prepared.Findings, f)
	}
	selector, ok := parseSelector(label.Value.String())
	if !ok {
		doubt(nil, nodesLabelVar+" is not a label selector that can be read, so every node is planned.")
		return nodes
	}
	var chosen []*member
	var guessed []string
	live := indexLive(u.Live)
	for _, m := range nodes {
		labels, sure := u.labelsOf(m, live)
		if selector.matches(labels) {
			chosen = append(chosen, m)
		}
		if !sure {
			guessed = append(guessed, m.Name)
		}
	}
	switch {
	case len(guessed) > 0 && len(chosen) == 0:
		doubt(guessed, nodesLabelVar+" selects nodes by their live labels, which are not known, so every node is planned.")
	case len(guessed) > 0:
		doubt(guessed, nodesLabelVar+" selects nodes by their live labels, which are not known. The plan goes by the labels in the inventory and in node-config.yaml.")
	case len(chosen) == 0 && !slices.ContainsFunc(u.Live.Items, func(n inventory.Node) bool { return selector.matches(n.Labels) }):
		first.task = "Fail if no nodes match " + nodesLabelVar
		first.object("no_node_matches_label", nodesLabelVar, "Label the nodes to upgrade, or correct the selector.", "no node has the label %s", label.Value.String())
		u.selection = first.take()
	case len(chosen) == 0:
		u.prepared.Assumptions = append(u.prepared.Assumptions,
			fmt.Sprintf("%s matches only nodes outside the inventory, and the playbook then upgrades every node.", nodesLabelVar))
	}
	if len(chosen) == 0 {
		return nodes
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

func (u *Upgrade) labelsOf(m *member, live map[string]*inventory.Node) (labels map[string]string, sure bool) {
	labels = map[string]string{}
	var aliases []string
	if m.Capture != nil && m.Capture.NodeConfig != nil {
		aliases = append(aliases, m.Capture.NodeConfig.NodeName)
		maps.Copy(labels, m.Capture.NodeConfig.Labels)
	}
	for _, name := range []string{"openshift_kubelet_name_override", "openshift_hostname", "ansible_host"} {
		if v, ok := u.Vars.Peek(m.Name, name); ok && v.Unknown == "" {
			aliases = append(aliases, v.Value.String())
		}
	}
	given, _ := u.Vars.Peek(m.Name, "openshift_node_labels")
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

// selector is a Kubernetes label selector: every requirement must hold.
type selector []requirement

type requirement struct {
	key     string
	values  []string // nil asks only for the key
	negated bool
}

var requirementSyntax = regexp.MustCompile(`^\s*(!?)\s*([\w./-]+)\s*(?:(==?|!=)\s*([\w.-]*)|\s(in|notin)\s*\(([\w.,\s-]*)\))?\s*(?:,|$)`)

func parseSelector(text string) (selector, bool) {
	var s selector
	for strings.TrimSpace(text) != "" {
		m := requirementSyntax.FindStringSubmatch(text)
		if m == nil || m[1] != "" && m[3]+m[5] != "" {
			return nil, false
		}
		q := requirement{key: m[2], negated: m[1] != "" || m[3] == "!=" || m[5] == "notin"}
		if m[3]+m[5] != "" {
			q.values = strings.Split(strings.Join(strings.Fields(m[4]+m[6]), ""), ",")
		}
		s, text = append(s, q), text[len(m[0]):]
	}
	return s, true
}

func (s selector) matches(labels map[string]string) bool {
	return !slices.ContainsFunc(s, func(q requirement) bool {
		value, has := labels[q.key]
		return (has && (q.values == nil || slices.Contains(q.values, value))) == q.negated
	})
}
