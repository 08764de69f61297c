package cause

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// The kinds of cause for a drift.
const (
	AlreadyNewer Kind = "already-newer"
	NotMoved     Kind = "not-moved"
	PassedOver   Kind = "skipped"
	AskedFor     Kind = "asked"
	LaterEpoch   Kind = "later-epoch"
	Jumps        Kind = "dependant"
	AlsoProvides Kind = "also-provides"
	Tied         Kind = "tied"
	OpenBound    Kind = "open-bound"
	Obsoleter    Kind = "obsoleter"
	Settles      Kind = "settles-conflict"
	Recommended  Kind = "weak-dependency"
	Displaced    Kind = "displaced"
	InGroup      Kind = "group-member"
	Prioritised  Kind = "priority"
	Replaced     Kind = "replaced"
	TakenAlong   Kind = "taken-along"
	Erased       Kind = "erased"
	CleanedUp    Kind = "cleaned-up"
)

// driftKinds gives the kind of cause for each kind of turn.
var driftKinds = map[txn.DecisionKind]Kind{
	txn.Requested: AskedFor, txn.Dependant: Jumps, txn.Dependency: OpenBound, txn.Follower: Tied, txn.LockStep: Tied,
	txn.Obsoletes: Obsoleter, txn.Successor: Obsoleter, txn.Conflict: Settles,
	txn.Weak: Recommended, txn.Displaced: Displaced, txn.Member: InGroup,
	txn.Cascade: TakenAlong, txn.InstallOnlyLimit: TakenAlong, txn.Erased: Erased, txn.Unneeded: CleanedUp,
}

// Cause returns why a package drifts on a cohort, and whom to blame, if anybody.
func (d Drift) Cause(c *replay.Cohort) (cause Cause, who string) {
	cause = Cause{Manager: c.Moment().State.Manager.Dialect().Name, Expected: d.Pin.Version, Actual: d.Pin.Shown(d.NEVRA())}
	switch {
	case d.Step == nil && SkipOf(c, d.Name()).Step != nil:
		problem, _ := SkipOf(c, d.Name()).Problem()
		cause.Kind, cause.Need = PassedOver, problem.Message
	case d.Step == nil && d.Pin.Behind(d.NEVRA()):
		cause.Kind = AlreadyNewer
	case d.Step == nil:
		cause.Kind = NotMoved
	default:
		d.moved(&cause)
		if who = Culprit(d.Turn); who == "" {
			who = strconv.Quote(d.Turn.Argument)
		}
	}
	return cause, who
}

func (d Drift) moved(cause *Cause) {
	builds := d.Step.View().Builds(d.Name())
	onPin, _ := Best(OnPin(builds, d.Pin))
	outranked := func(p index.Package) bool { return d.Pin.Holds(p.NEVRA()) && Outranks(d.Package, p) }
	switch turn := d.Turn; {
	case outranked(onPin.Package) || slices.ContainsFunc(d.Step.Before.Installed.Named(d.Name()), outranked):
		cause.Kind, cause.Package, cause.Repo = LaterEpoch, d.Package, repoOf(d.Step, d.Package)
	case !onPin.Package.IsZero() && !Hidden(onPin) && priorityOf(d.Step, repoOf(d.Step, d.Package)) < priorityOf(d.Step, onPin.Repo) &&
		d.Package.EVR().Compare(onPin.Package.EVR()) < 0:
		cause.Kind, cause.Repo = Prioritised, repoOf(d.Step, d.Package)
	case turn.Kind == txn.Dependency && !turn.Evicted.IsZero() && turn.Need.Name != turn.Package.Name():
		cause.Kind = AlsoProvides
	case turn.Kind == txn.Dependency && turn.Need.Op == index.Equal:
		cause.Kind = Tied
	default:
		cause.Kind = driftKinds[turn.Kind]
	}
}

// repoOf returns the id of the repository from which a step takes a build, or would.
func repoOf(step *replay.Step, p index.Package) string {
	for _, r := range step.Before.Repos {
		if r.Content != nil && r.Content.Index() == p.Index() {
			return r.ID
		}
	}
	return ""
}

func priorityOf(step *replay.Step, id string) int {
	for _, r := range step.Repos() {
		if r.ID == id {
			return r.Priority
		}
	}
	return txn.DefaultPriority
}

