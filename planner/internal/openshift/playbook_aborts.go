package openshift

import (
	"fmt"

	"github.com/updrift/updrift/planner/internal/lists"
	"github.com/updrift/updrift/planner/internal/openshift/playbooks"
	"github.com/updrift/updrift/planner/plan"
)

// playbookAborts reports each objection that stops a host, or would stop it next.
func playbookAborts(end playbooks.End) []plan.Finding {
	var findings []plan.Finding
	for _, a := range end.Aborts {
		message := fmt.Sprintf("The playbook stops at %q: %s.", a.Task, a.Reason)
		if a.Next {
			message = fmt.Sprintf("Once it gets that far, the playbook also stops at %q: %s.", a.Task, a.Reason)
		}
		if a.Late {
			message += " By then the masters are upgraded."
		}
		hosts := lists.Set(a.Hosts)
		f := plan.NewFinding(plan.PlaybookAborts, a.Subject, hosts, message)
		f.Task, f.Code, f.Late, f.Source, f.Advice = a.Task, a.Code, a.Late, a.Source, a.Advice
		findings = append(findings, f)
	}
	return findings
}
