package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// siblingDrift reports each package with no pin that is released in step with a
// pinned one, tied to it by a dependency, and arrives at another version.
func siblingDrift(run *replay.Run) []plan.Finding {
	var findings []plan.Finding
	for _, c := range run.Known() {
		if c.Pins.Empty() || !c.Covered {
			continue
		}
		for step, change := range arrivals(c) {
			p := change.To
			if _, pinned := c.Pins.For(p.Name()); pinned || !step.Task.Own {
				continue
			}
			for _, q := range tiedTo(c.Installed(), p) {
				pin, pinned := c.Pins.For(q.Name())
				if !pinned || !pin.Holds(q.NEVRA()) || pin.Holds(p.NEVRA()) || q.EVR().Version == p.EVR().Version || !inStep(step, p, q) {
					continue
				}
				f := plan.NewFinding(plan.SiblingDrift, p.Name(), c.Names,
					fmt.Sprintf("%s arrives at %s beside the pinned %s, although they are released in step.", p.Name(), p.EVR().Version, cause.Build(q)))
				f.Expected, f.Actual, f.Source, f.Culprits = q.EVR().Version, p.EVR().Version, step.Task.Source, []string{q.Name()}
				f.Ground = cause.Cause{Kind: cause.OpenBound, Package: p, Other: q}.Ground()
				f.Advice = fmt.Sprintf("To keep them together, ask for %s-%s too.", p.Name(), f.Expected)
				findings = append(findings, f)
				break
			}
		}
	}
	return findings
}

// tiedTo returns the installed packages that require p by name, or that p so requires.
func tiedTo(installed *index.Set, p index.Package) []index.Package {
	tied := slices.Concat(installed.Requiring(p.Name()), installed.Requiring(p.Name()+"(x86-64)"), installed.Mentioning(index.Recommends, p.Name()))
	for _, need := range p.Requires() {
		if name, _, _ := strings.Cut(need.Name, "("); name != "" {
			tied = append(tied, installed.Named(name)...)
		}
	}
	return tied
}

// inStep reports whether a repository has p's name at q's version, by more than
// chance: they have one source or a like name, or share a telling version or two.
func inStep(step *replay.Step, p, q index.Package) bool {
	version := q.EVR().Version
	ours, theirs := versions(step.View().Builds(p.Name())), versions(step.View().Builds(q.Name()))
	if !slices.Contains(ours, version) {
		return false
	}
	shared := slices.DeleteFunc(ours, func(v string) bool { return !slices.Contains(theirs, v) })
	const stem = 4
	alike := strings.Contains(p.Name(), q.Name()) || strings.Contains(q.Name(), p.Name()) ||
		min(len(p.Name()), len(q.Name())) > stem && p.Name()[:stem] == q.Name()[:stem]
	return alike || len(shared) > 1 || sourceName(p) != "" && sourceName(p) == sourceName(q) ||
		strings.Count(version, ".") >= 2 && !strings.HasSuffix(version, ".0")
}

func versions(builds []txn.Build) []string {
	var all []string
	for _, b := range cause.Usable(builds) {
		all = append(all, b.Package.EVR().Version)
	}
	return sorted(all)
}

func sourceName(p index.Package) string {
	n, _ := index.ParseNEVRA(strings.TrimSuffix(p.SourceRPM(), ".rpm"))
	return n.Name
}
