package openshift

import (
	"fmt"
	"maps"
	"slices"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/playbooks"
	"github.com/updrift/updrift/planner/plan"
)

// unsupportedPath reports a jump over a release. Only origin's playbooks stop one.
func (u *Upgrade) unsupportedPath(end playbooks.End) []plan.Finding {
	if slices.ContainsFunc(end.Aborts, func(a *playbooks.Abort) bool { return a.Code == "installed_too_old" }) {
		return nil
	}
	starts := map[facts.Release][]string{}
	for _, h := range end.Hosts {
		if from := facts.ReleaseOf(h.From); h.Replayed.Covered && from != 0 && from < end.Oldest {
			starts[from] = append(starts[from], h.Name)
		}
	}
	sequel := ", and the playbook does not check for that"
	if u.Deployment == facts.Origin {
		sequel = "" // it does, but the run stops earlier or the start is only presumed
	}
	var findings []plan.Finding
	for _, from := range slices.Sorted(maps.Keys(starts)) {
		f := plan.NewFinding(plan.UnsupportedPath, u.Service(), starts[from],
			fmt.Sprintf("Going from %s to %s skips a release%s.", from, u.Target, sequel))
		f.Expected, f.Actual, f.Advice = end.Oldest.String(), from.String(), playbooks.Route(from, u.Target)
		findings = append(findings, f)
	}
	return findings
}

// unknownStarts reports where the jump cannot be judged, since containers do
// not show their version in a list of packages.
func unknownStarts(end playbooks.End) []plan.Finding {
	var hosts []string
	for _, h := range end.Hosts {
		if h.Replayed.Covered && h.Containerized && h.Capture != nil && h.From == "" {
			hosts = append(hosts, h.Name)
		}
	}
	if hosts == nil {
		return nil
	}
	f := plan.NewFinding(plan.InputIncomplete, "installed release", hosts, "Nothing tells which release the containers run, so the upgrade may skip one.")
	f.Advice = "Capture a master with `updrift collect`, or give the version with --assume-installed."
	return []plan.Finding{f}
}
