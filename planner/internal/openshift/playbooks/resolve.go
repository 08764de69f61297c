package playbooks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
	"github.com/updrift/updrift/planner/internal/openshift/sanity"
	"github.com/updrift/updrift/planner/internal/prose"
)

// A protection says whether an unset openshift_version stays at the first
// master's installed version: openshift_protect_installed_version.
type protection bool

const (
	toTarget    protection = false
	toInstalled protection = true
)

// resolution is init/version.yml of 3.9 and later: the first master chooses,
// and its choice overwrites the other hosts' values.
func resolution(p protection, others pattern) []play {
	return []play{
		{On: firstMaster, Offline: true, Tasks: []task{
			{Name: "Use the installed version", When: func(r *run, _ *host) bool { return bool(p) && r.protectInstalled }, Do: keepInstalledVersion},
			{Name: "Get available RPM version", When: targets(facts.R39), Do: choose39},
			{Name: "Set openshift_version to openshift_release if undefined", When: targets(facts.R310, facts.R311), Do: choose310},
		}},
		{On: others.but(firstMaster), Offline: true, Tasks: []task{{Name: "Set openshift_version for etcd, node, and master hosts", Do: copyVersions}}},
		{On: others.and(masters.or(allNodes)).but(firstMaster), If: func(r *run) bool { return r.Target == facts.R39 }, Tasks: []task{
			{Name: "Fail if rpm version and docker image version are different", When: both(known, onRPMs), Do: confirm39},
		}},
	}
}

func targets(releases ...facts.Release) condition {
	return func(r *run, _ *host) bool { return r.Target >= releases[0] && r.Target <= releases[len(releases)-1] }
}

func keepInstalledVersion(r *run, h *host, _ string) {
	if h.Version.Value != "" {
		return
	}
	version, exact := r.current(h)
	if !exact && h.Containerized {
		r.doubt("installed version", h, "The nodes follow the version that the first master's containers run, which its capture does not show.",
			"Set openshift_version to that version.")
	}
	if version == "" {
		r.guessed = r.Target < facts.R311 || !installedVersionCut.Include(r.Installer)
		return
	}
	h.Version.Assign(r.following(version), nil)
}

// following returns the openshift_version of nodes that follow a master.
func (r *run) following(installed string) string {
	if r.Target == facts.R311 && installedVersionCut.Include(r.Installer) {
		return facts.ReleaseOf(installed).String()
	}
	return installed
}

// choose310 consults neither a repository nor a registry.
func choose310(r *run, h *host, _ string) {
	release := h.Release.Or(r.aim.String())
	h.Derive(release)
	r.mustContain(h, release, h.Tag, pins.TagVar, "tag")
	if !h.failed() {
		r.mustContain(h, release, h.Pkg, pins.PkgVar, "pkg")
	}
}

// mustContain is a test for a substring, so that 3.1 is in v3.10.
func (r *run) mustContain(h *host, release, s pins.Setting, name, code string) {
	task := "assert openshift_release in " + name
	switch {
	case s.NotString:
		r.fail(h, notString(task, name, code, s))
	case !strings.Contains(s.Value, release.Value):
		o := sanity.Objection{Task: task, Code: code + "_lacks_release", Subject: name, Source: s.Source(),
			Reason: fmt.Sprintf("%s does not contain the release %s", s.Explain(name), release.Value)}
		if o.Advice = "Upgrade the control plane to " + r.Target.String() + " first."; s.Given != nil {
			stale := slices.Compact([]string{s.Given.Name, pins.ReleaseVar})
			o.Advice = "Make " + prose.List(stale) + " name " + r.Target.String() + "."
		}
		r.fail(h, o)
	}
}

func notString(task, name, code string, s pins.Setting) sanity.Objection {
	return sanity.Objection{Task: task, Code: code + "_not_string", Subject: name, Source: s.Source(),
		Reason: fmt.Sprintf("Ansible reads %s as %s, which is not a string", name, s.Value), Advice: "Put the value in quotes."}
}

func copyVersions(r *run, h *host, _ string) {
	h.Version.CopyOf(r.first.Version)
	h.Pkg.CopyOf(r.first.Pkg)
	h.Tag.CopyOf(r.first.Tag)
}

