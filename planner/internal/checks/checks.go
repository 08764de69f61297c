// Package checks judges a replayed run, whatever procedure made it. Each check
// is one file that reads the end state and returns findings. The checks that
// are particular to OpenShift come with its procedure.
package checks

import (
	"cmp"
	"slices"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// Evidence says where the inputs of a run fall short.
type Evidence struct {
	// Findings are known before any step is replayed.
	Findings []plan.Finding
	// Unmodelled holds the hosts that have a capture and cannot be planned. Findings says why.
	Unmodelled map[string]bool
	// Absent says, by id, why a repository is not at hand.
	Absent map[string]string
	// Inferred holds the installed packages whose relations come from another
	// build, and Opaque those of which nothing is known.
	Inferred map[index.Package]index.NEVRA
	Opaque   map[index.Package]bool
}

// Judgement is a run with its findings, worst first.
type Judgement struct {
	*replay.Run
	Findings []plan.Finding
	Verdict  plan.Verdict
	// Excused are the errors left out of Findings, since a repository that is
	// not at hand may cure them.
	Excused []plan.Finding
}

// Judge runs every check.
func Judge(run *replay.Run, e Evidence) Judgement {
	findings := Merge(slices.Concat(
		unexcused(run),
		e.Findings,
		transactionFails(run),
		pinUnavailable(run),
		pinMatchesNothing(run),
		packageDrift(run),
		missingCaptures(run, e),
		missingRepositories(run, e),
		missingRelations(run, e),
		notModelled(run),
		orderDependent(run),
		fileConflict(run),
	))
	return Judgement{Run: run, Findings: findings, Verdict: plan.VerdictOf(findings), Excused: Merge(excuses(run))}
}

// Merge makes one finding of those that differ only in their hosts and
// culprits, and sorts the result worst first.
func Merge(findings []plan.Finding) []plan.Finding {
	type identity struct {
		key                             plan.Key
		expected, actual, message, task string
	}
	merged := []plan.Finding{}
	places := map[identity]int{}
	for _, f := range findings {
		id := identity{f.Key, f.Expected, f.Actual, f.Message, f.Task}
		i, seen := places[id]
		if !seen {
			i, places[id] = len(merged), len(merged)
			merged = append(merged, f)
			merged[i].Hosts, merged[i].Culprits = []string{}, nil
		}
		merged[i].Hosts = append(merged[i].Hosts, f.Hosts...)
		merged[i].Culprits = append(merged[i].Culprits, f.Culprits...)
		merged[i].Late = merged[i].Late || f.Late
	}
	for i := range merged {
		merged[i].Hosts, merged[i].Culprits = sorted(merged[i].Hosts), sorted(merged[i].Culprits)
	}
	rules := plan.Rules()
	slices.SortStableFunc(merged, func(a, b plan.Finding) int {
		return cmp.Compare(slices.Index(rules, a.Rule), slices.Index(rules, b.Rule))
	})
	return merged
}

// sorted sorts words in place, and drops repeats.
func sorted(words []string) []string {
	slices.Sort(words)
	return slices.Compact(words)
}
