package openshift

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

// unsupportedPath reports a jump over a release. Only origin's playbooks stop one.
func unsupportedPath(r *run) []plan.Finding {
	if slices.ContainsFunc(r.aborts, func(a *abort) bool { return a.code == "installed_too_old" }) {
		return nil
	}
	starts := map[facts.Release][]string{}
	for _, h := range r.where(r.covers) {
		if from := facts.ReleaseOf(h.from); from != 0 && from < r.path.oldest {
			starts[from] = append(starts[from], h.Name)
		}
	}
	sequel := ", and the playbook does not check for that"
	if r.Deployment == facts.Origin {
		sequel = "" // it does, but the run stops earlier or the start is only presumed
	}
	var findings []plan.Finding
	for _, from := range slices.Sorted(maps.Keys(starts)) {
		f := plan.NewFinding(plan.UnsupportedPath, r.service, starts[from],
			fmt.Sprintf("Going from %s to %s skips a release%s.", from, r.Target, sequel))
		f.Expected, f.Actual, f.Advice = r.path.oldest.String(), from.String(), route(from, r.Target)
		findings = append(findings, f)
	}
	return findings
}

// route names the upgrades that lead from one release to another.
func route(from, to facts.Release) string {
	stops := []string{from.String()}
	if from < facts.R36 {
		stops = append(stops, "each release up to 3.6")
	}
	for _, release := range []facts.Release{facts.R37, facts.R39, facts.R310, facts.R311} {
		if from < release && release <= to {
			stops = append(stops, release.String())
		}
	}
	return "Upgrade in steps: " + strings.Join(stops, ", then ") + "."
}
