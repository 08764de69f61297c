package openshift

import (
	"fmt"
	"maps"
	"slices"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

// versionSkew reports the nodes that the run moves to a later release than the
// control plane's. A later build of the same release is supported.
func versionSkew(r *run) []plan.Finding {
	control := r.controlPlaneRelease()
	if control == 0 {
		return nil
	}
	ahead := map[facts.Release][]string{}
	for _, h := range r.where(allNodes) {
		version := h.image
		if n, ok := h.installed(r.service + "-node"); ok && version == "" {
			version = n.Version
		}
		if release := facts.ReleaseOf(version); h.done && release > control {
			ahead[release] = append(ahead[release], h.Name)
		}
	}
	var findings []plan.Finding
	for _, release := range slices.Sorted(maps.Keys(ahead)) {
		f := plan.NewFinding(plan.VersionSkew, r.service+"-node", ahead[release],
			fmt.Sprintf("Nodes end on %s, which is newer than the control plane's %s.", release, control))
		f.Expected, f.Actual = control.String(), release.String()
		if f.Advice = "Upgrade the control plane first."; release > r.Target {
			f.Advice = fmt.Sprintf("Hide %s from yum for this run.", release)
		}
		findings = append(findings, f)
	}
	return findings
}

// controlPlaneRelease is that of the oldest master at the end. From 3.10 an
// upgraded master runs the image tag, whatever its packages are.
func (r *run) controlPlaneRelease() facts.Release {
	var oldest facts.Release
	for _, h := range r.where(masters) {
		version, _ := r.current(h)
		if h.upgraded && (r.Target >= facts.R310 || !h.sim.Known()) {
			version = h.tag.value
		}
		if release := facts.ReleaseOf(version); release != 0 && (oldest == 0 || release < oldest) {
			oldest = release
		}
	}
	return oldest
}
