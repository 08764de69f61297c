package openshift

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/images"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
)

func (r *run) outcome() replay.Account {
	if r.saved != nil {
		aimAt39(r)
	}
	for _, h := range r.hosts {
		h.sim.Covered, h.sim.Detail = r.covers(h.member), detail{roles: h.roles}
		if r.ended && !h.done && (h.sim.Covered || !r.mastersDone) {
			h.sim.Halt()
		}
	}
	settled := r.settled()
	premises, pictures := r.premises(), r.checkImages(settled)
	return replay.Account{
		Target: plan.Target{
			Release: r.Target.String(), Version: settled.version.value, PkgVersion: settled.pkg.value, ImageTag: settled.tag.value,
			From: r.first.from, Deployment: string(r.Deployment), Playbook: string(r.Playbook), Installer: r.Installer.String(),
		},
		Stated: goal.NewSet(r.pin()),
		Findings: slices.Concat(
			playbookAborts(r), pinMismatch(r), unsupportedPath(r), versionSkew(r), floatingPackagePin(r, settled.pkg), excluderLeftOff(r),
			r.findings, pictures.Findings, premises.Findings),
		Nodes:       premises.Nodes,
		Assumptions: slices.Concat(premises.Assumptions, pictures.Assumptions),
		NotChecked:  slices.Concat(premises.NotChecked, r.unknownStarts(), pictures.NotChecked),
		Variables:   premises.Variables,
	}
}

// settled returns the first master's versions without those that are a guess.
// Where the run stops before it resolves them, they are the ones that it would
// have found, as far as the inventory tells.
func (r *run) settled() versions {
	v := r.first.versions
	switch {
	case r.guessed || r.unknown(versionVar) || r.unknown(releaseVar) && r.Target == facts.R311:
		given := r.first.given
		return versions{version: given.version, pkg: given.pkg, tag: given.tag}
	case r.Target >= facts.R310 && (r.Playbook != facts.Nodes || v.version.set || r.first.from != ""):
		if r.Playbook == facts.Nodes && r.protectInstalled && !v.version.set {
			v.version.assign(r.following(r.first.from), nil)
		}
		if r.Target == facts.R310 {
			v.release.assign(r.Target.String(), nil)
		}
		v.derive310(v.release.or(r.Target.String()))
	}
	if r.unknown(pkgVar) {
		v.pkg = setting{}
	}
	if r.unknown(tagVar) || r.unknown(pkgVar) && r.Target <= facts.R39 && !v.tag.from(tagVar) {
		v.tag = setting{}
	}
	return v
}

// unknown reports whether the first master has the variable, with no value that can be read.
func (r *run) unknown(name string) bool {
	v, _ := r.Vars.Peek(r.first.Name, name)
	return v.Unknown != ""
}

// unknownStarts says where the jump cannot be judged, since containers do not
// show their version in a list of packages.
func (r *run) unknownStarts() []string {
	if slices.ContainsFunc(r.where(r.covers), func(h *host) bool { return h.Containerized && h.from == "" }) {
		return []string{"Whether the containerized hosts run a release from which this upgrade may start."}
	}
	return nil
}

// pin is the first master's effective openshift_pkg_version, or the whole
// release where the run stops before it has one.
func (r *run) pin() goal.Pin {
	pkg := r.first.pkg
	pin := goal.Pin{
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

func (r *run) checkImages(settled versions) images.Report {
	byName := make(map[string]*host, len(r.hosts))
	for _, h := range r.hosts {
		byName[h.Name] = h
	}
	report := r.images.Check(r.ctx, images.Run{
		Versions: settled.effective(),
		Registry: r.input.Registry,
		State: func(m *facts.Host) images.State {
			h := byName[m.Name]
			state := images.State{Upgraded: h.upgraded && h.done}
			if h.sim.Known() {
				state.Before = h.sim.Moment().Start().Installed
			}
			// Packages chosen under a guessed pin say nothing of the images that follow them.
			if h.sim.Known() && settled.pkg.set == r.first.pkg.set {
				state.After = h.sim.Installed()
			}
			return state
		},
	})
	for name, list := range report.Images {
		byName[name].sim.Detail = detail{byName[name].roles, list}
	}
	return report
}
