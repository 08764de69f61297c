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
			fmt.Sprintf("The value of %s is not known: %s. What depends on it is not planned, or takes it as unset.", read.Name, read.Unknown))
		f.Source = facts.Source(read.Variable)
		f.Advice = "Give its value with -e or, if it is encrypted, the password with --vault-password-file."
		findings = append(findings, f)
	}
	return findings
}

// sealedFiles reports each encrypted file of variables, since it may set any of them.
func sealedFiles(c *facts.Cluster) []plan.Finding {
	var findings []plan.Finding
	for _, h := range c.Hosts {
		for _, file := range c.Inventory.Sealed(h.Name) {
			f := plan.NewFinding(plan.InputIncomplete, "encrypted variables", []string{h.Name},
				file.Name+" is encrypted with Ansible Vault, and may set any variable, the pins too.")
			f.Advice = "Give the password with --vault-password-file."
			findings = append(findings, f)
		}
	}
	return findings
}
