package nodes

import (
	"maps"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
)

const (
	groupsVar = "openshift_node_groups"
	groupVar  = "openshift_node_group_name"
	labelsVar = "openshift_node_labels"
	argsVar   = "openshift_node_kubelet_args"
	argsKey   = "kubeletArguments"
)

// arguments is the kubeletArguments of a node's configuration.
type arguments map[string][]string

func argumentsOf(v inventory.Value) arguments {
	args := arguments{}
	maps.Copy(args, dictionary(v))
	return args
}

// group is one entry of openshift_node_groups.
type group struct {
	name   string
	labels labels
	args   arguments // what its edits make of kubeletArguments
	edits  []string  // each as the inventory would spell it
}

// readGroups returns the node groups, or nil if they cannot be known. What is
// wrong with a list is for the playbook's own check to say.
func readGroups(c *facts.Cluster) []*group {
	master := c.FirstMaster()
	if !c.Vars.Defined(master, groupsVar) {
		return defaultGroups(c.Vars.String(master, "openshift_crio_var_sock", "/var/run/crio/crio.sock"))
	}
	v, ok := c.Vars.Get(master, groupsVar)
	if !ok {
		return nil
	}
	var groups []*group
	// The snippet prints the groups again.
	for _, entry := range v.Masked().Value.List() {
		name, _ := entry.Get("name")
		list, _ := entry.Get("labels")
		edits, _ := entry.Get("edits")
		g := &group{name: name.String(), labels: labelsOf(list), args: arguments{}}
		for _, edit := range edits.List() {
			g.readEdit(edit)
		}
		groups = append(groups, g)
	}
	return groups
}

func (g *group) readEdit(edit inventory.Value) {
	g.edits = append(g.edits, literal(edit))
	key, _ := edit.Get("key")
	value, _ := edit.Get("value")
	if name, ok := strings.CutPrefix(key.String(), argsKey+"."); ok {
		if action, _ := edit.Get("action"); action.String() != "append" {
			g.args[name] = nil
		}
		g.args[name] = append(g.args[name], words(value)...)
	} else if key.String() == argsKey {
		g.args = argumentsOf(value)
	}
}

func (g *group) set(name string, values ...string) {
	g.args[name] = values
	g.edits = append(g.edits, `{"key": `+quote(argsKey+"."+name)+`, "value": `+quoteAll(values)+`}`)
}

func defaultGroups(crioSocket string) []*group {
	master, infra, compute := role("master"), role("infra"), role("compute")
	groups := []*group{
		{name: "node-config-master", labels: master},
		{name: "node-config-infra", labels: infra},
		{name: "node-config-compute", labels: compute},
		{name: "node-config-master-infra", labels: merge(master, infra)},
		{name: "node-config-all-in-one", labels: merge(master, infra, compute)},
	}
	for _, plain := range slices.Clone(groups) {
		g := &group{name: plain.name + "-crio", labels: merge(plain.labels, labels{"runtime": "cri-o"}), args: arguments{}}
		g.set("container-runtime", "remote")
		g.set("container-runtime-endpoint", crioSocket)
		g.set("image-service-endpoint", crioSocket)
		g.set("runtime-request-timeout", "10m")
		groups = append(groups, g)
	}
	return groups
}
