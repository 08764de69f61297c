package openshift

import (
	"fmt"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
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
	if h.version.value != "" {
		return
	}
	version, exact := r.current(h)
	if !exact && h.Containerized {
		r.doubt("installed version", h, "The nodes follow the version that the first master's containers run, which its capture does not show.",
			"Set openshift_version to that version.")
	}
	if version == "" && h.Capture == nil {
		version = r.stocks.assumed()
	}
	if version == "" {
		if !h.InLimit && !h.Containerized {
			r.doubt("installed version", h, "The nodes follow the first master's version, and it has no capture.", "Capture it, or set openshift_version to that version.")
		}
		r.guessed = r.Target < facts.R311 || !installedVersionCut.include(r.Installer)
		return
	}
	h.version.assign(r.following(version), nil)
}

// following returns the openshift_version of nodes that follow a master.
func (r *run) following(installed string) string {
	if r.Target == facts.R311 && installedVersionCut.include(r.Installer) {
		return facts.ReleaseOf(installed).String()
	}
	return installed
}

// choose310 consults neither a repository nor a registry.
func choose310(r *run, h *host, _ string) {
	release := h.release.or(r.aim.String())
	h.derive310(release)
	r.mustContain(h, release, h.tag, tagVar, "tag")
	if !h.failed() {
		r.mustContain(h, release, h.pkg, pkgVar, "pkg")
	}
}

func (v *versions) derive310(release setting) {
	if v.version.value == "" {
		v.version.copyOf(release)
	}
	if !v.pkg.set {
		v.pkg.assign("-"+v.version.value+"*", v.version.given)
	}
	if !v.tag.set {
		v.tag.assign("v"+v.version.value, v.version.given)
	}
}

// mustContain is a test for a substring, so that 3.1 is in v3.10.
func (r *run) mustContain(h *host, release, s setting, name, code string) {
	task := "assert openshift_release in " + name
	switch {
	case s.notString:
		r.fail(h, notString(task, name, code, s))
	case !strings.Contains(s.value, release.value):
		o := objection{task: task, code: code + "_lacks_release", subject: name, source: s.source(),
			reason: fmt.Sprintf("%s does not contain the release %s", s.explain(name), release.value)}
		if o.advice = "Upgrade the control plane to " + r.Target.String() + " first."; s.given != nil {
			o.advice = "Make " + s.given.Name + " and " + releaseVar + " name " + r.Target.String() + "."
		}
		r.fail(h, o)
	}
}

func notString(task, name, code string, s setting) objection {
	return objection{task: task, code: code + "_not_string", subject: name, source: s.source(),
		reason: fmt.Sprintf("Ansible reads %s as %s, which is not a string", name, s.value), advice: "Put the value in quotes."}
}

func copyVersions(r *run, h *host, _ string) {
	h.version.copyOf(r.first.version)
	h.pkg.copyOf(r.first.pkg)
	h.tag.copyOf(r.first.tag)
}

// choose39 settles on a full version. The 3.8 pass derives all three afresh.
func choose39(r *run, h *host, task string) {
	afresh := r.saved != nil
	if h.Containerized {
		r.chooseImageVersion(h)
	} else if r.chooseRPMVersion(h, task, afresh); h.failed() {
		return
	}
	if !h.pkg.set || afresh {
		h.pkg.assign("-"+h.version.value, h.version.given)
	}
	if !h.tag.set || afresh {
		h.tag.assign("v"+h.version.value, h.version.given)
	}
}

func (r *run) chooseRPMVersion(h *host, task string, afresh bool) {
	if r.versionFromPin(h, task); h.failed() {
		return
	}
	wanted := h.version
	if !wanted.set {
		wanted = h.release.or(r.aim.String())
	}
	w, ok := r.witness(h)
	if !ok {
		r.guessVersion(h, wanted)
		return
	}
	spec := r.service + "-" + wanted.value + "*"
	newest, ok := r.newest(w, spec)
	switch {
	case !ok:
		o := r.unavailable(w, task, "version_unavailable", r.service, wanted.value)
		o.source = wanted.source()
		if afresh {
			o.reason = "the masters pass through 3.8, and no enabled repository has " + r.service + " 3.8"
			o.advice = "Enable the 3.8 repository on the masters, beside that of 3.9."
		}
		r.fail(h, o, spec)
	case !h.version.set || afresh:
		h.version.assign(newest.Version, nil)
	}
}

func (r *run) versionFromPin(h *host, task string) {
	switch {
	case !h.pkg.set || h.version.set:
	case h.pkg.notString:
		r.fail(h, notString(task, pkgVar, "pkg", h.pkg))
	default:
		h.version.assign(bare(h.pkg.value), h.pkg.given)
	}
}

// chooseImageVersion stands for running the image to ask its version. The
// newest package of the release is the likely answer, and is reported as a guess.
func (r *run) chooseImageVersion(h *host) {
	switch {
	case h.version.set:
	case h.tag.value == "latest":
		h.version.copyOf(h.tag)
	case h.tag.set:
		h.version.assign(bare(h.tag.value), h.tag.given)
	default:
		h.version.copyOf(h.release.or(r.aim.String()))
	}
	if strings.Count(h.version.value, ".") != 1 || h.crioOnly {
		return
	}
	if r.saved == nil {
		r.doubt("image version", h, fmt.Sprintf("The playbook takes its version from the image tagged v%s. The plan uses that of the newest package.", h.version.value),
			"Set "+tagVar+" to a full version.")
	}
	spec := r.service + "-" + h.version.value + ".*"
	newest, ok := last(r.offered(spec))
	if w, known := r.witness(h); known {
		newest, ok = r.newest(w, spec)
	}
	if ok {
		h.version.assign(newest.Version, nil)
	}
}

// confirm39 wants the chosen version to be the newest that its own glob
// matches, so 3.9.4 fails once 3.9.41 is out.
func confirm39(r *run, h *host, task string) {
	spec := r.service + "-" + h.version.value + "*"
	newest, ok := r.newest(h, spec)
	switch {
	case !ok:
		r.fail(h, r.unavailable(h, "Get available RPM version", "version_unavailable", r.service, h.version.value), spec)
	case newest.Version != h.version.value:
		r.fail(h, objection{task: task, code: "version_differs", subject: r.service, source: h.version.source(),
			reason: fmt.Sprintf("the newest match of %s is %s, not %s", spec, newest.Version, h.version.value),
			advice: "Pin a full version that no later one starts with, or exclude the later builds in the repository's .repo file."})
	default:
		r.mustBeOfRelease(h)
	}
}

func (r *run) mustBeOfRelease(h *host) {
	if release := h.release.or(r.aim.String()); !strings.HasPrefix(h.version.value, release.value) {
		r.fail(h, objection{task: "For an RPM install, abort when the release requested does not match the available version.",
			code: "release_mismatch", subject: r.service, source: h.version.source(),
			reason: fmt.Sprintf("%s resolves to %s, which is not a %s", r.service, h.version.value, release.value),
			advice: "Disable the repositories of other releases, or pin a " + r.aim.String() + " build in " + pkgVar + "."})
	}
}
