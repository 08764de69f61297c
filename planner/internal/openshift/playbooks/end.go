package playbooks

import (
	"cmp"
	"strings"

	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
	"github.com/updrift/updrift/planner/internal/openshift/sanity"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
)

// End is where a run ends.
type End struct {
	// Hosts are all those with a role, the first master first.
	Hosts []HostEnd
	// Versions are the first master's, and Settled those of them that are no guess.
	Versions, Settled pins.Versions
	Pin               goal.Pin
	// Candidates are the versions that the package pin could take, oldest first.
	Candidates []string
	// Oldest is the earliest release from which the playbook may start.
	Oldest facts.Release
	Aborts []*Abort
	// Doubts are what the run rests on and no input shows.
	Doubts []plan.Finding
}

// HostEnd is where a run leaves one host.
type HostEnd struct {
	*facts.Host
	Replayed *replay.Host
	// From is OpenShift's version at the start. Master and Node are those of its
	// two parts at the end. Each is empty if it is not known.
	From, Master, Node string
	// Upgraded is set once the host has the new version, and Done after its last task.
	Upgraded, Done bool
	// Unprotected is set if the run has switched its excluder off, and not on again.
	Unprotected bool
}

// Abort is an objection that stops the run, with the hosts that it concerns.
type Abort struct {
	sanity.Objection
	Hosts []string
	// Late is set if the masters are upgraded by then.
	Late bool
	// Next is set if the run stops before it gets there.
	Next bool
}

func (r *run) end() End {
	if r.saved != nil {
		aimAt39(r)
	}
	e := End{Versions: r.first.Versions, Settled: r.settled(), Pin: r.pin(), Candidates: r.candidates, Oldest: r.path.oldest, Aborts: r.aborts, Doubts: r.findings}
	if _, known := r.witness(r.first); !known && e.Settled.Pkg.Set {
		e.Candidates = versionsOf(r.offered(r.service + e.Settled.Pkg.Value))
	}
	for _, h := range r.hosts {
		h.sim.Covered = r.covers(h.member)
		if r.ended && !h.done && (h.sim.Covered || !r.mastersDone) {
			h.sim.Halt()
		}
		e.Hosts = append(e.Hosts, HostEnd{Host: h.Host, Replayed: h.sim, From: h.from, Master: r.masterVersion(h), Node: r.nodeVersion(h),
			Upgraded: h.upgraded, Done: h.done, Unprotected: h.unprotected})
	}
	return e
}

// masterVersion knows that from 3.10 an upgraded master runs the image tag, whatever its packages are.
func (r *run) masterVersion(h *host) string {
	if !masters(h.member) {
		return ""
	}
	if h.upgraded && (r.Target >= facts.R310 || !h.sim.Known()) {
		return h.Tag.Value
	}
	version, _ := r.current(h)
	return version
}

func (r *run) nodeVersion(h *host) string {
	if !allNodes(h.member) {
		return ""
	}
	n, _ := h.installed(r.service + "-node")
	return cmp.Or(h.image, n.Version)
}

// settled returns the first master's versions without those that are a guess.
// Where the run stops before it resolves them, they are the ones that it would
// have found, as far as the inventory tells.
func (r *run) settled() pins.Versions {
	v := r.first.Versions
	switch {
	case r.guessed || r.Unknown(pins.VersionVar) || r.Unknown(pins.ReleaseVar) && r.Target == facts.R311:
		given := r.first.inventoried
		return pins.Versions{Version: given.Version, Pkg: given.Pkg, Tag: given.Tag}
	case r.Target >= facts.R310 && (r.Playbook != facts.Nodes || v.Version.Set || r.first.from != ""):
		if r.Playbook == facts.Nodes && r.protectInstalled && !v.Version.Set {
			v.Version.Assign(r.following(r.first.from), nil)
		}
		if r.Target == facts.R310 {
			v.Release.Assign(r.Target.String(), nil)
		}
		v.Derive(v.Release.Or(r.Target.String()))
	}
	if r.Unknown(pins.PkgVar) {
		v.Pkg = pins.Setting{}
	}
	if r.Unknown(pins.TagVar) || r.Unknown(pins.PkgVar) && r.Target <= facts.R39 && !v.Tag.From(pins.TagVar) {
		v.Tag = pins.Setting{}
	}
	return v
}

// pin is the first master's effective openshift_pkg_version, or the whole
// release where the run stops before it has one.
func (r *run) pin() goal.Pin {
	pkg := r.first.Pkg
	pin := goal.Pin{
		Packages: []string{r.service, r.service + "-*", "tuned-profiles-" + r.service + "-node"},
		Except:   []string{r.service + "-utils"},
		Version:  strings.TrimLeft(pkg.Typed(), "-v"),
		Whole:    true,
		Source:   pkg.Source(),
	}
	switch {
	case pkg.Given != nil:
		pin.Variable = pkg.Given.Name
	case facts.ReleaseOf(pkg.Value) != r.Target && r.first.Version.Set && r.first.failed():
		pin.Version = ""
	}
	if pkg.NotString && pin.Version != "" {
		pin.Version += "*"
	}
	if pin.Version == "" {
		pin.Version = r.Target.String() + "*"
		if version := r.first.Version; !pkg.Set && version.Set && facts.ReleaseOf(version.Value) == r.Target {
			pin.Version = version.Value
		}
	}
	return pin
}
