package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// Tomorrow is the repositories once one newer build of each pinned family is
// published, in every one that has the family at its pin or past it. It keeps
// the builds that it has made up, for the next scenario.
type Tomorrow struct {
	Leap Leap
	// Unpinned are builds whose families get a newer build too.
	Unpinned []index.Package

	made map[string]publication
}

// publication holds the made-up builds that each repository gains.
type publication map[*index.Repository]*index.Repository

// Of returns a scenario on that day. The run, of the same scenario, gives the pins.
func (t *Tomorrow) Of(s Scenario, run *replay.Run) (Scenario, error) {
	hosts := map[*goal.Set][]string{}
	for _, c := range run.Known() {
		hosts[c.Pins] = append(hosts[c.Pins], c.Names...)
	}
	for pins, names := range hosts {
		published, err := t.publish(s, pins)
		if err != nil {
			return s, err
		}
		if len(published) > 0 {
			s, _ = s.Edit(names, published.reach) // which has no error
		}
	}
	return s, nil
}

func (t *Tomorrow) publish(s Scenario, pins *goal.Set) (publication, error) {
	all := slices.Clone(pins.All())
	for _, p := range t.Unpinned {
		if _, pinned := pins.For(p.Name()); !pinned {
			all = append(all, goal.Pin{Packages: []string{p.Name()}, Version: p.EVR().Version, Whole: true})
		}
	}
	var key strings.Builder
	for _, pin := range all {
		fmt.Fprintln(&key, pin.Packages, pin.Except, pin.Version, pin.Whole)
	}
	if made, ok := t.made[key.String()]; ok || len(all) == 0 {
		return made, nil
	}
	repos := map[*index.Repository]bool{}
	for _, state := range s.Starts {
		for _, r := range state.Repos {
			if r.Content != nil {
				repos[r.Content] = true
			}
		}
	}
	made, err := nextBuilds(maps.Keys(repos), goal.NewSet(all...), t.Leap)
	if t.made == nil {
		t.made = map[string]publication{}
	}
	t.made[key.String()] = made
	return made, err
}

func (p publication) reach(s *replay.State) (*replay.State, error) {
	h := s.Host
	h.Repos = slices.Clone(h.Repos)
	for _, r := range s.Repos {
		if p[r.Content] != nil {
			h.Repos = append(h.Repos, txn.Repo{Definition: r.Definition, Content: p[r.Content]})
		}
	}
	return s.With(h), nil
}
