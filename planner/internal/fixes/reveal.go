package fixes

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo"
)

// withheld returns the needed builds that are hidden in some way.
func (d *diagnosis) withheld(kind txn.HidingKind) []txn.Build {
	var builds []txn.Build
	for _, t := range d.symptoms {
		for _, b := range t.withheld {
			if b.Hidden.Kind == kind && !slices.Contains(builds, b) {
				builds = append(builds, b)
			}
		}
	}
	return builds
}

func reposOf(builds []txn.Build) []string {
	var ids []string
	for _, b := range builds {
		ids = append(ids, b.Repo)
	}
	return sortedSet(ids)
}

// reveal lifts what hides the needed builds: a disabled repository, an exclude
// or a lock.
func (d *diagnosis) reveal() []remedy {
	ids := reposOf(d.withheld(txn.Disabled))
	enable := d.onEach(func(c *replay.Cohort) []change { return switches(c, true, ids) })
	unexclude, unlock := d.onEach(d.unexclude), d.onEach(d.unlock)
	return []remedy{
		{byRevealing, "enable " + prose.Number(len(ids), "repository ", "repositories ") + prose.List(ids), enable,
			[]string{"Everything else in an enabled repository becomes visible too."}},
		{byRevealing, "lift the exclude of " + prose.List(valuesOf(unexclude)), unexclude,
			[]string{"A later `yum update` can move what the exclude held back."}},
		{byRevealing, "lift the " + prose.Number(len(valuesOf(unlock)), "lock that is", "locks that are") + " off the pin", unlock,
			[]string{"A later `yum update` can move what the locks held back."}},
	}
}

func (d *diagnosis) unexclude(c *replay.Cohort) []change {
	var words []string
	for _, b := range d.withheld(txn.Excluded) {
		words = append(words, b.Hidden.Pattern.Text)
	}
	lift := func(section string, patterns []repo.Pattern) change {
		a := liftExcludes{place: place{section: section}}
		for _, p := range patterns {
			if slices.Contains(words, p.Text) {
				a.values, a.file = append(a.values, p.Text), p.At.File
			}
		}
		return a
	}
	start := c.Moment().Start()
	actions := []change{lift(mainSection, start.Config.Exclude)}
	for _, r := range start.Repos {
		if slices.Contains(reposOf(d.withheld(txn.Excluded)), r.ID) {
			actions = append(actions, lift(r.ID, r.Exclude))
		}
	}
	return actions
}