// choose39 settles on a full version. The 3.8 pass derives all three afresh.
func choose39(r *run, h *host, task string) {
	afresh := r.saved != nil
	if h.Containerized {
		r.chooseImageVersion(h)
	} else if r.chooseRPMVersion(h, task, afresh); h.failed() {
		return
	}
	if !h.Pkg.Set || afresh {
		h.Pkg.Assign("-"+h.Version.Value, h.Version.Given)
	}
	if !h.Tag.Set || afresh {
		h.Tag.Assign("v"+h.Version.Value, h.Version.Given)
	}
}

func (r *run) chooseRPMVersion(h *host, task string, afresh bool) {
	if r.versionFromPin(h, task); h.failed() {
		return
	}
	wanted := h.Version
	if !wanted.Set {
		wanted = h.Release.Or(r.aim.String())
	}
	w, ok := r.witness(h)
	if !ok {
		r.guessVersion(h, wanted)
		return
	}
	spec := r.service + "-" + wanted.Value + "*"
	newest, ok := r.newest(w, spec)
	switch {
	case !ok:
		o := r.unavailableAs(w, task, wanted)
		if afresh {
			o.Reason = "the masters pass through 3.8, and no enabled repository has " + r.service + " 3.8"
			o.Advice = "Enable the 3.8 repository on the masters, beside that of 3.9."
		}
		r.fail(h, o, spec)
	case !h.Version.Set || afresh:
		h.Version.Assign(newest.Version, nil)
	}
}

func (r *run) versionFromPin(h *host, task string) {
	switch {
	case !h.Pkg.Set || h.Version.Set:
	case h.Pkg.NotString:
		r.fail(h, notString(task, pins.PkgVar, "pkg", h.Pkg))
	default:
		h.Version.Assign(pins.Bare(h.Pkg.Value), h.Pkg.Given)
	}
}

// chooseImageVersion stands for running the image to ask its version. The
// newest package of the release is the likely answer, and is reported as a guess.
func (r *run) chooseImageVersion(h *host) {
	switch {
	case h.Version.Set:
	case h.Tag.Value == "latest":
		h.Version.CopyOf(h.Tag)
	case h.Tag.Set:
		h.Version.Assign(pins.Bare(h.Tag.Value), h.Tag.Given)
	default:
		h.Version.CopyOf(h.Release.Or(r.aim.String()))
	}
	if strings.Count(h.Version.Value, ".") != 1 || h.crioOnly {
		return
	}
	if r.saved == nil {
		r.doubt("image version", h, fmt.Sprintf("The playbook takes its version from the image tagged v%s. The plan uses that of the newest package.", h.Version.Value),
			"Set "+pins.TagVar+" to a full version.")
	}
	spec := r.service + "-" + h.Version.Value + ".*"
	newest, ok := last(r.offered(spec))
	if w, known := r.witness(h); known {
		newest, ok = r.newest(w, spec)
	}
	if ok {
		h.Version.Assign(newest.Version, nil)
	}
}

// confirm39 wants the chosen version to be the newest that its own glob
// matches, so 3.9.4 fails once 3.9.41 is out.
func confirm39(r *run, h *host, task string) {
	spec := r.service + "-" + h.Version.Value + "*"
	newest, ok := r.newest(h, spec)
	switch {
	case !ok:
		r.fail(h, r.unavailableAs(h, "Get available RPM version", h.Version), spec)
	case newest.Version != h.Version.Value:
		r.fail(h, sanity.Objection{Task: task, Code: "version_differs", Subject: r.service, Source: h.Version.Source(),
			Reason: fmt.Sprintf("the newest match of %s is %s, not %s", spec, newest.Version, h.Version.Value),
			Advice: "Pin a full version that no later one starts with, or exclude the later builds in the repository's .repo file."})
	default:
		r.mustBeOfRelease(h)
	}
}

func (r *run) mustBeOfRelease(h *host) {
	if release := h.Release.Or(r.aim.String()); !strings.HasPrefix(h.Version.Value, release.Value) {
		r.fail(h, sanity.Objection{Task: "For an RPM install, abort when the release requested does not match the available version.",
			Code: "release_mismatch", Subject: r.service, Source: h.Version.Source(),
			Reason: fmt.Sprintf("%s resolves to %s, which is not a %s", r.service, h.Version.Value, release.Value),
			Advice: "Disable the repositories of other releases, or pin a " + r.aim.String() + " build in " + pins.PkgVar + "."})
	}
}
