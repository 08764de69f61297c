package checks

import (
	"fmt"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/yum"
	"github.com/updrift/updrift/planner/plan"
)

// transactionFails reports each package task that fails.
func transactionFails(run *replay.Run) []plan.Finding {
	var findings []plan.Finding
	for _, c := range run.Cohorts {
		step := c.FailedStep()
		if step == nil || step.Failure.Kind == replay.Aborted || excused(c) {
			continue
		}
		message := fmt.Sprintf("The step %q fails: %s.", step.Task, reason(step))
		if c.Late {
			message += " By then the masters are upgraded."
		}
		f := plan.NewFinding(plan.TransactionFails, step.Task, c.Names, message)
		f.Task, f.Late, f.Culprits = step.Task, c.Late, failureCulprits(step, run.Pins)
		if lost := unavailableAt(step, run.Pins); len(lost) > 0 {
			f.Cause = lost[0].sentence
		}
		if moved := jumps(step, run.Pins); len(moved) > 0 && f.Cause == "" {
			n := len(moved)
			f.Cause = fmt.Sprintf("%s %s installed and must move, but no step names %s, so yum takes the newest build, which it then cannot install.",
				prose.List(moved), prose.Number(n, "is", "are"), prose.Number(n, "it", "them"))
		}
		findings = append(findings, f)
	}
	return findings
}

// jumps names the installed packages that yum takes to their newest build on
// the way to a problem.
func jumps(step *replay.Step, pins []replay.Pin) []string {
	if step.Result == nil {
		return nil
	}
	var names []string
	for _, problem := range step.Result.Problems {
		if turn := cause.Turn(cause.Chain(step.Result, problem.Decision), pins); turn.Kind == yum.Dependant {
			names = append(names, turn.Package.Name())
		}
	}
	return sorted(names)
}

// reason says in a clause why a step fails.
func reason(step *replay.Step) string {
	if step.Failure.Kind != replay.YumFailed || len(step.Result.Problems) == 0 {
		return strings.TrimSuffix(step.Failure.Message, ".")
	}
	first := strings.TrimSuffix(step.Result.Problems[0].Message, ".")
	if more := len(step.Result.Problems) - 1; more > 0 {
		return fmt.Sprintf("%s (and %d more %s)", first, more, prose.Number(more, "problem", "problems"))
	}
	return first
}

// failureCulprits names, for each problem, the package at which yum went its
// own way, or else the one that has the problem.
func failureCulprits(step *replay.Step, pins []replay.Pin) []string {
	if step.Result == nil {
		return nil
	}
	var culprits []string
	for _, problem := range step.Result.Problems {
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
