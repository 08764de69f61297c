package fixes

import (
	"context"
	"fmt"

	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// liftExcludes takes words out of the exclude line of [main] or of a repository.
type liftExcludes struct {
	values
	place place
}

func (c liftExcludes) Key() string { return c.key(plan.FixUnexclude, c.place.file, c.place.section) }

func (c liftExcludes) Apply(_ context.Context, s scenario.Scenario, hosts []string) (scenario.Scenario, error) {
	return editSettings(s, hosts, func(h *txn.Host) {
		if c.place.section == mainSection {
			h.Config.Exclude = txn.EditPatterns(h.Config.Exclude, c.values, nil, "")
		}
		editRepos(h, []string{c.place.section}, func(r *txn.Repo) { r.Exclude = txn.EditPatterns(r.Exclude, c.values, nil, "") })
	})
}

func (c liftExcludes) Write(_ context.Context, _ scenario.Scenario, hosts []string) ([]plan.FixAction, error) {
	summary := fmt.Sprintf("Lift %s from the excludes in %s, by a prefix that matches no package.", all(c.values), c.place.file)
	return c.written(plan.FixUnexclude, hosts, summary, c.place.liftExcludes(c.values)), nil
}
