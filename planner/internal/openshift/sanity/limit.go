package sanity

import (
	"fmt"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
)

// limitObjections reports a --limit that skips the plays which choose the hosts.
// Ansible then runs the later plays on no host at all.
func limitObjections(c *facts.Cluster) []Objection {
	var found []Objection
	for _, needed := range []struct{ host, code, task, fills string }{
		{"localhost", "limit_without_localhost", "Populate config host groups", "fills the groups of all later plays"},
		{c.FirstMaster(), "limit_without_first_master", "Filter list of nodes to be upgraded", "chooses the version and the nodes"},
	} {
		if !c.Inventory.InLimit(needed.host) {
			found = append(found, Objection{Task: needed.task, Code: needed.code, Subject: "--limit " + needed.host,
				Reason: fmt.Sprintf("--limit leaves out %s, where the playbook %s, so no host is upgraded", needed.host, needed.fills),
				Advice: fmt.Sprintf("Add %s to --limit, here and for ansible-playbook.", needed.host)})
		}
	}
	return found
}
