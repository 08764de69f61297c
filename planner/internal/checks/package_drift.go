package checks

import (
	"fmt"
	"strconv"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// packageDrift reports each pinned package that ends on another version.
func packageDrift(run *replay.Run) []plan.Finding {
	var findings []plan.Finding
	var kinds []driftKind
	culprits := map[driftKind][]string{}
	for _, c := range run.Cohorts {
		for _, d := range cause.Drifts(c) {
			if excusedDrift(c, d) {
				continue
			}
			f := plan.NewFinding(plan.PackageDrift, d.Name(), c.Names, "")
			f.Expected, f.Actual, f.Source = d.Pin.Version, d.Pin.Shown(d.NEVRA()), d.Pin.Source
			f.Message = fmt.Sprintf("%s ends on %s, not on the pinned %s.", f.Subject, f.Actual, f.Expected)
			kind := kindOf(d, f)
			if culprit := cause.Culprit(d.Turn); d.Step != nil && culprit != "" {
				f.Culprits = []string{culprit}
				culprits[kind] = append(culprits[kind], culprit)
			} else if d.Step != nil {
				culprits[kind] = append(culprits[kind], strconv.Quote(d.Turn.Argument))
			}
			findings, kinds = append(findings, f), append(kinds, kind)
		}
	}
	for kind, names := range culprits {
		culprits[kind] = sorted(names)
	}
	for i, kind := range kinds {
		findings[i].Cause = kind.sentence(culprits[kind])
	}
	return findings
}

// driftKind is what the drifts with one cause have in common.
type driftKind struct {
	moved, ahead     bool
	turn             txn.DecisionKind
	exact            bool // the turn is a requirement that names a version
	stands           bool // it is met by a package of another name
	expected, actual string
}

func kindOf(d cause.Drift, f plan.Finding) driftKind {
	return driftKind{
		moved: d.Step != nil, ahead: d.Pin.Behind(d.NEVRA()),
		turn: d.Turn.Kind, exact: d.Turn.Kind == txn.Dependency && d.Turn.Need.Op == index.Equal,
		stands:   d.Turn.Kind == txn.Dependency && !d.Turn.Evicted.IsZero() && d.Turn.Need.Name != d.Turn.Package.Name(),
		expected: f.Expected, actual: f.Actual,
	}
}

// sentence blames the culprits or, where there are none, the arguments.
func (k driftKind) sentence(culprits []string) string {
	who, n := prose.List(culprits), len(culprits)
	switch {
	case !k.moved && k.ahead:
		return fmt.Sprintf("%s is installed already, and yum's install and update never go back to the pinned %s.", k.actual, k.expected)
	case !k.moved:
		return fmt.Sprintf("No step moves the installed %s to the pinned %s.", k.actual, k.expected)
	case k.turn == txn.Dependant:
		return fmt.Sprintf("%s and ends on %s, not the pinned %s.", mustMove(culprits), k.actual, k.expected)
	case k.turn == txn.Dependency && k.stands:
		return fmt.Sprintf("A newer build of %s also provides a name that the run requires, so yum takes that build and ends on %s, not the pinned %s.",
			who, k.actual, k.expected)
	case k.turn == txn.Dependency && k.exact || k.turn == txn.Follower:
		return fmt.Sprintf("Yum meets a requirement by way of %s, and so ends on %s, not the pinned %s.", who, k.actual, k.expected)
	case k.turn == txn.Dependency:
		return fmt.Sprintf("%s %s no upper bound on what %s, so yum takes the newest build, %s, not the pinned %s.",
			who, prose.Number(n, "sets", "set"), prose.Number(n, "it requires", "they require"), k.actual, k.expected)
	case k.turn == txn.Obsoletes || k.turn == txn.Successor:
		return fmt.Sprintf("A build of %s obsoletes a package of the run, so yum takes it and ends on %s, not the pinned %s.", who, k.actual, k.expected)
	case k.turn == txn.Conflict:
		return fmt.Sprintf("Yum settles a conflict by taking the newest %s, and ends on %s, not the pinned %s.", who, k.actual, k.expected)
	}
	return fmt.Sprintf("Yum is asked for %s, and so selects %s, not the pinned %s.", who, k.actual, k.expected)
}

// mustMove starts the sentence for dependants that jump to their newest build.
func mustMove(names []string) string {
	n := len(names)
	return fmt.Sprintf("%s %s installed and must move, but no step names %s, so yum takes the newest build",
		prose.List(names), prose.Number(n, "is", "are"), prose.Number(n, "it", "them"))
}
