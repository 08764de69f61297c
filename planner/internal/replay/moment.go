package replay

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/yum"
)

// Moment is a host's state together with the steps that led to it.
type Moment struct {
	State *State

	start    *State
	previous *Moment
	step     *Step

	next map[edge]*Moment
}

// edge leads from one moment to the next.
type edge struct {
	task  string
	op    Op
	abort string
}

// Step is a task that called yum or that failed.
type Step struct {
	Task string
	// Args is yum's command line, and Result its answer. Both are absent if
	// the task failed without calling yum.
	Args    []string
	Command yum.Command
	Result  *yum.Result
	// Before is the state that the task met.
	Before  *State
	Failure *Failure

	view *yum.View
}

// View returns what yum sees at the step, with the command's own options.
func (s *Step) View() *yum.View {
	switch {
	case !slices.ContainsFunc(s.Args, selectsPackages):
		return s.Before.Query()
	case s.view == nil:
		s.view = s.Command.Query(s.Before.Host)
	}
	return s.view
}

func selectsPackages(arg string) bool {
	return strings.HasPrefix(arg, "-") && arg != "-y" && arg != "--downloadonly"
}

// Asks returns the specs that the step wants installed.
func (s *Step) Asks() []string {
	if s.Command.Verb == yum.VerbRemove {
		return nil
	}
	return s.Command.Specs
}

// Applied returns the changes that the step made to the host.
func (s *Step) Applied() []yum.Change {
	if s.Result == nil || s.Result.Outcome != yum.Changes || s.Command.DownloadOnly() && !s.Before.options.ApplyDownloads {
		return nil
	}
	return s.Result.Moves()
}

// FailureKind says what failed.
type FailureKind uint8

// The kinds of failure.
const (
	YumFailed   FailureKind = iota // yum exits with an error; see Result.Problems
	TaskFailed                     // Ansible fails the task, whatever yum did
	Aborted                        // one of the procedure's own checks
	NotReplayed                    // updrift's own fault; see Err
)

// Failure is why a host stops.
type Failure struct {
	Kind    FailureKind
	Message string
	// Wanted are the specs that nothing visible matches.
	Wanted []string
	Err    error
}

// Start returns the state before the first step.
func (m *Moment) Start() *State { return m.start }

// Steps returns the steps so far, in order.
func (m *Moment) Steps() []*Step {
	var steps []*Step
	for ; m != nil; m = m.previous {
		if m.step != nil {
			steps = append(steps, m.step)
		}
	}
	slices.Reverse(steps)
	return steps
}

// Failure returns why the last step failed, or nil.
func (m *Moment) Failure() *Failure {
	if m.step == nil {
		return nil
	}
	return m.step.Failure
}

// follow returns the moment at the end of an edge, computing it only once.
func (m *Moment) follow(e edge, compute func() *Moment) *Moment {
	next, ok := m.next[e]
	if !ok {
		if m.next == nil {
			m.next = map[edge]*Moment{}
		}
		next = compute()
		m.next[e] = next
	}
	return next
}

// child returns m itself where nothing happened, so that hosts which differ
// only in tasks with nothing to do stay together.
func (m *Moment) child(state *State, step *Step) *Moment {
	if state == m.State && step == nil {
		return m
	}
	return &Moment{State: state, start: m.start, previous: m, step: step}
}

func (m *Moment) perform(task string, op Op) *Moment {
	s := m.State
	switch op.kind {
	case opExclude:
		return m.child(s.editExcludes(nil, op.args()), nil)
	case opUnexclude:
		return m.child(s.editExcludes(op.args(), nil), nil)
	case opYum, opStrictYum:
		return m.child(s.run(task, op.args(), op.kind == opStrictYum))
	default:
		after, step := s.module(task, op)
		if err := s.Query().Err(); err != nil {
			step = &Step{Task: task, Before: s, Failure: &Failure{Kind: NotReplayed, Message: err.Error(), Err: err}}
		}
		return m.child(after, step)
	}
}
