package openshift

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/images"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
)

func (r *run) outcome() replay.Outcome {
	if r.saved != nil {
		aimAt39(r)
	}
	for _, h := range r.hosts {
		h.sim.Covered, h.sim.Roles = r.covers(h.member), h.roles
		if r.ended && !h.done && (h.sim.Covered || !r.mastersDone) {
			h.sim.Halt()
		}
	}
	premises, pictures := r.premises(), r.checkImages()
	return replay.Outcome{
		Target: plan.Target{
			Release: r.Target.String(), Version: r.first.version.value, PkgVersion: r.first.pkg.value, ImageTag: r.first.tag.value,
			From: r.first.from, Deployment: string(r.Deployment), Playbook: string(r.Playbook), Installer: r.Installer.String(),
		},
		Pins: []replay.Pin{r.pin()},
		Findings: slices.Concat(
			playbookAborts(r), pinMismatch(r), unsupportedPath(r), versionSkew(r), floatingPackagePin(r), excluderLeftOff(r),
			r.findings, pictures.Findings, premises.Findings),
		Nodes:       premises.Nodes,
		Assumptions: slices.Concat(premises.Assumptions, pictures.Assumptions),
		NotChecked:  slices.Concat(premises.NotChecked, pictures.NotChecked),
		Variables:   premises.Variables,
	}
}

// pin is the first master's effective openshift_pkg_version, or the whole
// release where the run stops before it has one.
func (r *run) pin() replay.Pin {
	pkg := r.first.pkg
	pin := replay.Pin{
		Packages: []string{r.service, r.service + "-*", "tuned-profiles-" + r.service + "-node"},
		Except:   []string{r.service + "-utils"},
		Version:  strings.TrimLeft(pkg.typed(), "-v"),
		Whole:    true,
		Source:   orNil(pkg.source()),
	}
	switch {
	case pkg.given != nil:
		pin.Variable = pkg.given.Name
	case facts.ReleaseOf(pkg.value) != r.Target && r.first.version.set && r.first.failed():
		pin.Version = ""
	}
	if pkg.notString && pin.Version != "" {
		pin.Version += "*"
	}
	if pin.Version == "" {
		pin.Version = r.Target.String() + "*"
		if version := r.first.version; !pkg.set && version.set && facts.ReleaseOf(version.value) == r.Target {
			pin.Version = version.value
		}
	}
	return pin
}

func (r *run) checkImages() images.Report {
	byName := make(map[string]*host, len(r.hosts))
	for _, h := range r.hosts {
		byName[h.Name] = h
	}
	report := r.images.Check(r.input.Context, images.Run{
		Versions: r.first.effective(),
		Registry: r.input.Registry,
		State: func(m *facts.Host) images.State {
			h := byName[m.Name]
			state := images.State{Upgraded: h.upgraded && h.done}
			if h.sim.Known() {
				state.Before, state.After = h.sim.Moment().Start().Installed, h.sim.Installed()
			}
			return state
		},
	})
	for name, list := range report.Images {
		byName[name].sim.Images = list
	}
	return report
}
