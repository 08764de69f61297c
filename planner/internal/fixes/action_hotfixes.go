package fixes

import (
	"context"
	"fmt"

	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// setHotfixes exempts a repository from dnf's modular filtering.
type setHotfixes struct {
	values // one id
	file   string
}

func (c setHotfixes) Key() string { return c.key(plan.FixHotfixes, c.file) }

func (c setHotfixes) Apply(_ context.Context, s scenario.Scenario, hosts []string) (scenario.Scenario, error) {
	return editSettings(s, hosts, func(h *txn.Host) { editRepos(h, c.values, func(r *txn.Repo) { r.ModuleHotfixes = true }) })
}

func (c setHotfixes) Write(_ context.Context, _ scenario.Scenario, hosts []string) ([]plan.FixAction, error) {
	summary := fmt.Sprintf("Set module_hotfixes=1 for %s in %s.", c.values[0], c.file)
	return c.written(plan.FixHotfixes, hosts, summary, setRepoOption(c.file, c.values[0], "module_hotfixes", "", "1")), nil
}
