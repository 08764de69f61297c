package nodes

import (
	"fmt"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/plan"
)

// masterLabelMissing reports the masters that an early 3.9 installer upgrades
// without giving them their role label (Red Hat bug 1535673).
func masterLabelMissing(f *fleet, r *Report) {
	if f.Target != facts.R39 || f.Installer.AtLeast(labelsMasters) {
		return
	}
	label := role("master")
	masters := f.where(func(n *node) bool {
		// A cluster that was installed as 3.9 has had the label from the start.
		return n.covered && n.Roles.Has(facts.Master) && !n.after.matches(label) && (n.start < facts.R39 || n.seen())
	})
	if len(masters) == 0 {
		return
	}
	finding := plan.NewFinding(plan.MasterLabelMissing, label.String(), names(masters), fmt.Sprintf(
		"Installer %s leaves %s without the label %s, so nothing that selects masters, such as the web console, finds them.",
		f.Installer, prose.Count(len(masters), "master"), label))
	finding.Advice = fmt.Sprintf("Use openshift-ansible %s or later, or run: oc label node NAME %s", labelsMasters, label)
	r.Findings = append(r.Findings, finding)
}
