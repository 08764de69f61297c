package planner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
)

const planAgain = "Plan again, and compare with `updrift diff`."

func (v *verifier) compareRepositories(c Cluster) {
	var now []plan.Input
	for _, r := range cmp.Or(c.Repos, repo.NewCatalog()).All() {
		now = append(now, repositoryInput(r))
	}
	v.findNewRepositories(c, now)
	definitions := Definitions(c.Hosts)
	for _, in := range v.plan.Inputs {
		if in.Kind != plan.InputRepository || slices.Contains(now, in) {
			continue
		}
		subject := "repository " + in.Name
		i := slices.IndexFunc(now, func(n plan.Input) bool { return n.Name == in.Name })
		defined := func(d repo.Definition) bool { return d.ID == in.Name }
		switch {
		case i >= 0:
			v.differences = append(v.differences, plan.Difference{
				Subject: subject, Expected: in.Checksum, Actual: now[i].Checksum,
				Message: "Its metadata has changed since the plan was made. " + planAgain,
			})
		case slices.ContainsFunc(definitions, defined) && !v.enables(in.Name, definitions):
			v.notChecked = append(v.notChecked, "Repository "+in.Name+", which no host enables.")
		default:
			v.unknown(nil, subject, "It is not at hand. Give it with --snapshot or --repo.")
		}
	}
}

// findNewRepositories looks for those that the plan lacks, where a host has no
// definitions, or was assumed to have none. Elsewhere its settings tell.
func (v *verifier) findNewRepositories(c Cluster, now []plan.Input) {
	assumed := v.plan.Kind == plan.KindUpgrade && slices.ContainsFunc(v.plan.Groups, func(g plan.Group) bool { return g.Assumed })
	if !assumed && !slices.ContainsFunc(v.compared, func(name string) bool { return len(c.Hosts[name].Settings.Repos) == 0 }) {
		return
	}
	for _, in := range now {
		if !slices.ContainsFunc(v.plan.Inputs, func(planned plan.Input) bool { return planned.Kind == in.Kind && planned.Name == in.Name }) {
			v.differences = append(v.differences, plan.Difference{
				Subject: "repository " + in.Name, Actual: in.Checksum, Message: "The plan was made without it. " + planAgain,
			})
		}
	}
}

// enables reports whether a host, or a planned command, may enable a repository.
func (v *verifier) enables(id string, definitions []repo.Definition) bool {
	return slices.ContainsFunc(definitions, func(d repo.Definition) bool { return d.ID == id && d.Enabled }) ||
		slices.ContainsFunc(v.plan.Groups, func(g plan.Group) bool {
			return slices.ContainsFunc(g.Steps, func(s plan.Step) bool { return strings.Contains(strings.Join(s.Command, " "), "--enablerepo") })
		})
}

// compareInventory goes by checksums alone, since the files may have moved.
func (v *verifier) compareInventory(inv *inventory.Inventory) {
	checksums := func(inputs []plan.Input) (sums []string) {
		for _, in := range inputs {
			if in.Kind == plan.InputInventory {
				sums = append(sums, in.Checksum)
			}
		}
		return sums
	}
	switch planned := checksums(v.plan.Inputs); {
	case len(planned) == 0:
	case inv == nil:
		v.notChecked = append(v.notChecked, "The inventory; give it with -i.")
	case !slices.Equal(planned, checksums(fileInputs(plan.InputInventory, inv.Files()...))):
		v.differences = append(v.differences, plan.Difference{Subject: "inventory", Message: "Its files have changed since the plan was made."})
	}
}
