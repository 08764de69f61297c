package checks

import (
	"fmt"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// transactionFails reports each package task that fails.
func transactionFails(run *replay.Run) []plan.Finding {
	var findings []plan.Finding
	for _, c := range run.Cohorts {
		step := c.FailedStep()
		if step == nil || step.Failure.Kind == replay.Aborted || excused(c) {
			continue
		}
		message := fmt.Sprintf("The step %q fails: %s.", step.Task.Name, reason(step))
		if c.PastNoReturn != "" {
			message += " " + c.PastNoReturn
		}
		f := plan.NewFinding(plan.TransactionFails, step.Task.Name, c.Names, message)
		f.Task, f.Late, f.Culprits = step.Task.Name, c.PastNoReturn != "", failureCulprits(step, c.Pins)
		f.Cause = failureCause(step, c.Pins)
		findings = append(findings, f)
	}
	return findings
}

// failureCause says what lies behind yum's own reason, where that is known.
func failureCause(step *replay.Step, pins *goal.Set) string {
	if lost := unavailableAt(step, pins); len(lost) > 0 {
		return lost[0].sentence
	}
	if moved := jumps(step, pins); len(moved) > 0 {
		return mustMove(moved) + ", which it then cannot install."
	}
	if step.Failure.Kind != replay.ManagerFailed || len(step.Result.Problems) == 0 {
		return ""
	}
	p := step.Result.Problems[0]
	if hidden := cause.WithheldFrom(step, p); len(hidden) > 0 {
		return fmt.Sprintf("%s requires %s, but %s", p.Package.Name(), p.Need, cause.Hold(hidden[0]).Sentence())
	}
	if taken, culprit := rivalOf(step.Result, p, pins); culprit != "" {
		return fmt.Sprintf("Yum takes %s %s because of %s, and does not go back when %s %s requires %s.",
			taken.Name(), taken.EVR().Version, culprit, p.Package.Name(), p.Package.EVR().Version, p.Need)
	}
	return ""
}

// rivalOf returns the build that yum took in place of the one that a problem
// needs, and the package that made it. The culprit is "" if there is none.
func rivalOf(r *txn.Result, p txn.Problem, pins *goal.Set) (taken index.Package, culprit string) {
	chain := cause.Chain(r, cause.Rival(r, p))
	if len(chain) == 0 {
		return index.Package{}, ""
	}
	return chain[len(chain)-1].Package, cause.Culprit(cause.Turn(chain, pins))
}

// jumps names the installed packages that yum takes to their newest build on
// the way to a problem.
func jumps(step *replay.Step, pins *goal.Set) []string {
	if step.Result == nil {
		return nil
	}
	var names []string
	for _, problem := range step.Result.Problems {
		if turn := cause.Turn(cause.Chain(step.Result, problem.Decision), pins); turn.Kind == txn.Dependant {
			names = append(names, turn.Package.Name())
		}
	}
	return sorted(names)
}

// reason says in a clause why a step fails.
func reason(step *replay.Step) string {
	if step.Failure.Kind != replay.ManagerFailed || len(step.Result.Problems) == 0 {
		return strings.TrimSuffix(step.Failure.Message, ".")
	}
	first := strings.TrimSuffix(step.Result.Problems[0].Message, ".")
	if more := len(step.Result.Problems) - 1; more > 0 {
		return first + " (and " + prose.Count(more, "more problem") + ")"
	}
	return first
}

// failureCulprits names, for each problem, the package at which yum went its
// own way, or else the one that has the problem; and any rival build's part.
func failureCulprits(step *replay.Step, pins *goal.Set) []string {
	if step.Result == nil {
		return nil
	}
	var culprits []string
	for _, problem := range step.Result.Problems {
		if taken, culprit := rivalOf(step.Result, problem, pins); culprit != "" {
			culprits = append(culprits, culprit, taken.Name())
		}
		chain := cause.Chain(step.Result, problem.Decision)
		switch culprit := cause.Culprit(cause.Turn(chain, pins)); {
		case culprit != "":
			culprits = append(culprits, culprit)
		case !problem.Other.IsZero():
			culprits = append(culprits, problem.Other.Name())
		case !problem.Package.IsZero():
			culprits = append(culprits, problem.Package.Name())
		}
	}
	return culprits
}
