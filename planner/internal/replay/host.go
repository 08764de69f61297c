package replay

import (
	"context"

	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// Host is one host as a run changes it. The procedure sets its exported fields.
type Host struct {
	Name string
	// Pins are the host's own. Hosts with the same pins must share the pointer.
	// If it is left nil, they are the account's. The versions that its steps name are added.
	Pins *goal.Set
	// Covered says that the run is meant to bring the host onto the pins.
	Covered bool
	// PastNoReturn says, in a sentence, what the run has done for good by the
	// time that it stops on this host. It is empty if there is no such thing.
	PastNoReturn string
	// Detail may be nil.
	Detail Detail

	at       *Moment
	failed   *Step
	cutShort bool
	forgone  bool
}

// Detail is what only one kind of procedure knows about a host.
type Detail interface {
	// Key is the same for details that write the same.
	Key() string
	Write(g *plan.Group)
}

// NewHost returns a host in the given state. A nil state stands for a host of
// which nothing is known: every step passes over it.
func NewHost(name string, start *State) *Host {
	h := &Host{Name: name}
	if start != nil {
		h.at = start.root
	}
	return h
}

// Known reports whether there is a state to replay steps on. Where there is
// none, Installed, View and Moment must not be used.
func (h *Host) Known() bool { return h.at != nil }

// Moment returns the point that the host has reached. Hosts with the same
// start and the same steps are at the same Moment.
func (h *Host) Moment() *Moment { return h.at }

// Installed returns the packages that the host has now.
func (h *Host) Installed() *index.Set { return h.at.State.Installed }

// View asks the package manager about the host as it is now.
func (h *Host) View() txn.View { return h.at.State.View() }

// Try runs one task. The host goes on after a failure, unless the procedure
// calls Stop. After a task that could not be replayed it takes no further step,
// since its state is no longer known.
func (h *Host) Try(ctx context.Context, task Task, op Op) Reply {
	if !h.Known() || h.Stopped() {
		return Reply{}
	}
	before := h.at
	h.at = before.follow(ctx, task, op)
	if h.at == before {
		return Reply{}
	}
	r := Reply{Changed: h.at.State != before.State, Step: h.at.step}
	if r.Step != nil && r.Step.Failure != nil {
		h.cutShort = r.Step.Failure.Kind == NotModelled || r.Step.Failure.Kind == Fault
		r.Failed = !h.cutShort
	}
	return r
}

// Stop ends the run on the host, for the failure of a task that it has tried.
func (h *Host) Stop(r Reply) {
	if r.Failed && !h.Stopped() {
		h.failed = r.Step
	}
}

// Do runs a task whose failure stops the host, and reports whether the host goes on.
func (h *Host) Do(ctx context.Context, task Task, op Op) bool {
	h.Stop(h.Try(ctx, task, op))
	return !h.Stopped()
}

// Abort stops the host at one of the procedure's own checks. Wanted are the
// specs, if any, that the check looked for and did not find. The procedure
// reports the finding itself.
func (h *Host) Abort(task Task, message string, wanted ...string) {
	switch {
	case h.Stopped():
	case !h.Known():
		h.cutShort = true
	default:
		h.at = h.at.follow(context.Background(), task, abort{Kind: Aborted, Message: message, Wanted: wanted})
		h.failed = h.at.step
	}
}

// abort is the Op of a check that fails.
type abort Failure

func (a abort) Key() string { return "abort " + a.Message }

func (a abort) Apply(_ context.Context, s *State) (*State, *Step) { return s.Fail(Failure(a)) }

// Halt stops the host because a failure elsewhere ends the run.
func (h *Host) Halt() {
	if !h.Stopped() {
		h.cutShort = true
	}
}

// Forgo leaves a known host out of the run, so that nothing is predicted for it.
// The procedure reports why.
func (h *Host) Forgo() { h.cutShort, h.forgone = true, true }

// Failed reports whether a step or a check has stopped this host.
func (h *Host) Failed() bool { return h.failed != nil }

// FailedStep returns the step that has stopped the host, or nil.
func (h *Host) FailedStep() *Step { return h.failed }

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
