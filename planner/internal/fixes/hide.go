package fixes

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
)

// exclude hides the strays in yum.conf: today's alone, or later ones too.
func (d *diagnosis) exclude() []remedy {
	hide := func(words []string) []action {
		return d.onEach(func(c *replay.Cohort) []change {
			return []change{addExcludes{words, place{dialectOf(c).Conf, mainSection}}}
		})
	}
	caveat := []string{"The excluded builds stay hidden from every later yum run until the words are taken out."}
	return []remedy{
		{byExcluding, "exclude the newer builds in yum.conf", hide(excludeWords(d.targets, false)), caveat},
		{byExcludingForGood, "exclude the newer builds and all later ones in yum.conf", hide(excludeWords(d.targets, true)), caveat},
	}
}

// strayRepos returns the repositories that offer strays and none of the wanted builds.
func (d *diagnosis) strayRepos() []string {
	var ids []string
	for _, a := range d.targets {
		for _, stray := range a.strays {
			ids = append(ids, stray.Repo)
		}
	}
	return slices.DeleteFunc(sortedSet(ids), func(id string) bool {
		return slices.ContainsFunc(d.targets, func(a target) bool { return a.want.Repo == id && !cause.Hidden(a.want) })
	})
}

// disable switches off the repositories that offer the strays.
func (d *diagnosis) disable() []remedy {
	ids := d.strayRepos()
	actions := d.onEach(func(c *replay.Cohort) []change { return switches(c, false, ids) })
	ids = valuesOf(actions)
	return []remedy{{
		byDisabling, "disable " + prose.Number(len(ids), "repository ", "repositories ") + prose.List(ids), actions,
		[]string{"Nothing else can be installed from a disabled repository either."},
	}}
}

// switches returns a change for each file that defines some of the
// repositories in the other state.
func switches(c *replay.Cohort, enable bool, ids []string) []change {
	var changes []change
	for _, r := range c.Moment().Start().Repos {
		if !slices.Contains(ids, r.ID) || r.Enabled == enable || !defined(r) {
			continue
		}
		if i := slices.IndexFunc(changes, func(c change) bool { return c.(switchRepos).file == r.At.File }); i >= 0 {
			changes[i] = switchRepos{append(changes[i].Values(), r.ID), r.At.File, enable}
		} else {
			changes = append(changes, switchRepos{values{r.ID}, r.At.File, enable})
		}
	}
	return changes
}

// defined reports whether the host's own files define a repository. One that
// stands in for a host with no definitions cannot be switched there.
func defined(r txn.Repo) bool { return r.At.File != "" }
