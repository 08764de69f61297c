package document

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// builds records the builds of each name that matters to the run, so that a
// later plan can be asked what its hosts saw of those that arrived and left.
func builds(groups []*group) map[string][]plan.Build {
	names := consulted(groups)
	sightings := make(map[string]map[index.NEVRA]*plan.Build, len(names))
	for name := range names {
		sightings[name] = map[index.NEVRA]*plan.Build{}
	}
	asked := map[string]bool{}
	for _, g := range groups {
		from := viewpoint(g)
		if asked[from] {
			continue
		}
		asked[from] = true
		sight := cause.SightOf(g.cohort)
		for name, seen := range sightings {
			for _, b := range slices.DeleteFunc(sight.Builds(name), cause.Unusable) {
				note(seen, b)
			}
		}
	}
	all := make(map[string][]plan.Build, len(names))
	for name, seen := range sightings {
		all[name] = make([]plan.Build, 0, len(seen))
		for _, n := range slices.SortedFunc(maps.Keys(seen), oldestFirst) {
			all[name] = append(all[name], *seen[n])
		}
	}
	return all
}

// viewpoint is the same for groups that see the same builds. That turns on a host's
// manager, architecture, settings and streams, and on its commands, not on its packages.
func viewpoint(g *group) string {
	start := g.cohort.Moment().Start()
	var key strings.Builder
	fmt.Fprintln(&key, start.Manager.Dialect().Name, start.Arch, g.Settings, start.Modules.States, start.Modules.PlatformID)
	for _, step := range g.cohort.Moment().Steps() {
		fmt.Fprintf(&key, "%q %v\n", step.Args(), step.Before.Config.Exclude)
	}
	return key.String()
}

func note(seen map[index.NEVRA]*plan.Build, sighting txn.Build) {
	n := sighting.Package.NEVRA()
	if seen[n] == nil {
		seen[n] = &plan.Build{Package: cause.Written(sighting.Package), Hidden: true}
	}
	b := seen[n]
	b.Hidden = b.Hidden && cause.Hidden(sighting)
	if at, known := slices.BinarySearch(b.Repos, sighting.Repo); !known {
		b.Repos = slices.Insert(b.Repos, at, sighting.Repo)
	}
}

func oldestFirst(a, b index.NEVRA) int {
	if order := a.Compare(b.EVR); order != 0 {
		return order
	}
	return strings.Compare(a.String(), b.String())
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
