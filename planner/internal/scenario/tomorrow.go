package scenario

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/updrift/updrift/planner/internal/checks"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// Fragile reports pins that hold today, and that one newer build would break.
// No finding names that build, since it does not exist.
func (s Scenario) Fragile(ctx context.Context, today checks.Judgement) ([]plan.Finding, error) {
	if today.Stated.Empty() || today.Verdict == plan.Fails || today.Verdict == plan.Drift {
		return nil, nil
	}
	later, err := s.Tomorrow(today.Stated).Judge(ctx)
	if err != nil {
		return nil, err
	}
	var hosts, culprits []string
	var pin goal.Pin
	effect := "end off the pin"
	for _, f := range later.Findings {
		if f.Rule != plan.PackageDrift && f.Rule != plan.TransactionFails && f.Rule != plan.PlaybookAborts {
			continue
		}
		hosts, culprits = append(hosts, f.Hosts...), append(culprits, f.Culprits...)
		if f.Rule != plan.PackageDrift {
			effect = "fail"
		} else if pin.Version == "" {
			pin, _ = today.Stated.For(f.Subject)
		}
	}
	if len(hosts) == 0 {
		return nil, nil
	}
	if pin.Version == "" {
		pin = today.Stated.All()[0]
	}
	f := plan.NewFinding(plan.PinFragile, pin.Packages[0], sortedSet(hosts),
		fmt.Sprintf("The pin %s holds today, but the run would %s once a newer build is published.", pin.Version, effect))
	f.Expected, f.Source, f.Culprits = pin.Version, pin.Source, sortedSet(culprits)
	f.Advice = "Run from a frozen snapshot of the repositories, or check them with `updrift verify --before`."
	if len(f.Culprits) > 0 {
		f.Message += " The cause would be " + prose.List(f.Culprits) + "."
	}
	return []plan.Finding{f}, nil
}

// Tomorrow returns the scenario with one newer build of each pinned family, in
// every repository that has the family at its pin or past it.
func (s Scenario) Tomorrow(pins *goal.Set) Scenario {
	indexes := map[*index.Index]bool{}
	for _, state := range s.Starts {
		for _, r := range state.Repos {
			if r.Content != nil {
				indexes[r.Content.Index()] = true
			}
		}
	}
	published := nextBuilds(maps.Keys(indexes), pins)

	starts, later := replay.Starts{}, map[*replay.State]*replay.State{}
	for host, state := range s.Starts {
		if later[state] == nil {
			h := state.Host
			h.Repos = slices.Clone(h.Repos)
			for _, r := range state.Repos {
				if r.Content != nil && published[r.Content.Index()] != nil {
					h.Repos = append(h.Repos, txn.Repo{Definition: r.Definition, Content: published[r.Content.Index()]})
				}
			}
			later[state] = state.With(h)
		}
		starts[host] = later[state]
	}
	s.Starts = starts
	return s
}

func sortedSet(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }
