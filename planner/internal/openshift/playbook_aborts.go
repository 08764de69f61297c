package openshift

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/plan"
)

// playbookAborts reports each objection that stopped a host.
func playbookAborts(r *run) []plan.Finding {
	var findings []plan.Finding
	for _, a := range r.aborts {
		message := fmt.Sprintf("The playbook stops at %q: %s.", a.task, a.reason)
		if a.late {
			message += " By then the masters are upgraded."
		}
		hosts := slices.Compact(slices.Sorted(slices.Values(a.hosts)))
		f := plan.NewFinding(plan.PlaybookAborts, a.subject, hosts, message)
		f.Task, f.Code, f.Late, f.Source, f.Advice = a.task, a.code, a.late, orNil(a.source), a.advice
		findings = append(findings, f)
	}
	return findings
}
