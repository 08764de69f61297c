package openshift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/yum"
	"github.com/updrift/updrift/planner/plan"
)

// addedRepos are the changes that the role openshift_repos makes to a host's
// repositories, which a capture made beforehand does not show.
type addedRepos struct {
	enabled []addedRepo
	// subscribed is the variable that makes the role switch subscription repositories.
	subscribed *addedRepo
	epel       string // openshift_epel_rpm_url, on origin 3.11
}

type addedRepo struct {
	id, variable string
}

func readAddedRepos(in *inspection) addedRepos {
	const additional, originRepo = "openshift_additional_repos", "openshift_enable_origin_repo"
	var added addedRepos
	repos, _ := in.Vars.Get(in.host, additional)
	for _, definition := range repos.Value.List() {
		id, named := definition.Get("name")
		if !named {
			id, _ = definition.Get("id")
		}
		if on, _ := definition.Get("enabled"); on.Bool() {
			added.enabled = append(added.enabled, addedRepo{id.String(), additional})
		}
	}
	if in.Deployment != facts.Origin {
		for _, login := range [][2]string{{"rhsub_user", "rhsub_pass"}, {"rhsub_ak", "rhsub_orgid"}} {
			if in.Target >= facts.R39 && in.defined(login[0]) && in.defined(login[1]) {
				added.subscribed = &addedRepo{"rhel-7-server-ose-" + in.Target.String() + "-rpms", login[0]}
			}
		}
		return added
	}
	if in.flag(originRepo, true) {
		id := "centos-openshift-origin" + strings.ReplaceAll(in.Target.String(), ".", "")
		added.enabled = append(added.enabled, addedRepo{id, originRepo})
		if in.flag("openshift_repos_enable_testing", false) {
			added.enabled = append(added.enabled, addedRepo{id + "-testing", "openshift_repos_enable_testing"})
		}
	}
	if in.Target == facts.R311 {
		added.epel = in.Vars.String(in.host, "openshift_epel_rpm_url", epelByURL)
	}
	return added
}

// epelByURL stands for the default address of the epel-release package.
const epelByURL = "://"

// noteAddedRepos marks the repositories that the playbook enables and the host lacks.
func noteAddedRepos(r *run, h *host, _ string) {
	if h.reposNoted {
		return
	}
	h.reposNoted = true
	for _, added := range h.repos.enabled {
		if !slices.ContainsFunc(h.sim.Moment().State.Repos, func(have yum.Repo) bool { return have.ID == added.id && have.Enabled }) {
			h.reposLacking = true
			r.doubtRepo(h, added, "repository "+added.id, fmt.Sprintf("The playbook enables the repository %s, which the host's capture does not have.", added.id),
				"Enable it on the host first and capture again, so that the plan sees what yum will.")
		}
	}
	if s := h.repos.subscribed; s != nil && h.rhel() != "" {
		h.reposLacking = true
		r.doubtRepo(h, *s, "subscription repositories", fmt.Sprintf("With %s set, the playbook disables the host's subscription repositories, and enables those of RHEL, its extras and %s.", s.variable, s.id),
			"Switch the repositories first, capture again, and leave the rhsub variables out of the upgrade.")
	}
}

func installEPEL(r *run, h *host, task string) {
	if _, ok := h.installed("epel-release"); ok || !h.sim.Known() {
		return
	}
	if !strings.Contains(h.repos.epel, "/") {
		h.sim.Do(task, replay.Present(h.repos.epel))
		return
	}
	r.doubtRepo(h, addedRepo{variable: "openshift_epel_rpm_url"}, "repository epel", "The playbook installs epel-release from a URL, and with it enables EPEL.",
		"Install epel-release on the host first and capture again.")
}

func (r *run) doubtRepo(h *host, added addedRepo, subject, message, advice string) {
	if f := r.doubt(subject, h, message, advice); f.Source == nil {
		v, _ := r.Vars.Peek(h.Name, added.variable)
		f.Source = orNil(sourceOf(v))
	}
}

// doubt records something on which the plan rests and which is not known.
func (r *run) doubt(subject string, h *host, message, advice string) *plan.Finding {
	i := slices.IndexFunc(r.findings, func(f plan.Finding) bool { return f.Subject == subject && f.Message == message })
	if i < 0 {
		i = len(r.findings)
		r.findings = append(r.findings, plan.NewFinding(plan.InputIncomplete, subject, nil, message))
	}
	f := &r.findings[i]
	f.Hosts, f.Advice = append(f.Hosts, h.Name), advice
	return f
}
