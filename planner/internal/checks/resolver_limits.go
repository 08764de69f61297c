package checks

import (
	"fmt"
	"iter"

	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
)

// transactions yields each step that called the package manager, with its cohort.
func transactions(run *replay.Run) iter.Seq2[*replay.Cohort, *replay.Step] {
	return func(yield func(*replay.Cohort, *replay.Step) bool) {
		for _, c := range run.Known() {
			for _, step := range c.Moment().Steps() {
				if step.Result != nil && !yield(c, step) {
					return
				}
			}
		}
	}
}

// notModelled reports what the resolver needed and did not have.
func notModelled(run *replay.Run) []plan.Finding {
	var findings []plan.Finding
	for _, c := range run.Known() {
		for _, step := range c.Moment().Steps() {
			if step.Failure != nil && step.Failure.Kind == replay.NotModelled {
				f := plan.NewFinding(plan.InputIncomplete, step.Task.Name, c.Names,
					fmt.Sprintf("Nothing is known from the step %q on: %s", step.Task.Name, prose.Sentence(step.Failure.Message)))
				f.Task, f.Source = step.Task.Name, step.Task.Source
				findings = append(findings, f)
			}
		}
	}
	for c, step := range transactions(run) {
		for _, gap := range step.Result.Gaps {
			findings = append(findings, plan.NewFinding(plan.InputIncomplete, gap.Subject, c.Names, gap.Message))
		}
	}
	return findings
}

// orderDependent reports the steps whose result turns on an order that the inputs do not give, such as that of yum's hash tables.
func orderDependent(run *replay.Run) []plan.Finding {
	var findings []plan.Finding
	for c, step := range transactions(run) {
		if step.Result.OrderDependent {
			f := plan.NewFinding(plan.OrderDependent, step.Task.Name, c.Names,
				fmt.Sprintf("The answer to %q depends on an order that the inputs do not give; one possible answer is shown.", step.Task.Name))
			f.Advice = "Name the packages that you want in the command, or try it on one host with --assumeno."
			findings = append(findings, f)
		}
	}
	return findings
}

// fileConflict reports each incoming package that shares files with a staying one.
func fileConflict(run *replay.Run) []plan.Finding {
	var findings []plan.Finding
	for c, step := range transactions(run) {
		if len(step.Applied()) == 0 {
			continue
		}
		var pairs [][2]string
		paths := map[[2]string][]string{}
		for _, conflict := range step.Result.FileConflicts {
			pair := [2]string{conflict.Incoming.Name(), conflict.Staying.Name()}
			if paths[pair] == nil {
				pairs = append(pairs, pair)
			}
			paths[pair] = append(paths[pair], conflict.Path)
		}
		for _, pair := range pairs {
			f := plan.NewFinding(plan.FileConflict, pair[0], c.Names,
				fmt.Sprintf("%s and the installed %s both own %s. Rpm refuses unless the contents are equal, which metadata does not show.",
					pair[0], pair[1], prose.List(sorted(paths[pair]))))
			f.Culprits = []string{pair[1]}
			f.Advice = fmt.Sprintf("Remove %s first, or try the step on one host with --setopt=tsflags=test.", pair[1])
			findings = append(findings, f)
		}
	}
	return findings
}
