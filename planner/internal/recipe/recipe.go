// Package recipe replays the user's own yum commands. One command on one host,
// as `updrift simulate` takes it, is a recipe of one step.
package recipe

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/replay"
)

// Recipe is a replay.Procedure of literal yum commands.
type Recipe struct {
	Steps []Step
	Pins  []replay.Pin
}

// Step is a yum command for some hosts.
type Step struct {
	Task  string
	Hosts []string
	Args  []string
}

// Hosts returns the hosts of all steps, each once.
func (r Recipe) Hosts() []string {
	var hosts []string
	seen := map[string]bool{}
	for _, step := range r.Steps {
		for _, host := range step.Hosts {
			if !seen[host] {
				seen[host] = true
				hosts = append(hosts, host)
			}
		}
	}
	return hosts
}

// Run takes each host through its steps. A failure stops only that host.
func (r Recipe) Run(hosts replay.Hosts) replay.Outcome {
	for _, step := range r.Steps {
		op := replay.Yum(step.Args...)
		for _, name := range step.Hosts {
			hosts[name].Covered = true
			hosts[name].Do(step.Task, op)
		}
	}
	return replay.Outcome{Pins: r.Pins}
}

// Amend returns the recipe with arguments added to a step, counted from 1.
func (r Recipe) Amend(step int, args []string) Recipe {
	r.Steps = slices.Clone(r.Steps)
	r.Steps[step-1].Args = slices.Concat(r.Steps[step-1].Args, args)
	return r
}
