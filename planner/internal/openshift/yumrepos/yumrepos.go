// Package yumrepos is the role openshift_repos, which rewrites a host's .repo
// files before the upgrade asks for any of OpenShift's packages.
package yumrepos

import (
	"path"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// Changes are what the role does to one host, which a capture made beforehand does not show.
type Changes struct {
	Written []Repo
	// Subscribed is set if the role switches the subscription's repositories.
	Subscribed *Repo
	EPEL       string // openshift_epel_rpm_url, on origin 3.11
	// Fault says why the role fails on openshift_additional_repos, if it does.
	Fault string
}

// Repo is a repository that the role writes, and the variable that makes it do so.
type Repo struct {
	ID, file, Variable string
	Enabled            bool
	baseURLs           []string
}

// AdditionalVar lists the user's own repositories.
const AdditionalVar = "openshift_additional_repos"

// deletedRepoFile is where older installers kept openshift_additional_repos.
const deletedRepoFile = "openshift_additional.repo"

// Read returns the changes to a host.
func Read(c *facts.Cluster, host string) Changes {
	const originRepo = "openshift_enable_origin_repo"
	var added Changes
	if repos, ok := c.Vars.Get(host, AdditionalVar); ok {
		added.Written, added.Fault = readAdditional(repos.Evaluated())
	}
	if c.Deployment != facts.Origin {
		for _, login := range [][2]string{{"rhsub_user", "rhsub_pass"}, {"rhsub_ak", "rhsub_orgid"}} {
			if c.Target >= facts.R39 && c.Vars.Defined(host, login[0]) && c.Vars.Defined(host, login[1]) {
				added.Subscribed = &Repo{ID: "rhel-7-server-ose-" + c.Target.String() + "-rpms", Variable: login[0]}
			}
		}
		return added
	}
	if c.Vars.Bool(host, originRepo, true) {
		const testing = "openshift_repos_enable_testing"
		digits := strings.ReplaceAll(c.Target.String(), ".", "")
		if c.Target == facts.R37 && !c.Vars.Defined(host, pins.ReleaseVar) {
			digits = "" // 3.7 chooses the file by that variable
		}
		id, file := "centos-openshift-origin"+digits, "CentOS-OpenShift-Origin"+digits+".repo"
		added.Written = append(added.Written,
			Repo{id, file, originRepo, true, []string{"http://mirror.centos.org/centos/7/paas/x86_64/openshift-origin" + digits + "/"}},
			Repo{id + "-testing", file, testing, c.Vars.Bool(host, testing, false), nil})
	}
	if c.Target == facts.R311 {
		added.EPEL = c.Vars.String(host, "openshift_epel_rpm_url", epelByURL)
	}
	return added
}

func readAdditional(list inventory.Value) (written []Repo, fault string) {
	if list.Truthy() && list.Kind() != inventory.List {
		return nil, AdditionalVar + " is not a list"
	}
	for _, entry := range list.List() {
		name, named := entry.Get("name")
		address, located := entry.Get("baseurl")
		if !named || !located {
			return written, "an entry of " + AdditionalVar + " lacks name or baseurl"
		}
		urls := strings.Fields(address.String())
		if address.Kind() == inventory.List {
			urls = nil
			for _, url := range address.List() {
				urls = append(urls, url.String())
			}
		}
		on, _ := entry.Get("enabled")
		written = append(written, Repo{name.String(), name.String() + ".repo", AdditionalVar, on.Bool(), urls})
	}
	return written, ""
}

// epelByURL stands for the default address of the epel-release package.
const epelByURL = "://"

// Apply returns the repositories as the role leaves them. A new one is added
// only if it is among those given; the run reports any other as unknown.
func (a Changes) Apply(defined []repo.Definition, given []*index.Repository) []repo.Definition {
	list := slices.Clone(defined)
	for i, d := range list {
		if added, ok := a.Replacing(d); ok {
			// The section is written anew, without its filters.
			d.Enabled, d.Exclude, d.IncludePkgs, d.Cost, d.Priority = added.Enabled, nil, nil, txn.DefaultCost, txn.DefaultPriority
			if list[i] = d; added.baseURLs != nil {
				list[i] = d.MovedTo(added.baseURLs)
			}
		}
	}
	for _, added := range a.Written {
		i := slices.IndexFunc(given, func(r *index.Repository) bool { return r.ID() == added.ID })
		if i >= 0 && added.Enabled && !slices.ContainsFunc(list, func(d repo.Definition) bool { return d.ID == added.ID }) {
			list = append(list, txn.PlainRepo(given[i]).Definition)
			list[len(list)-1].At.File = "/etc/yua.d/" + added.file
		}
	}
	return list
}

// Replacing returns what takes the place of a definition that the role overwrites or deletes.
// Of two sections with one id yum keeps the first, and it reads the files by name.
func (a Changes) Replacing(d repo.Definition) (Repo, bool) {
	file := path.Base(d.At.File)
	for _, added := range a.Written {
		if added.ID == d.ID && (file >= added.file && path.Ext(file) == ".repo" || file == deletedRepoFile) {
			return added, true
		}
	}
	return Repo{}, file == deletedRepoFile
}
