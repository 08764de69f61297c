package fixes

import (
	"context"
	"slices"

	"github.com/updrift/updrift/planner/internal/lists"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// switchRepos enables or disables the repositories of one file.
type switchRepos struct {
	values
	file   string
	enable bool
}

func (c switchRepos) kind() plan.FixKind {
	if c.enable {
		return plan.FixEnableRepo
	}
	return plan.FixDisableRepo
}

func (c switchRepos) Key() string { return c.key(c.kind(), c.file) }

func (c switchRepos) Apply(_ context.Context, s scenario.Scenario, hosts []string) (scenario.Scenario, error) {
	return editSettings(s, hosts, func(h *txn.Host) { editRepos(h, c.values, func(r *txn.Repo) { r.Enabled = c.enable }) })
}

func (c switchRepos) Write(_ context.Context, _ scenario.Scenario, hosts []string) ([]plan.FixAction, error) {
	verb, back, value := "disable", "enable", "0"
	if c.enable {
		verb, back, value = back, verb, "1"
	}
	var e edit
	if managed(c.file) {
		e = edit{c.bySubscription(verb), c.bySubscription(back)}
	} else {
		for _, id := range c.values {
			e = e.then(place{file: c.file, section: id}.setOption("enabled", value))
		}
	}
	return c.written(c.kind(), hosts, prose.Sentence(verb+" "+prose.List(c.values)+" in "+c.file), e), nil
}

func (c switchRepos) bySubscription(verb string) []string {
	options := lists.Map(c.values, func(id string) string { return "--" + verb + "=" + id })
	return []string{"subscription-manager repos " + plan.Shell(options...)}
}

func editRepos(h *txn.Host, ids []string, edit func(*txn.Repo)) {
	h.Repos = slices.Clone(h.Repos)
	for i := range h.Repos {
		if slices.Contains(ids, h.Repos[i].ID) {
			edit(&h.Repos[i])
		}
	}
}
