// Package recipe replays the user's own commands. One command on one host, as
// `updrift simulate` takes it, is a recipe of one step.
package recipe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strconv"

	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/tasks"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// Recipe is a replay.Procedure of literal commands.
type Recipe struct {
	Steps []Step
	Pins  []goal.Pin
}

// Step is a command for some hosts.
type Step struct {
	Task  replay.Task
	Hosts []string
	Args  []string
}

// AddPin adds a user's pin on a name or glob.
func (r *Recipe) AddPin(packages, version string, source *plan.Source) error {
	pin, err := goal.NewPin(packages, version)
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

// AddStep adds the step of a command as it was typed. If the task has no name,
// the command gives it one.
func (r *Recipe) AddStep(m txn.Manager, name string, hosts, typed []string) error {
	c, err := Parse(m, typed)
	if err != nil {
		return err
	}
	task := replay.Task{ID: strconv.Itoa(len(r.Steps) + 1), Name: cmp.Or(name, string(m.Dialect().Name)+" "+c.Title())}
	r.Steps = append(r.Steps, Step{Task: task, Hosts: hosts, Args: c.Args()})
	return nil
}

// Parse reads a command that may begin with "yum" or "sudo yum".
func Parse(m txn.Manager, args []string) (txn.Command, error) {
	if len(args) > 0 && args[0] == "sudo" {
		args = args[1:]
	}
	if len(args) > 0 {
		switch path.Base(args[0]) {
		case "yum":
			args = args[1:]
		case "dnf":
			return nil, errors.New("dnf is not modelled: it resolves differently from yum 3")
		}
	}
	return m.Parse(args)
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
func (r Recipe) Run(ctx context.Context, hosts replay.Hosts) (replay.Account, error) {
	for _, step := range r.Steps {
		op := tasks.Command(step.Args...)
		for _, name := range step.Hosts {
			hosts[name].Covered = true
			hosts[name].Do(ctx, step.Task, op)
		}
	}
	return replay.Account{Stated: goal.NewSet(r.Pins...)}, nil
}
