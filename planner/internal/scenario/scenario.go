// Package scenario holds the inputs of a plan, so that they can be changed and
// judged again: by a fix, by tomorrow's repository, or by a way back.
package scenario

import (
	"context"
	"maps"

	"github.com/updrift/updrift/planner/internal/checks"
	"github.com/updrift/updrift/planner/internal/replay"
)

// Scenario is the inputs of a plan.
type Scenario struct {
	Procedure replay.Procedure
	Starts    replay.Starts
	Evidence  checks.Evidence
	// Single is set for one host with no inventory, which Ansible cannot reach.
	Single bool
}

// Judge replays the scenario and checks the result.
func (s Scenario) Judge(ctx context.Context) (checks.Judgement, error) {
	run, err := replay.Replay(ctx, s.Procedure, s.Starts)
	if err != nil {
		return checks.Judgement{}, err
	}
	j := checks.Judge(run, s.Evidence)
	return j, run.Err()
}

// Edit returns the scenario with some hosts in other states. Hosts that start
// alike are edited once. It stops at the first edit that returns nil.
func (s Scenario) Edit(hosts []string, edit func(*replay.State) *replay.State) (Scenario, bool) {
	s.Starts = maps.Clone(s.Starts)
	edited := map[*replay.State]*replay.State{}
	for _, host := range hosts {
		before := s.Starts[host]
		if before == nil {
			continue
		}
		if edited[before] == nil {
			if edited[before] = edit(before); edited[before] == nil {
				return s, false
			}
		}
		s.Starts[host] = edited[before]
	}
	return s, true
}
