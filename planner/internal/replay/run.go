package replay

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/plan"
)

// Starts holds each host's state before a run. A host of which nothing is
// known is absent.
type Starts map[string]*State

// Run is a procedure replayed to its end.
type Run struct {
	Outcome
	Cohorts []*Cohort
}

// Cohort is the hosts that a run treats alike. Host is the first of them.
type Cohort struct {
	*Host
	Names []string
}

// Replay runs a procedure. Its error is a fault of updrift's own: a step that
// would fail is part of the result.
func Replay(p Procedure, starts Starts) (*Run, error) {
	names := p.Hosts()
	hosts := make(Hosts, len(names))
	for _, name := range names {
		hosts[name] = NewHost(name, starts[name])
	}
	run := &Run{Outcome: p.Run(hosts)}

	type fate struct {
		at            *Moment
		status        plan.Status
		covered, late bool
	}
	alike := map[fate][]*Cohort{}
	for _, name := range names {
		h := hosts[name]
		if h.Failed() && h.at.Failure().Err != nil {
			return nil, fmt.Errorf("%s: %s: %w", name, h.at.step.Task, h.at.Failure().Err)
		}
		key := fate{h.at, h.Status(), h.Covered, h.Late}
		i := slices.IndexFunc(alike[key], func(c *Cohort) bool {
			return slices.Equal(c.Roles, h.Roles) && slices.Equal(c.Images, h.Images)
		})
		if i >= 0 {
			alike[key][i].Names = append(alike[key][i].Names, name)
			continue
		}
		cohort := &Cohort{Host: h, Names: []string{name}}
		alike[key] = append(alike[key], cohort)
		run.Cohorts = append(run.Cohorts, cohort)
	}
	return run, nil
}

// Known returns the cohorts that had a state to replay steps on.
func (r *Run) Known() []*Cohort {
	return slices.DeleteFunc(slices.Clone(r.Cohorts), func(c *Cohort) bool { return !c.Known() })
}
