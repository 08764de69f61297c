package planner

import (
	"context"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/verify"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
)

// Today is what a plan is held against. What the plan rests on, and is left out
// here, makes a verification before the run unknown.
type Today struct {
	// Cluster has the captures of the plan's hosts, and the inventory with today's -e.
	Cluster
	// Others are the names of captures that the plan has no host for.
	Others []string
	// InLimit selects the hosts to compare, such as a canary batch. Nil selects all.
	InLimit func(host string) bool
	// Files holds the recipe, the playbooks and the nodes, by their name among the plan's inputs.
	Files map[string]inventory.File
	// Sources, if set, says where Repos came from. The plan's package files are then
	// looked for in the repositories that are live.
	Sources *repo.Sources
}

// Before checks, ahead of a run, that all is still as it was planned.
func (t Today) Before(ctx context.Context, p *plan.Plan) *plan.Verification {
	return verify.Before(ctx, p, t.inputs())
}

// After checks that the hosts ended as a plan predicted.
func (t Today) After(ctx context.Context, p *plan.Plan) *plan.Verification {
	return verify.After(ctx, p, t.inputs())
}

func (t Today) inputs() verify.Today {
	return verify.Today{Hosts: t.Hosts, Others: t.Others, Inventory: t.Inventory, InLimit: t.InLimit, Files: t.Files, Repos: t.Repos, Sources: t.Sources}
}

// Verify is [Today.After] for captures alone.
func Verify(p *plan.Plan, hosts map[string]*inventory.Host) *plan.Verification {
	return Today{Cluster: Cluster{Hosts: hosts}}.After(context.Background(), p)
}

// VerifyBefore is [Today.Before] for a cluster alone.
func VerifyBefore(p *plan.Plan, c Cluster) *plan.Verification {
	return Today{Cluster: c}.Before(context.Background(), p)
}

// PlannedDefinitions returns the definitions to load in order to verify a plan, or to
// look for its files. Each is enabled if the plan's steps use it.
func PlannedDefinitions(p *plan.Plan, hosts map[string]*inventory.Host) []repo.Definition {
	used := verify.Used(p)
	definitions := Definitions(hosts)
	for i, d := range definitions {
		needed, planned := used[d.ID]
		definitions[i].Enabled = needed || planned && d.Enabled
	}
	return definitions
}
