package document

import (
	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

var (
	outcomes = map[txn.Outcome]plan.Outcome{
		txn.Changes: plan.OutcomeChanges, txn.Nothing: plan.OutcomeNothing, txn.Error: plan.OutcomeError,
	}
	actions = map[txn.Action]plan.Action{
		txn.Install: plan.Install, txn.Update: plan.Update, txn.Downgrade: plan.Downgrade,
		txn.Reinstall: plan.Reinstall, txn.Remove: plan.Remove, txn.Obsolete: plan.Remove,
	}
	reasons = map[txn.DecisionKind]plan.Reason{
		txn.Requested: plan.Requested, txn.Dependant: plan.Dependant, txn.Dependency: plan.Dependency,
		txn.Cascade: plan.Cascade, txn.Obsoletes: plan.Obsoletes, txn.Conflict: plan.Conflict,
		txn.Follower: plan.Follower, txn.Successor: plan.Obsoletes, txn.InstallOnlyLimit: plan.InstallOnlyLimit,
	}
)

func steps(c *replay.Cohort) []plan.Step {
	written := []plan.Step{}
	for _, step := range c.Moment().Steps() {
		s := plan.Step{Task: step.Task.Name, Command: append([]string{}, step.Args()...), Changes: []plan.Change{}}
		if r := step.Result; r != nil {
			s.Outcome, s.OrderDependent, s.Decisions = outcomes[r.Outcome], r.OrderDependent, decisions(r)
			if len(step.Applied()) > 0 {
				s.Changes = changes(r)
			} else if r.Outcome == txn.Changes {
				s.Downloads = changes(r)
			}
		}
		if step.Failure != nil {
			s.Outcome, s.Problems = plan.OutcomeError, problems(step)
		}
		written = append(written, s)
	}
	return written
}

// decisionID numbers a decision from 1. The resolver's -1 for none becomes 0.
func decisionID(index int) plan.DecisionID { return plan.DecisionID(index + 1) }

func decisions(r *txn.Result) []plan.Decision {
	var written []plan.Decision
	for _, d := range r.Decisions {
		written = append(written, plan.Decision{
			Reason: reasons[d.Kind], Package: cause.Written(d.Package), Old: cause.Written(d.Old),
			Requirer: cause.Written(d.Requirer), Need: d.Need.String(), Argument: d.Argument,
			Evicted: cause.Written(d.Evicted), Parent: decisionID(d.Parent),
		})
	}
	return written
}

func changes(r *txn.Result) []plan.Change {
	var written []plan.Change
	for i, c := range r.Moves() {
		change := plan.Change{
			Action: actions[c.Action], From: cause.Written(c.From),
			Dependency: c.Dependency, Unlisted: i >= len(r.Changes), Decision: decisionID(c.Decision),
		}
		if c.Action == txn.Obsolete {
			change.ReplacedBy = cause.Written(c.To)
		} else if !c.To.IsZero() {
			change.To, change.Repo, change.Size = cause.Written(c.To), c.Repo, c.To.Size()
		}
		written = append(written, change)
	}
	return written
}

func problems(step *replay.Step) []plan.Problem {
	var written []plan.Problem
	if step.Failure.Kind == replay.ManagerFailed {
		for _, p := range step.Result.Problems {
			written = append(written, plan.Problem{
				Message: p.Message, Package: cause.Written(p.Package), Need: p.Need.String(), Argument: p.Argument,
				Hidden: holds(cause.WithheldFrom(step, p)), Decision: decisionID(p.Decision),
				Rival: decisionID(cause.Rival(step.Result, p)),
			})
		}
		return written
	}
	p := plan.Problem{Message: step.Failure.Message, Hidden: holds(cause.Withheld(step))}
	if len(step.Failure.Wanted) > 0 {
		p.Argument = step.Failure.Wanted[0]
	}
	return []plan.Problem{p}
}

func holds(builds []txn.Build) []plan.Hold {
	var written []plan.Hold
	for _, b := range builds {
		written = append(written, cause.Hold(b))
	}
	return written
}