func (c Cause) ends() string {
	return fmt.Sprintf("ends on %s, not the pinned %s.", c.Actual, c.Expected)
}

//exhaustive:ignore // Sentence looks in each table
var driftSentences = map[Kind]sentence{
	AlreadyNewer: func(c Cause, _ []string) string {
		return fmt.Sprintf("%s is installed already, and no step goes back to the pinned %s.", c.Actual, c.Expected)
	},
	NotMoved: func(c Cause, _ []string) string {
		return fmt.Sprintf("No step moves the installed %s to the pinned %s.", c.Actual, c.Expected)
	},
	PassedOver: func(c Cause, _ []string) string {
		text := fmt.Sprintf("%s cannot install the build, skips it and exits 0, so the run %s", c.subject(), c.ends())
		if c.Need != "" {
			text += " In its way: " + c.Need + "."
		}
		return text
	},
	AskedFor: func(c Cause, who []string) string {
		return fmt.Sprintf("%s is asked for %s, and so selects %s, not the pinned %s.", c.subject(), prose.List(who), c.Actual, c.Expected)
	},
	LaterEpoch: func(c Cause, _ []string) string {
		return fmt.Sprintf("%s in repository %s has a higher epoch, so it counts as newer than the pinned %s.", Exactly(c.Package), c.Repo, c.Expected)
	},
	Prioritised: func(c Cause, _ []string) string {
		return fmt.Sprintf("Repository %s has the better priority, so %s takes its older build and %s", c.Repo, c.Manager, c.ends())
	},
	Jumps: func(c Cause, who []string) string { return mustMove(who) + " and " + c.ends() },
	AlsoProvides: func(c Cause, who []string) string {
		return fmt.Sprintf("A newer build of %s also provides a name that the run requires, so %s takes that build and %s", prose.List(who), c.Manager, c.ends())
	},
	Tied: func(c Cause, who []string) string {
		return fmt.Sprintf("%s meets a requirement by way of %s, and so %s", c.subject(), prose.List(who), c.ends())
	},
	OpenBound: func(c Cause, who []string) string {
		return fmt.Sprintf("%s %s, so %s takes the newest build, %s, not the pinned %s.", prose.List(who),
			prose.Number(len(who), "sets no upper bound on what it requires", "set no upper bound on what they require"), c.Manager, c.Actual, c.Expected)
	},
	Obsoleter: func(c Cause, who []string) string {
		return fmt.Sprintf("A build of %s obsoletes a package of the run, so %s takes it and %s", prose.List(who), c.Manager, c.ends())
	},
	Settles: func(c Cause, who []string) string {
		return fmt.Sprintf("Yum settles a conflict by taking the newest %s, and %s", prose.List(who), c.ends())
	},
	Recommended: func(c Cause, who []string) string {
		return fmt.Sprintf("%s %s as a weak dependency, which no step names, so dnf takes the best build and %s",
			prose.List(who), prose.Number(len(who), "comes", "come"), c.ends())
	},
	Displaced: func(c Cause, who []string) string {
		return fmt.Sprintf("The installed %s cannot stay beside what the step asks for, so dnf takes the best build that fits and %s", prose.List(who), c.ends())
	},
	InGroup: func(c Cause, who []string) string {
		return fmt.Sprintf("%s lists the package with no version, so dnf takes the best build and %s", prose.List(who), c.ends())
	},
	Replaced: func(c Cause, _ []string) string {
		return fmt.Sprintf("%s, from repository %s, obsoletes what is pinned, so %s removes that.", Build(c.Other), c.Repo, c.Manager)
	},
	TakenAlong: func(c Cause, _ []string) string {
		return fmt.Sprintf("%s goes, and %s removes what requires it.", c.Other.Name(), c.Manager)
	},
	Erased: func(c Cause, _ []string) string {
		return fmt.Sprintf("Erasing is allowed, so dnf removes what cannot stay beside %s.", Build(c.Other))
	},
	CleanedUp: func(Cause, []string) string {
		return "dnf cleans up what was installed as a dependency and is no longer needed."
	},
}

// mustMove starts the sentence for dependants that jump to their newest build.
func mustMove(names []string) string {
	n := len(names)
	return fmt.Sprintf("%s %s installed and must move, but no step names %s, so yum takes the newest build",
		prose.List(names), prose.Number(n, "is", "are"), prose.Number(n, "it", "them"))
}
