package checks

import (
	"fmt"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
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
		message := fmt.Sprintf("The step %q fails: %s.", step.Task.Name, reason(step))
		if c.PastNoReturn != "" {
			message += " " + c.PastNoReturn
		}
		f := plan.NewFinding(plan.TransactionFails, step.Task.Name, c.Names, message)
		f.Task, f.Late, f.Culprits = step.Task.Name, c.PastNoReturn != "", failureCulprits(step, c.Pins)
		why, who := cause.OfFailure(step, c.Pins)
		f.Source, f.Ground, f.Cause = step.Task.Source, why.Ground(), why.Sentence(who...)
		if lost := unavailableAt(step, c.Pins); len(lost) > 0 {
			f.Cause = lost[0].sentence
		}
		findings = append(findings, f)
	}
	return findings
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
		if taken, culprit := cause.RivalOf(step.Result, problem, pins); culprit != "" {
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
