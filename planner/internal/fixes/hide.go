package fixes

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// exclude hides the strays in yum.conf: today's alone, or later ones too.
func (d *diagnosis) exclude() []remedy {
	hide := func(words []string) []action {
		return d.onEach(func(c *replay.Cohort) []action {
			return []action{{kind: plan.FixExclude, values: words, file: c.Moment().Start().Manager.Dialect().Conf, section: mainSection}}
		})
	}
	caveat := []string{"The excluded builds stay hidden from every later yum run until the words are taken out."}
	return []remedy{
		{byExcluding, "exclude the newer builds in yum.conf", hide(excludeWords(d.aims, false)), caveat},
		{byExcludingForGood, "exclude the newer builds and all later ones in yum.conf", hide(excludeWords(d.aims, true)), caveat},
	}
}

// strayRepos returns the repositories that offer strays and none of the wanted builds.
func (d *diagnosis) strayRepos() []string {
	var ids []string
	for _, a := range d.aims {
		for _, stray := range a.strays {
			ids = append(ids, stray.Repo)
		}
	}
	return slices.DeleteFunc(sortedSet(ids), func(id string) bool {
		return slices.ContainsFunc(d.aims, func(a aim) bool { return a.want.Repo == id && !cause.Hidden(a.want) })
	})
}

// disable switches off the repositories that offer the strays.
func (d *diagnosis) disable() []remedy {
	ids := d.strayRepos()
	actions := d.onEach(func(c *replay.Cohort) []action { return d.switchRepos(c, plan.FixDisableRepo, ids) })
	ids = valuesOf(actions)
	return []remedy{{
		byDisabling, "disable " + prose.Number(len(ids), "repository ", "repositories ") + prose.List(ids), actions,
		[]string{"Nothing else can be installed from a disabled repository either."},
	}}
}

// switchRepos returns an action for each file that defines some of the
// repositories in the other state.
func (d *diagnosis) switchRepos(c *replay.Cohort, kind plan.FixKind, ids []string) []action {
	var actions []action
	for _, r := range c.Moment().Start().Repos {
		if !slices.Contains(ids, r.ID) || r.Enabled == (kind == plan.FixEnableRepo) || !defined(r) {
			continue
		}
		i := slices.IndexFunc(actions, func(a action) bool { return a.file == r.At.File })
		if i < 0 {
			i, actions = len(actions), append(actions, action{kind: kind, file: r.At.File})
		}
		actions[i].values = append(actions[i].values, r.ID)
	}
	return actions
}

// defined reports whether the host's own files define a repository. One that
// stands in for a host with no definitions cannot be switched there.
func defined(r txn.Repo) bool { return r.At.File != "" }
