package nodes

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/plan"
)

// masterSchedulable reports the masters that start to take pods, and whether
// those can be users' pods (Red Hat bug 1535673).
func masterSchedulable(f *fleet, r *Report) {
	masters := f.where(func(n *node) bool { return n.Roles.Has(facts.Master) && !n.wasSchedulable && n.schedulable })
	if len(masters) == 0 {
		return
	}
	projects := f.projects()
	open := slices.ContainsFunc(masters, func(n *node) bool { return n.after.matches(projects.selector) })
	message := prose.Count(len(masters), "master") + " would become schedulable. "
	advice := "Set osm_default_node_selector, and defaultNodeSelector in master-config.yaml, to a label that only the other nodes have."
	switch {
	case projects.variable == "":
		message += "Whether user pods can land there depends on osm_default_node_selector, whose value is not known."
	case len(projects.selector) == 0:
		message += "User pods can land there, because projects get no default node selector."
	case open:
		message += fmt.Sprintf("User pods can land there, because a master matches the projects' default selector, %s.", projects.selector)
	default:
		message += fmt.Sprintf("The projects' default selector, %s, keeps user pods off, except in a project that has its own selector or an empty one.", projects.selector)
		advice = "Check the projects that have the annotation openshift.io/node-selector. The web console needs schedulable masters, so do not cordon them all."
	}
	finding := plan.NewFinding(plan.MasterSchedulable, "masters", names(masters), message)
	finding.Source, finding.Advice = projects.source, advice
	r.Findings = append(r.Findings, finding)
}
