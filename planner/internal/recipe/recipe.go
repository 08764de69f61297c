// Package recipe replays the user's own yum commands. One command on one host,
// as `updrift simulate` takes it, is a recipe of one step.
package recipe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/yum"
	"github.com/updrift/updrift/planner/plan"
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

// AddPin adds a user's pin on a name or glob.
func (r *Recipe) AddPin(packages, version string, source *plan.Source) error {
	pin, err := replay.NewPin(packages, version)
	if err != nil {
		return err
	}
	for _, other := range r.Pins {
		if other.Packages[0] == packages && other.Version != version {
			return fmt.Errorf("%s is pinned to both %s and %s; keep one", packages, other.Version, version)
		}
	}
	pin.Source = source
	r.Pins = append(r.Pins, pin)
	return nil
}

// NewStep returns the step of a command as it was typed. If the task has no
// name, the command's verb and first spec give it one.
func NewStep(task string, hosts, typed []string) (Step, error) {
	c, err := yum.Parse(typed)
	if err != nil {
		return Step{}, err
	}
	words := append([]string{"yum", string(c.Verb)}, c.Specs[:min(len(c.Specs), 1)]...)
	if len(c.Specs) > 1 {
		words = append(words, "...")
	}
	return Step{Task: cmp.Or(task, strings.Join(words, " ")), Hosts: hosts, Args: yum.Printable(typed)}, nil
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
