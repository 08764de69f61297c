package fixes

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/lists"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

const removalCaveat = "Whatever runs from the removed packages is down from then on; only the effect on packages is proved."

// removeFirst removes, before the run, the older of duplicate builds, or else
// the leftovers. It names builds, so that no other of a name goes unseen.
func (d *diagnosis) removeFirst() []remedy {
	remove := func(r remedy, chosen func(*replay.State) []index.Package) remedy {
		r.actions = d.onEach(func(_ *replay.Cohort, start *replay.State) []change {
			return runOf([]string{"remove"}, lists.Map(chosen(start), exactSpec))
		})
		return r
	}
	var leftovers []string
	duplicated := false
	for _, s := range d.symptoms {
		leftovers, duplicated = append(leftovers, s.leftovers...), duplicated || s.duplicated
	}
	return []remedy{
		remove(remedy{approach: byRemovingDuplicates, title: "remove the older duplicate %s first"}, func(s *replay.State) []index.Package {
			if !duplicated {
				return nil
			}
			return lists.Filter(s.Installed.Packages(), func(p index.Package) bool { return isOlderDuplicate(s, p) })
		}),
		remove(remedy{approach: byRemovingFirst, title: "remove %s first", caveat: removalCaveat}, func(s *replay.State) []index.Package {
			return slices.Concat(lists.Map(lists.Set(leftovers), s.Installed.Named)...)
		}),
	}
}

func isOlderDuplicate(s *replay.State, p index.Package) bool {
	return slices.ContainsFunc(s.Installed.Named(p.Name()), func(q index.Package) bool {
		return q.Arch() == p.Arch() && q.EVR().Compare(p.EVR()) > 0 && !s.InstallOnly(q)
	})
}

func runOf(verb, args []string) []change {
	if len(args) == 0 {
		return nil
	}
	return []change{runFirst{slices.Concat(verb, args)}}
}

// alignFirst brings to their targets, before the run, the packages that it
// does not move: down if they are past them, and otherwise up. It also installs
// what a step would update if it were there.
func (d *diagnosis) alignFirst() []remedy {
	align := func(verb, title, caveat string, ahead bool) remedy {
		r := remedy{approach: byAligningFirst, title: title, caveat: caveat}
		r.actions = d.onEach(func(c *replay.Cohort, start *replay.State) []change {
			builds := d.alignment(c, ahead)
			var options []string
			for _, b := range builds {
				options, r.subjects = append(options, revealing(start, b)...), append(r.subjects, buildSpec(b.Package))
				if b.Hidden.Kind == txn.Excluded || b.Hidden.Kind == txn.Locked {
					r.approach, r.title = byOverriding, title+", overriding a hold"
				}
			}
			specs := lists.Map(builds, func(b txn.Build) string { return buildSpec(b.Package) })
			return runOf([]string{verb}, slices.Concat(lists.Set(specs), lists.Set(options)))
		})
		return r
	}
	absent := remedy{approach: byAligningFirst, title: "install %s first"}
	absent.actions = d.onEach(func(c *replay.Cohort, _ *replay.State) []change {
		i := slices.IndexFunc(d.symptoms, func(s *symptom) bool { return s.Cohort == c })
		if i < 0 {
			return nil
		}
		absent.subjects = append(absent.subjects, d.symptoms[i].absent...)
		return runOf([]string{"install"}, d.symptoms[i].absent)
	})
	return []remedy{
		align("downgrade", "downgrade to %s first", "A downgrade runs the older package's scriptlets, which metadata does not show.", true),
		align("install", "update to %s first", "", false),
		absent,
	}
}

// alignment returns the builds that take a cohort's unmoved packages to their targets.
func (d *diagnosis) alignment(c *replay.Cohort, ahead bool) []txn.Build {
	start := c.Moment().Start()
	var builds []txn.Build
	for _, t := range d.targets {
		for _, p := range start.Installed.Named(t.name) {
			if !t.offered() || !c.Installed().Has(p) || !ahead && c.Stopped() {
				continue
			}
			if order := p.EVR().Compare(t.want.Package.EVR()); order == 0 || order > 0 != ahead {
				continue
			}
			// An update drags the siblings along by itself, and a downgrade never does.
			builds = append(builds, lists.Filter(withSiblings(start, p, t.want.Package.EVR()), func(b txn.Build) bool {
				return ahead || b.Package.Name() == t.name
			})...)
		}
	}
	return builds
}

// withSiblings returns the builds at a version of p, and of the installed
// packages from its source, which mostly require it at their own version.
func withSiblings(s *replay.State, p index.Package, evr index.EVR) []txn.Build {
	var builds []txn.Build
	for _, sibling := range s.Installed.Packages() {
		if sibling != p && (p.SourceRPM() == "" || sibling.SourceRPM() != p.SourceRPM()) {
			continue
		}
		at := slices.DeleteFunc(slices.Clone(s.View().Builds(sibling.Name())), func(b txn.Build) bool { return b.Package.EVR() != evr })
		if b, ok := cause.Best(at); ok {
			builds = append(builds, b)
		}
	}
	return builds
}

// revealing returns the options that let one command see a build.
func revealing(s *replay.State, b txn.Build) []string { return s.Manager.Dialect().Reveal(s.Host, b) }
