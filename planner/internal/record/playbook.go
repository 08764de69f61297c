package record

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/inventory/playbook"
	"github.com/updrift/updrift/planner/plan"
)

// PlaybookInvocation is Invocation for an inventory that Ansible has read, and found some hosts in.
func PlaybookInvocation(c playbook.Command, hosts []string, groups []plan.Group) plan.Invocation {
	in := plan.Invocation{}
	var typed []string
	for _, option := range c.ExtraVars {
		if file, ok := strings.CutPrefix(option, "@"); ok {
			in.ExtraFiles = append(in.ExtraFiles, file)
		} else {
			typed = append(typed, option)
		}
	}
	// A list of hosts and typed variables are read from no file.
	if inv, err := inventory.Load(inventory.Options{Sources: []string{"host,"}, ExtraVars: typed}); err == nil {
		in.ExtraVars = Invocation(inv, nil).ExtraVars
	}
	in.Inventory, in.Limit = c.Sources, c.Limit
	in.LeftOut = slices.DeleteFunc(slices.Clone(hosts), func(host string) bool {
		return slices.ContainsFunc(groups, func(g plan.Group) bool { return slices.Contains(g.Hosts, host) })
	})
	return in
}
