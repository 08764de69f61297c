package openshift

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/openshift/nodes"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/plan"
)

// scaleUpGroups reports hosts left in the groups of a scale-up. The upgrade means
// to blank those groups, but evaluate_groups.yml loads them again with
// include_vars, which outranks that, and then takes each in place of its main group.
func (u *Upgrade) scaleUpGroups() []plan.Finding {
	var findings []plan.Finding
	for _, group := range []string{"masters", "nodes"} {
		added := u.Inventory.Group("new_" + group)
		if len(added) == 0 || slices.Equal(slices.Sorted(slices.Values(added)), slices.Sorted(slices.Values(u.Inventory.Group(group)))) {
			continue
		}
		f := plan.NewFinding(plan.InputIncomplete, "[new_"+group+"]", nil, fmt.Sprintf(
			"[new_%s] has %s. The playbook takes that group in place of [%[1]s], and leaves the other %[1]s on their old release. This plan holds only once the group is empty.",
			group, prose.Few(added, 3)))
		f.Advice = fmt.Sprintf("Move the hosts of [new_%s] to [%[1]s].", group)
		findings = append(findings, f)
	}
	return findings
}

// nothingToUpgrade reports a run that no check could fault, since it covers no host.
func (u *Upgrade) nothingToUpgrade() []plan.Finding {
	if slices.ContainsFunc(u.Cluster.Hosts, u.table.Covers) {
		return nil
	}
	f := plan.NewFinding(plan.InputIncomplete, "hosts", nil, "This run upgrades no host.")
	f.Advice = "Check --playbook, --limit and " + nodes.SelectionVar + "."
	return []plan.Finding{f}
}
