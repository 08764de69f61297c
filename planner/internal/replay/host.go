package replay

import (
	"github.com/updrift/updrift/planner/internal/yum"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// Host is one host as a run changes it.
type Host struct {
	Name string

	// The procedure sets these. Covered says that the run is meant to bring the
	// host onto the pins, and Late that the host stops only after the masters
	// are upgraded.
	Covered bool
	Late    bool
	Roles   []string
	Images  []plan.Image

	at       *Moment
	cutShort bool
	forgone  bool
}

// NewHost returns a host in the given state. A nil state stands for a host of
// which nothing is known: every step passes over it.
func NewHost(name string, start *State) *Host {
	h := &Host{Name: name}
	if start != nil {
		h.at = start.root()
	}
	return h
}

// Known reports whether there is a state to replay steps on. Where there is
// none, Installed, Query and Moment must not be used.
func (h *Host) Known() bool { return h.at != nil }

// Moment returns the point that the host has reached. Hosts with the same
// start and the same steps are at the same Moment.
func (h *Host) Moment() *Moment { return h.at }

// Installed returns the packages that the host has now.
func (h *Host) Installed() *index.Set { return h.at.State.Installed }

// Query asks yum about the host as it is now.
func (h *Host) Query() *yum.View { return h.at.State.Query() }

// Do runs one task, and reports whether the host goes on.
func (h *Host) Do(task string, op Op) bool {
	if h.Known() && !h.Stopped() {
		h.at = h.at.follow(edge{task: task, op: op}, func() *Moment { return h.at.perform(task, op) })
	}
	return !h.Stopped()
}

// Abort stops the host at one of the procedure's own checks. Wanted are the
// specs, if any, that the check looked for and did not find. The procedure
// reports the finding itself.
func (h *Host) Abort(task, message string, wanted ...string) {
	switch {
	case h.Stopped():
	case !h.Known():
		h.cutShort = true
	default:
		h.at = h.at.follow(edge{task: task, abort: message}, func() *Moment {
			failure := &Failure{Kind: Aborted, Message: message, Wanted: wanted}
			return h.at.child(h.at.State, &Step{Task: task, Before: h.at.State, Failure: failure})
		})
	}
}

// Halt stops the host because a failure elsewhere ends the run.
func (h *Host) Halt() {
	if !h.Stopped() {
		h.cutShort = true
	}
}

// Forgo leaves a known host out of the run, so that nothing is predicted for it.
// The procedure reports why.
func (h *Host) Forgo() { h.cutShort, h.forgone = true, true }

// Failed reports whether a step or a check has failed on this host.
func (h *Host) Failed() bool { return h.Known() && h.at.Failure() != nil }

// FailedStep returns the step at which the host fails, or nil.
func (h *Host) FailedStep() *Step {
	if !h.Failed() {
		return nil
	}
	return h.at.step
}

// Stopped reports whether the host takes no further step.
func (h *Host) Stopped() bool { return h.cutShort || h.Failed() }

// Status says how far the run has got on the host.
func (h *Host) Status() plan.Status {
	switch {
	case !h.Known() || h.forgone:
		return plan.StatusNotPlanned
	case h.Failed():
		return plan.StatusFails
	case h.cutShort:
		return plan.StatusCutShort
	}
	return plan.StatusCompletes
}
