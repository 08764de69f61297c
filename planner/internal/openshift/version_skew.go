package openshift

import (
	"fmt"
	"maps"
	"slices"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/playbooks"
	"github.com/updrift/updrift/planner/plan"
)

// versionSkew reports the nodes that the run moves to a later release than the
// control plane's. A later build of the same release is supported.
func (u *Upgrade) versionSkew(end playbooks.End) []plan.Finding {
	control := controlPlaneRelease(end)
	if control == 0 {
		return nil
	}
	ahead := map[facts.Release][]string{}
	for _, h := range end.Hosts {
		if release := facts.ReleaseOf(h.Node); h.Done && release > control {
			ahead[release] = append(ahead[release], h.Name)
		}
	}
	var findings []plan.Finding
	for _, release := range slices.Sorted(maps.Keys(ahead)) {
		f := plan.NewFinding(plan.VersionSkew, u.Service()+"-node", ahead[release],
			fmt.Sprintf("Nodes end on %s, which is newer than the control plane's %s.", release, control))
		f.Expected, f.Actual = control.String(), release.String()
		if f.Advice = "Upgrade the control plane first."; release > u.Target {
			f.Advice = fmt.Sprintf("Hide %s from yum for this run.", release)
		}
		findings = append(findings, f)
	}
	return findings
}

// controlPlaneRelease is that of the oldest master at the end.
func controlPlaneRelease(end playbooks.End) facts.Release {
	var oldest facts.Release
	for _, h := range end.Hosts {
		if release := facts.ReleaseOf(h.Master); release != 0 && (oldest == 0 || release < oldest) {
			oldest = release
		}
	}
	return oldest
}
