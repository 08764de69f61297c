package playbooks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/sanity"
	"github.com/updrift/updrift/planner/internal/openshift/yumrepos"
	"github.com/updrift/updrift/planner/internal/tasks"
	"github.com/updrift/updrift/planner/internal/txn"
)

func verifyAddedRepos(r *run, h *host, task string) {
	if h.repos.Fault != "" {
		v, _ := r.Vars.Peek(h.Name, yumrepos.AdditionalVar)
		r.fail(h, sanity.Objection{Task: task, Code: "additional_repos_invalid", Subject: yumrepos.AdditionalVar, Source: facts.Source(v),
			Reason: h.repos.Fault, Advice: "Give a list of mappings, each with a name and a baseurl."})
	}
}

// noteAddedRepos marks where the host's repositories are not those that the playbook leaves.
func noteAddedRepos(r *run, h *host, _ string) {
	if h.reposNoted {
		return
	}
	h.reposNoted = true
	repos := h.sim.Moment().State.Repos
	for _, added := range h.repos.Written {
		if added.Enabled && !slices.ContainsFunc(repos, func(have txn.Repo) bool { return have.ID == added.ID && have.Enabled }) {
			h.reposLacking = true
			r.doubtRepo(h, added, "repository "+added.ID, fmt.Sprintf("The playbook enables the repository %s, which the plan lacks.", added.ID),
				fmt.Sprintf("Give it with --repo %s=DIR, or enable it on the host and capture again.", added.ID))
		}
	}
	// Only a fix can have enabled such a repository, and it would not last.
	for _, have := range repos {
		if added, ok := h.repos.Replacing(have.Definition); ok && have.Enabled && !added.Enabled {
			r.doubt("repository "+have.ID, h, "The playbook disables the repository "+have.ID+".", "")
		}
	}
	if s := h.repos.Subscribed; s != nil && h.rhel() != "" {
		h.reposLacking = true
		r.doubtRepo(h, *s, "subscription repositories", fmt.Sprintf("With %s set, the playbook disables the host's subscription repositories, and enables those of RHEL, its extras and %s.", s.Variable, s.ID),
			"Switch the repositories first, capture again, and leave the rhsub variables out of the upgrade.")
	}
}

func installEPEL(r *run, h *host, task string) {
	if _, ok := h.installed("epel-release"); ok || !h.sim.Known() {
		return
	}
	if !strings.Contains(h.repos.EPEL, "/") {
		r.do(h, task, tasks.Present(h.repos.EPEL))
		return
	}
	r.doubtRepo(h, yumrepos.Repo{Variable: "openshift_epel_rpm_url"}, "repository epel", "The playbook installs epel-release from a URL, and with it enables EPEL.",
		"Install epel-release on the host first and capture again.")
}

func (r *run) doubtRepo(h *host, added yumrepos.Repo, subject, message, advice string) {
	if f := r.doubt(subject, h, message, advice); f.Source == nil {
		v, _ := r.Vars.Peek(h.Name, added.Variable)
		f.Source = facts.Source(v)
	}
}
