package openshift

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/tasks"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// addedRepos are the changes that the role openshift_repos makes to a host's
// repositories, which a capture made beforehand does not show.
type addedRepos struct {
	written []addedRepo
	// subscribed is the variable that makes the role switch subscription repositories.
	subscribed *addedRepo
	epel       string // openshift_epel_rpm_url, on origin 3.11
}

type addedRepo struct {
	id, file, variable string
	enabled            bool
}

// deletedRepoFile is where older installers kept openshift_additional_repos.
const deletedRepoFile = "openshift_additional.repo"

func readAddedRepos(in *inspection) addedRepos {
	const additional, originRepo = "openshift_additional_repos", "openshift_enable_origin_repo"
	var added addedRepos
	repos, _ := in.Vars.Get(in.host, additional)
	for _, definition := range repos.Value.List() {
		id, named := definition.Get("name")
		if !named {
			id, _ = definition.Get("id")
		}
		on, _ := definition.Get("enabled")
		added.written = append(added.written, addedRepo{id.String(), id.String() + ".repo", additional, on.Bool()})
	}
	if in.Deployment != facts.Origin {
		for _, login := range [][2]string{{"rhsub_user", "rhsub_pass"}, {"rhsub_ak", "rhsub_orgid"}} {
			if in.Target >= facts.R39 && in.defined(login[0]) && in.defined(login[1]) {
				added.subscribed = &addedRepo{id: "rhel-7-server-ose-" + in.Target.String() + "-rpms", variable: login[0]}
			}
		}
		return added
	}
	if in.flag(originRepo, true) {
		const testing = "openshift_repos_enable_testing"
		digits := strings.ReplaceAll(in.Target.String(), ".", "")
		if in.Target == facts.R37 && !in.defined(releaseVar) {
			digits = "" // 3.7 chooses the file by that variable
		}
		id, file := "centos-openshift-origin"+digits, "CentOS-OpenShift-Origin"+digits+".repo"
		added.written = append(added.written, addedRepo{id, file, originRepo, true}, addedRepo{id + "-testing", file, testing, in.flag(testing, false)})
	}
	if in.Target == facts.R311 {
		added.epel = in.Vars.String(in.host, "openshift_epel_rpm_url", epelByURL)
	}
	return added
}

// epelByURL stands for the default address of the epel-release package.
const epelByURL = "://"

// Repositories returns a host's repositories as the playbook leaves them before
// it asks for any of OpenShift's packages. A new one is added only if it is
// among those given; the run reports any other as unknown.
func (u *Upgrade) Repositories(host string, defined []repo.Definition) []repo.Definition {
	m := u.byName[host]
	if m.Atomic || !controlHosts.or(allNodes)(m) {
		return defined
	}
	list := slices.Clone(defined)
	for i, d := range list {
		if added, ok := m.repos.replacing(d); ok {
			// The section is written anew, without its filters.
			d.Enabled, d.Exclude, d.IncludePkgs, d.Cost, d.Priority = added.enabled, nil, nil, txn.DefaultCost, txn.DefaultPriority
			list[i] = d
		}
	}
	for _, added := range m.repos.written {
		i := slices.IndexFunc(u.input.Repos, func(r *index.Repository) bool { return r.ID() == added.id })
		if i >= 0 && added.enabled && !slices.ContainsFunc(list, func(d repo.Definition) bool { return d.ID == added.id }) {
			list = append(list, txn.PlainRepo(u.input.Repos[i]).Definition)
			list[len(list)-1].At.File = "/etc/yum.repos.d/" + added.file
		}
	}
	return list
}

// replacing returns what takes the place of a definition that the role overwrites or deletes.
func (a addedRepos) replacing(d repo.Definition) (addedRepo, bool) {
	file := path.Base(d.At.File)
	for _, added := range a.written {
		if added.id == d.ID && (file == added.file || file == deletedRepoFile) {
			return added, true
		}
	}
	return addedRepo{}, file == deletedRepoFile
}

// noteAddedRepos marks where the host's repositories are not those that the playbook leaves.
func noteAddedRepos(r *run, h *host, _ string) {
	if h.reposNoted {
		return
	}
	h.reposNoted = true
	repos := h.sim.Moment().State.Repos
	for _, added := range h.repos.written {
		if added.enabled && !slices.ContainsFunc(repos, func(have txn.Repo) bool { return have.ID == added.id && have.Enabled }) {
			h.reposLacking = true
			r.doubtRepo(h, added, "repository "+added.id, fmt.Sprintf("The playbook enables the repository %s, which the plan lacks.", added.id),
				fmt.Sprintf("Give it with --repo %s=DIR, or enable it on the host and capture again.", added.id))
		}
	}
	// Only a fix can have enabled such a repository, and it would not last.
	for _, have := range repos {
		if added, ok := h.repos.replacing(have.Definition); ok && have.Enabled && !added.enabled {
			r.doubt("repository "+have.ID, h, "The playbook disables the repository "+have.ID+".", "")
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
		r.do(h, task, tasks.Present(h.repos.epel))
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
