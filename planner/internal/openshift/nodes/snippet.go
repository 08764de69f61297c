package nodes

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/prose"
)

// keeping returns the node groups that would keep what is lost, and what to do with them.
func (f *fleet) keeping() (advice, snippet string) {
	snippet = f.snippet()
	obsolete, place := []string{groupsVar, groupVar}, "add this at its end"
	if f.Target >= facts.R311 { // it stops on these
		obsolete = append(obsolete, labelsVar, argsVar)
	}
	if f.inYAML() {
		place = "save this as one more inventory file"
	}
	if strings.Contains(snippet, "***") {
		place += ", with the secrets back in place of ***"
	}
	return fmt.Sprintf("Remove every %s from the inventory, and %s. Then run playbooks/openshift-master/openshift_node_group.yml.", prose.List(obsolete), place), snippet
}

// variant is the nodes of one group that lose the same things.
type variant struct {
	nodes  []*node
	labels labels
	args   arguments
}

// regroup returns node groups that keep every lost label and argument, and
// each node's group. A group whose nodes all lose the same is
// extended; any other gets a copy for each kind of node.
func (f *fleet) regroup() (groups []*group, assigned map[*node]string) {
	bases, variants := f.variants()
	taken := map[string]bool{}
	for _, g := range bases {
		taken[g.name] = true
	}
	assigned = map[*node]string{}
	custom := f.Vars.Defined(f.FirstMaster(), groupsVar)
	for _, base := range bases {
		// The list replaces the defaults, and the playbook insists on a master and an infra group.
		needed := custom || base.name == "node-config-master" || base.name == "node-config-infra"
		kinds := variants[base]
		unchanged := slices.ContainsFunc(kinds, func(v *variant) bool { return len(v.labels)+len(v.args) == 0 })
		if len(kinds) != 1 && needed && !unchanged {
			groups = append(groups, base)
		}
		serial := 0
		for _, v := range kinds {
			g := base.extended(v)
			for len(kinds) > 1 && len(v.labels)+len(v.args) > 0 && taken[g.name] {
				serial++
				g.name = base.name + "-" + strconv.Itoa(serial)
			}
			taken[g.name] = true
			groups = append(groups, g)
			for _, n := range v.nodes {
				assigned[n] = g.name
			}
		}
	}
	return groups, assigned
}

// variants sorts the nodes by group and by what they lose.
func (f *fleet) variants() ([]*group, map[*group][]*variant) {
	type key struct {
		base *group
		lost string
	}
	bases := slices.Clone(f.groups)
	byBase, seen := map[*group][]*variant{}, map[key]*variant{}
	for _, n := range f.nodes {
		base := n.group
		if base == nil {
			base, bases = f.fittingGroup(n, bases)
		}
		// The groups serve the nodes that a later run upgrades, too.
		later := *n
		later.covered = true
		f.label(&later)
		v := &variant{labels: f.lostLabels(&later), args: f.lostArguments(&later)}
		delete(v.args, featureGates)
		k := key{base, fmt.Sprintf("%q %q", v.labels.pairs(), v.args)}
		if seen[k] == nil {
			seen[k], byBase[base] = v, append(byBase[base], v)
		}
		seen[k].nodes = append(seen[k].nodes, n)
	}
	return bases, byBase
}

// fittingGroup chooses the usual group for a node that names none, adding it if need be.
func (f *fleet) fittingGroup(n *node, groups []*group) (*group, []*group) {
	name := "compute"
	infra := len(f.infraSelector) > 0 && n.before.matches(f.infraSelector) || n.before.matches(role("infra"))
	switch master := n.Roles.Has(facts.Master); {
	case master && len(f.nodes) == 1:
		name = "all-in-one"
	case master && infra:
		name = "master-infra"
	case master:
		name = "master"
	case infra:
		name = "infra"
	}
	named := func(g *group) bool { return g.name == "node-config-"+name }
	if !slices.ContainsFunc(groups, named) {
		defaults := defaultGroups("")
		groups = append(groups, defaults[slices.IndexFunc(defaults, named)])
	}
	return groups[slices.IndexFunc(groups, named)], groups
}

func (g *group) extended(v *variant) *group {
	wider := &group{name: g.name, labels: merge(g.labels, v.labels), args: arguments{}, edits: slices.Clone(g.edits)}
	for _, name := range slices.Sorted(maps.Keys(v.args)) {
		wider.set(name, v.args[name]...)
	}
	return wider
}

// snippet writes the new groups and assignments in the inventory's own format.
func (f *fleet) snippet() string {
	groups, assigned := f.regroup()
	var entries []string
	for _, g := range groups {
		entry := `{"name": ` + quote(g.name) + `, "labels": ` + quoteAll(g.labels.pairs())
		if len(g.edits) > 0 {
			entry += `, "edits": [` + strings.Join(g.edits, ", ") + `]`
		}
		entries = append(entries, entry+"}")
	}
	head := "[OSEv3:vars]\n" + groupsVar + "=[" + strings.Join(entries, ", ") + "]\n"
	section := "\n[nodes]\n"
	line := func(host, name string) string { return host + " " + groupVar + "=" + quote(name) + "\n" }
	if f.inYAML() {
		head = "OSEv3:\n  vars:\n    " + groupsVar + ":\n      - " + strings.Join(entries, "\n      - ") + "\n"
		section = "  children:\n    nodes:\n      hosts:\n"
		line = func(host, name string) string {
			return "        " + quote(host) + ": {" + groupVar + ": " + quote(name) + "}\n"
		}
	}
	var b strings.Builder
	b.WriteString(head + section)
	for _, n := range f.nodes {
		b.WriteString(line(n.Name, assigned[n]))
	}
	return b.String()
}

// inYAML reports whether the hosts come from YAML files alone.
func (f *fleet) inYAML() bool {
	for _, file := range f.Inventory.Files() {
		ofVars := strings.Contains(file.Name, "group_vars/") || strings.Contains(file.Name, "host_vars/")
		if !ofVars && !slices.Contains([]string{".yml", ".yaml", ".json"}, path.Ext(file.Name)) {
			return false
		}
	}
	return true
}

// literal spells a value in the syntax that Python and YAML have in common.
func literal(v inventory.Value) string {
	var items []string
	switch v.Kind() {
	case inventory.String:
		return quote(v.String())
	case inventory.Null:
		return `""`
	case inventory.List:
		for _, item := range v.List() {
			items = append(items, literal(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case inventory.Map:
		for _, key := range v.Keys() {
			item, _ := v.Get(key)
			items = append(items, quote(key)+": "+literal(item))
		}
		return "{" + strings.Join(items, ", ") + "}"
	default:
		return v.String()
	}
}

// quote uses Go's escapes, all of which Python and YAML read alike.
func quote(s string) string { return strconv.Quote(s) }

func quoteAll(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
