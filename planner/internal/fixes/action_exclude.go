package fixes

import (
	"context"
	"fmt"

	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// addExcludes adds words to the main exclude line.
type addExcludes struct {
	values
	place
}

func (c addExcludes) Key() string { return c.key(plan.FixExclude, c.file) }

func (c addExcludes) Apply(_ context.Context, s scenario.Scenario, hosts []string) (scenario.Scenario, error) {
	return editSettings(s, hosts, func(h *txn.Host) { h.Config.Exclude = txn.EditPatterns(h.Config.Exclude, nil, c.values, c.file) })
}

func (c addExcludes) Write(_ context.Context, _ scenario.Scenario, hosts []string) ([]plan.FixAction, error) {
	summary := fmt.Sprintf("Add %s to exclude= in %s.", prose.List(c.values), c.file)
	return c.written(plan.FixExclude, hosts, summary, c.addWords(c.values), c.removeWords(c.values))
}
