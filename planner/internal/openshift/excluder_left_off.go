package openshift

import (
	"fmt"

	"github.com/updrift/updrift/planner/internal/openshift/excluder"
	"github.com/updrift/updrift/planner/internal/openshift/nodes"
	"github.com/updrift/updrift/planner/internal/openshift/playbooks"
	"github.com/updrift/updrift/planner/plan"
)

// excluderLeftOff reports the hosts on which the run switches the OpenShift
// excluder off and never on again.
func (u *Upgrade) excluderLeftOff(end playbooks.End) []plan.Finding {
	var passedOver, stopped []string
	for _, h := range end.Hosts {
		switch {
		case !h.Unprotected:
		case h.Replayed.Covered:
			stopped = append(stopped, h.Name)
		default:
			passedOver = append(passedOver, h.Name)
		}
	}
	name := u.Service() + excluder.Main
	var findings []plan.Finding
	report := func(hosts []string, why string) {
		if len(hosts) > 0 {
			f := plan.NewFinding(plan.ExcluderLeftOff, name, hosts, why+", so any `yum update` there would move OpenShift's packages.")
			f.Advice = fmt.Sprintf("Run `%s exclude` on those hosts afterwards.", name)
			findings = append(findings, f)
		}
	}
	report(passedOver, "The playbook switches the excluder off on every node, but on again only where "+nodes.SelectionVar+" matches")
	report(stopped, "The run stops with the excluder switched off")
	return findings
}
