package planner

import (
	"slices"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/record"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// record writes into a plan which hosts and repositories it was made from.
func (f *fleet) record(p *plan.Plan, run *replay.Run) {
	p.Basis = &plan.Basis{Files: record.Downloads(p, f.catalog.All())}
	if len(f.hosts) > 0 {
		p.Inputs = append(p.Inputs, record.Hosts(f.hosts))
		record.Captures(p.Basis, f.hosts)
	}
	for _, r := range f.used() {
		p.Inputs = append(p.Inputs, record.RepositoryInput(r))
	}
	enabled := enabledIn(run)
	// A plain list takes its relations from any repository, enabled or not.
	borrows := slices.ContainsFunc(p.Basis.Captures, func(c plan.Capture) bool { return c.Relations == "" })
	for _, r := range f.catalog.All() {
		described := record.Repository(r)
		// A simulation is a quick question, and listing a large repository would take most of its time.
		if described.Idle = !enabled[r]; (!described.Idle || borrows) && p.Kind != plan.KindSimulate {
			described.Builds = record.Builds(r)
		}
		p.Basis.Repositories = append(p.Basis.Repositories, described)
	}
}

func enabledIn(run *replay.Run) map[*index.Repository]bool {
	enabled := map[*index.Repository]bool{}
	note := func(repos []txn.Repo) {
		for _, r := range repos {
			enabled[r.Content] = true
		}
	}
	for _, c := range run.Known() {
		note(txn.Enabled(c.Moment().Start().Repos))
		for _, step := range c.Moment().Steps() {
			note(step.Repos())
		}
	}
	return enabled
}

// recordInventory writes into a plan the inventory, and the user's other files, that it was made from.
func recordInventory(p *plan.Plan, inv *inventory.Inventory, more ...plan.Input) {
	p.Inputs = slices.Concat(record.Files(plan.InputInventory, inv.Files()...), more, p.Inputs)
	p.Basis.Invocation = record.Invocation(inv, p.Groups)
}
