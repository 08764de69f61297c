package fixes

import (
	"context"
	"path"
	"slices"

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
	verb, back := "disable", "enable"
	if c.enable {
		verb, back = back, verb
	}
	return c.written(c.kind(), hosts, prose.Sentence(verb+" "+prose.List(c.values)), c.commands(verb), c.commands(back))
}

// commands go through subscription-manager for the file that it owns, since it
// writes that file anew.
func (c switchRepos) commands(verb string) []string {
	if path.Base(c.file) != "redhat.repo" {
		return []string{prose.Shell(append([]string{"yum-config-manager", "--" + verb}, c.values...)...)}
	}
	words := []string{"subscription-manager", "repos"}
	for _, id := range c.values {
		words = append(words, "--"+verb+"="+id)
	}
	return []string{prose.Shell(words...)}
}

func editRepos(h *txn.Host, ids []string, edit func(*txn.Repo)) {
	h.Repos = slices.Clone(h.Repos)
	for i := range h.Repos {
		if slices.Contains(ids, h.Repos[i].ID) {
			edit(&h.Repos[i])
		}
	}
}
