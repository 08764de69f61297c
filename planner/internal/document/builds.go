package document

import (
	"cmp"
	"slices"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// builds records the builds of each name that matters to the run, so that a
// later plan can be asked which arrived and which left.
func builds(groups []*group) map[string][]plan.Build {
	names := consulted(groups)
	all := make(map[string][]plan.Build, len(names))
	for name := range names {
		all[name] = []plan.Build{}
	}
	// What is visible turns on a host's settings and steps, not on its packages.
	type viewpoint struct {
		settings, steps string
	}
	asked := map[viewpoint]bool{}
	for _, g := range groups {
		from := viewpoint{settings: g.Settings}
		for _, step := range g.Steps {
			from.steps += step.Task + "\x00"
		}
		if asked[from] {
			continue
		}
		asked[from] = true
		sight := cause.SightOf(g.cohort)
		for name := range names {
			seen := slices.DeleteFunc(sight.Builds(name), cause.Unusable)
			list := slices.Grow(all[name], max(0, len(seen)-len(all[name])))
			for _, b := range seen {
				list = note(list, cause.Written(b.Package), b.Repo, cause.Hidden(b))
			}
			all[name] = list
		}
	}
	return all
}

// note adds a sighting to a sorted list of builds.
func note(list []plan.Build, pkg plan.Package, repoID string, hidden bool) []plan.Build {
	i, found := slices.BinarySearchFunc(list, pkg, func(b plan.Build, p plan.Package) int { return cmp.Compare(b.Package, p) })
	if !found {
		list = slices.Insert(list, i, plan.Build{Package: pkg, Hidden: true})
	}
	b := &list[i]
	b.Hidden = b.Hidden && hidden
	if at, known := slices.BinarySearch(b.Repos, repoID); !known {
		b.Repos = slices.Insert(b.Repos, at, repoID)
	}
	return list
}

// consulted returns the names that the resolver looked at or a step asked
// for, and every pinned name, which a run that stops early never reaches.
func consulted(groups []*group) map[string]bool {
	names := map[string]bool{}
	type scan struct {
		index *index.Index
		pins  *goal.Set
	}
	scanned := map[scan]bool{}
	for _, g := range groups {
		for _, row := range g.Pinned {
			names[row.Name] = true
		}
		for _, step := range g.cohort.Moment().Steps() {
			if step.Result != nil {
				for _, name := range step.Result.Consulted {
					names[name] = true
				}
			}
			if step.Failure != nil {
				for _, spec := range step.Failure.Wanted {
					names[step.Before.Spec(spec).Name] = true
				}
			}
		}
		pins := g.cohort.Pins
		for _, r := range g.cohort.Moment().State.Repos {
			if pins.Empty() || r.Content == nil || scanned[scan{r.Content.Index(), pins}] {
				continue
			}
			scanned[scan{r.Content.Index(), pins}] = true
			for name := range r.Content.Index().Names() {
				if _, pinned := pins.For(name); pinned {
					names[name] = true
				}
			}
		}
	}
	return names
}
