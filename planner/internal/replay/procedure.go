// Package replay runs package steps on hosts, carrying each host's packages
// and settings from one step to the next.
//
// A Procedure, be it a playbook or a recipe, drives one Host per inventory
// name. A host is only a pointer into a tree of Moments that all hosts share:
// those that start from the same State and are given the same steps walk the
// same branch, so each transaction is resolved once however many hosts run it.
//
// Say that a, b and c start alike, all install docker, and only c then updates:
//
//	start ─ install docker ─► a, b ─ update ─► c
//
// Two transactions are resolved, and the Run has two cohorts, {a, b} and {c}.
package replay

import (
	"context"

	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/plan"
)

// Procedure is a run that can be replayed. Run is called once for the plan and
// again for every fix that is tried, so it keeps no state between calls.
type Procedure interface {
	// Hosts returns the hosts that the run visits, in inventory order.
	Hosts() []string
	// Run drives the hosts through the run. Its error is updrift's own.
	Run(ctx context.Context, hosts Hosts) (Account, error)
}

// Hosts holds a Host for each of a procedure's hosts, by name.
type Hosts map[string]*Host

// Account is what a procedure knows beyond what it did to the hosts.
type Account struct {
	Target plan.Target
	// Stated are the pins that the user gave for all hosts.
	Stated *goal.Set
	// Retired are the packages that the procedure means to go, although no step names them.
	Retired     []string
	Findings    []plan.Finding
	Nodes       []plan.NodeLabels
	Assumptions []string
	NotChecked  []string
	Variables   []plan.Variable
}
