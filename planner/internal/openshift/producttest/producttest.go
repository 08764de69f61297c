// Package producttest makes up OpenShift's packages for tests.
package producttest

import (
	"strings"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/openshift/assumed"
	"github.com/updrift/updrift/planner/internal/openshift/excluder"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// Header returns a package with no relations, given as name-version.
func Header(word string) index.Header {
	i, arch := strings.LastIndex(word, "-"), "x86_64"
	if strings.Contains(word, "excluder") {
		arch = "noarch"
	}
	return index.Header{NEVRA: index.NEVRA{Name: word[:i], EVR: index.EVR{Epoch: "0", Version: word[i+1:], Release: "1"}, Arch: arch}}
}

// Family returns every package of the given builds.
func Family(service string, versions ...string) []index.Header {
	var headers []index.Header
	for _, version := range versions {
		names := strings.Fields("{S} {S}-clients {S}-node {S}-master {S}-sdn-ovs {S}-excluder {S}-docker-excluder")
		if release := facts.ReleaseOf(version); release >= facts.R310 {
			names = append(names, "{S}-hyperkube")
		} else if release <= facts.R37 {
			names = append(names, "tuned-profiles-{S}-node")
		}
		for _, name := range names {
			headers = append(headers, assumed.ProductHeader(service, strings.ReplaceAll(name, "{S}", service), index.EVR{Epoch: "0", Version: version, Release: "1.el7"}))
		}
	}
	return headers
}

// State returns a host that uses all the given repositories.
func State(m txn.Manager, installed *index.Set, exclude []repo.Pattern, repos ...*index.Repository) *replay.State {
	h := txn.Host{Installed: installed, Config: pkgconf.Config{Exclude: exclude, Obsoletes: true}}
	for _, r := range repos {
		h.Repos = append(h.Repos, txn.Repo{Definition: repo.Definition{ID: r.ID(), Enabled: true, Cost: 1000, Priority: 99}, Content: r})
	}
	return replay.NewState(m, h, replay.Options{Scriptlets: excluder.Scriptlets})
}
