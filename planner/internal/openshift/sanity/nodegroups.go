package sanity

import (
	"slices"

	"github.com/updrift/updrift/inventory"
)

const (
	// NodeGroupTask is the task that checks the node groups.
	NodeGroupTask = "Validate openshift_node_groups and openshift_node_group_name"
	nodeGroupsVar = "openshift_node_groups"
	nodeGroupVar  = "openshift_node_group_name"
)

// nodeGroupNames checks openshift_node_groups as the plugin node_group_checks
// does, and returns the groups' names, or nil if they cannot be known.
func nodeGroupNames(in *inspection) []string {
	in.task = NodeGroupTask
	if !in.defined(nodeGroupsVar) {
		return defaultNodeGroups()
	}
	groups, ok := in.Vars.Get(in.host, nodeGroupsVar)
	if !ok {
		return nil
	}
	invalid := func(format string, args ...any) []string {
		in.object("node_groups_invalid", nodeGroupsVar,
			"Give a list of groups, each with its own name and a list of labels. It replaces the default groups, so it needs one for masters and one for infra nodes.",
			format, args...)
		return nil
	}
	if groups.Value.Kind() != inventory.List {
		return invalid("%s is not a list", nodeGroupsVar)
	}
	var names, labels []string
	for _, group := range groups.Value.List() {
		name, named := group.Get("name")
		list, _ := group.Get("labels")
		switch {
		case !named || list.Kind() != inventory.List:
			return invalid("a group in %s lacks a name or a list of labels", nodeGroupsVar)
		case slices.Contains(names, name.String()):
			return invalid("%s defines %s twice", nodeGroupsVar, name.String())
		}
		names = append(names, name.String())
		for _, label := range list.List() {
			labels = append(labels, label.String())
		}
	}
	for _, label := range []string{"node-role.kubernetes.io/master=true", "node-role.kubernetes.io/infra=true"} {
		if !slices.Contains(labels, label) {
			return invalid("no group in %s has the label %s", nodeGroupsVar, label)
		}
	}
	return names
}

func defaultNodeGroups() []string {
	var names []string
	for _, role := range []string{"master", "infra", "compute", "master-infra", "all-in-one"} {
		names = append(names, "node-config-"+role, "node-config-"+role+"-crio")
	}
	return names
}

// nodeGroupObjections checks that a node names one of the groups.
func nodeGroupObjections(in *inspection, groups []string) []Objection {
	in.task = NodeGroupTask
	v, known := in.Vars.Get(in.host, nodeGroupVar)
	switch {
	case v.Unknown != "":
	case !known || !v.Value.Truthy():
		in.object("node_group_missing", nodeGroupVar, "Give every node one, such as node-config-compute.", "a node has no %s", nodeGroupVar)
	case groups != nil && !slices.Contains(groups, v.Value.String()):
		in.object("node_group_unknown", nodeGroupVar, "Name a group that exists, or add this one to "+nodeGroupsVar+".",
			"the node group %s is not in %s", v.Value.String(), nodeGroupsVar)
	}
	return in.take()
}
