package playbooks

import (
	"slices"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
	"github.com/updrift/updrift/planner/internal/openshift/yumrepos"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
)

// requireInputs takes a host whose package steps cannot be known for one with no
// capture, so that the run still gets to the checks that need only the inventory.
func (r *run) requireInputs(h *host) {
	if !h.sim.Known() {
		return
	}
	repos := h.sim.Moment().State.Repos
	switch {
	case h.sim.Moment().State.Manager.Dialect().Name != pkgconf.Yum:
		r.doubt("package manager", h, "The host does not run yum, and the playbooks' steps are modelled only for yum.", "Check the upgrade there by other means.")
	case h.unsteered || r.members[0].unsteered: // the variable gets a finding of its own
	case h.Atomic || slices.ContainsFunc(repos, func(r txn.Repo) bool { return r.Content != nil }):
		return
	case !slices.ContainsFunc(repos, func(r txn.Repo) bool { return r.Enabled }): // so does an enabled one that is missing
		r.doubt("repositories", h, "No repository is at hand, so nothing is known of what yum does.", "Give --snapshot DIR or --repo ID=DIR.")
	}
	h.sim.Forgo()
	h.sim = replay.NewHost(h.Name, nil)
}

// steering are the variables that decide what yum is asked for, and from where.
var steering = []string{
	pins.PkgVar, pins.VersionVar, "docker_version", "docker_upgrade", "containerized", facts.UseSDN, "openshift_use_crio",
	"openshift_enable_excluders", "enable_excluders", "openshift_enable_openshift_excluder", "enable_openshift_excluder",
	"openshift_enable_docker_excluder", "enable_docker_excluder", "openshift_deployment_type", yumrepos.AdditionalVar,
}

// unsteered reports whether a value that decides the host's package steps is not
// known. To take it as unset would predict a run that nobody is going to make.
func unsteered(c *facts.Cluster, h *facts.Host, given pins.Versions) bool {
	unknown := func(name string) bool {
		v, _ := c.Vars.Get(h.Name, name)
		return v.Unknown != ""
	}
	unpinned := !given.Pkg.Set && !given.Version.Set
	return unpinned && (len(c.Inventory.Sealed(h.Name)) > 0 || c.Target != facts.R310 && unknown(pins.ReleaseVar)) ||
		h.Containerized && c.Target <= facts.R39 && unknown(pins.TagVar) ||
		slices.ContainsFunc(steering, unknown)
}
