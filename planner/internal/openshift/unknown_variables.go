package openshift

import (
	"fmt"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

// unknownVariables reports each variable that the plan needed and took as unset.
func unknownVariables(reads []facts.Read) []plan.Finding {
	var findings []plan.Finding
	for _, read := range reads {
		if read.Unknown == "" {
			continue
		}
		f := plan.NewFinding(plan.InputIncomplete, read.Name, read.Hosts(),
			fmt.Sprintf("The value of %s is not known: %s. The plan takes it as unset.", read.Name, read.Unknown))
		f.Source = orNil(sourceOf(read.Variable))
		f.Advice = "Give its value with -e or, if it is encrypted, the password with --vault-password-file."
		findings = append(findings, f)
	}
	return findings
}
