package scenario

import (
	"context"
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/checks"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/lists"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/plan"
)

// Fragile reports pins that hold today, and that one newer build would break.
// No finding names that build, since it does not exist.
func (s Scenario) Fragile(ctx context.Context, today checks.Judgement) ([]plan.Finding, error) {
	pins := map[string]*goal.Set{}
	for _, c := range today.Known() {
		for _, host := range c.Names {
			if !c.Pins.Empty() {
				pins[host] = c.Pins
			}
		}
	}
	if len(pins) == 0 || today.Verdict == plan.Fails || today.Verdict == plan.Drift {
		return nil, nil
	}
	s, err := (&Tomorrow{Leap: nextInSeries}).Of(s, today.Run)
	if err != nil {
		return nil, err
	}
	later, err := s.Judge(ctx)
	if err != nil {
		return nil, err
	}
	var hosts, culprits []string
	var pin goal.Pin
	effect := "end off the pin"
	for _, f := range later.Findings {
		pinned := slices.DeleteFunc(slices.Clone(f.Hosts), func(host string) bool { return pins[host] == nil })
		if len(pinned) == 0 || f.Rule != plan.PackageDrift && f.Rule != plan.TransactionFails && f.Rule != plan.PlaybookAborts {
			continue
		}
		hosts, culprits = append(hosts, pinned...), append(culprits, f.Culprits...)
		if f.Rule != plan.PackageDrift {
			effect = "fail"
		} else if pin.Version == "" {
			pin, _ = pins[pinned[0]].For(f.Subject)
		}
	}
	if len(hosts) == 0 {
		return nil, nil
	}
	if pin.Version == "" {
		pin = pins[hosts[0]].All()[0]
	}
	f := plan.NewFinding(plan.PinFragile, pin.Packages[0], lists.Set(hosts),
		fmt.Sprintf("The pin %s holds today, but the run would %s once a newer build is published.", pin.Version, effect))
	f.Expected, f.Source, f.Culprits = pin.Version, pin.Source, lists.Set(culprits)
	f.Advice = "Run from a frozen snapshot of the repositories, or check them with `updrift verify --before`."
	if len(f.Culprits) > 0 {
		f.Message += " The cause would be " + prose.List(f.Culprits) + "."
	}
	return []plan.Finding{f}, nil
}
