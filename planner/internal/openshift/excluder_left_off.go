package openshift

import (
	"fmt"

	"github.com/updrift/updrift/planner/plan"
)

// excluderLeftOff reports the hosts on which the run switches the OpenShift
// excluder off and never on again.
func excluderLeftOff(r *run) []plan.Finding {
	var passedOver, stopped []*host
	for _, h := range r.hosts {
		switch {
		case !h.unprotected:
		case r.covers(h.member):
			stopped = append(stopped, h)
		default:
			passedOver = append(passedOver, h)
		}
	}
	name := r.service + string(mainExcluder)
	var findings []plan.Finding
	report := func(hosts []*host, why string) {
		if len(hosts) > 0 {
			f := plan.NewFinding(plan.ExcluderLeftOff, name, names(hosts), why+", so any `yum update` there would move OpenShift's packages.")
			f.Advice = fmt.Sprintf("Run `%s exclude` on those hosts afterwards.", name)
			findings = append(findings, f)
		}
	}
	report(passedOver, "The playbook switches the excluder off on every node, but on again only where "+nodesLabelVar+" matches")
	report(stopped, "The run stops with the excluder switched off")
	return findings
}
