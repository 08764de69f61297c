package fixes

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// removeFirst removes the leftovers before the run.
func (d *diagnosis) removeFirst() []remedy {
	var leftovers []string
	for _, t := range d.symptoms {
		leftovers = append(leftovers, t.leftovers...)
	}
	leftovers = sortedSet(leftovers)
	actions := d.onEach(func(c *replay.Cohort) []change {
		installed := slices.DeleteFunc(slices.Clone(leftovers), func(name string) bool {
			return len(c.Moment().Start().Installed.Named(name)) == 0
		})
		return runOf("remove", installed)
	})
	return []remedy{{
		byRemovingFirst, "remove " + prose.List(leftovers) + " first", actions,
		[]string{"Whatever runs from the removed packages is down from then on; only the effect on packages is proved."},
	}}
}

func runOf(verb string, args []string) []change {
	if len(args) == 0 {
		return nil
	}
	return []change{runFirst{append([]string{verb}, args...)}}
}

// alignFirst brings onto their pins, before the run, the packages that it
// does not move: down if they are past the pin, and otherwise up.
func (d *diagnosis) alignFirst() []remedy {
	align := func(verb string, ahead bool) []action {
		return d.onEach(func(c *replay.Cohort) []change { return runOf(verb, d.alignment(c, ahead)) })
	}
	return []remedy{
		{byAligningFirst, "downgrade what is past the pin first", align("downgrade", true),
			[]string{"A downgrade runs the older package's scriptlets, which metadata does not show."}},
		{byAligningFirst, "bring what no step moves onto the pin first", align("install", false), nil},
	}
}

// alignment returns the arguments that take a cohort's unmoved packages to
// their targets, with the options that let yum see those builds.
func (d *diagnosis) alignment(c *replay.Cohort, ahead bool) []string {
	start := c.Moment().Start()
	var specs, options []string
	for _, a := range d.targets {
		for _, p := range start.Installed.Named(a.name) {
			if a.want.Package.IsZero() || !c.Installed().Has(p) || !ahead && c.Stopped() {
				continue
			}
			if order := p.EVR().Compare(a.want.Package.EVR()); order == 0 || order > 0 != ahead {
				continue
			}
			// An update drags the siblings along by itself, and a downgrade never does.
			for _, b := range withSiblings(start, p, a.want.Package.EVR()) {
				if !ahead && b.Package.Name() != a.name {
					continue
				}
				specs = append(specs, buildSpec(b.Package))
				options = append(options, revealing(start, b)...)
			}
		}
	}
	return slices.Concat(sortedSet(specs), sortedSet(options))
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
