package assumed_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/updrift/updrift/planner/internal/openshift/assumed"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/producttest"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

func host(name string) *facts.Host {
	roles := map[string]facts.Roles{"master": facts.Master | facts.Node | facts.Etcd, "balancer": facts.LB}
	return &facts.Host{Name: name, Roles: cmp.Or(roles[name], facts.Node), SDN: true, Excluder: true, DockerExcluder: true}
}

func TestAssume(t *testing.T) {
	headers := producttest.Family("atomic-openshift", "3.9.10", "3.9.100")
	for i := range headers {
		headers[i].Relations[index.Requires] = append(headers[i].Relations[index.Requires], index.Capability{Name: "/usr/bin/tool"}, index.Capability{Name: "libnowhere.so"})
	}
	tool := producttest.Header("toolbox-2")
	tool.Files = []string{"/usr/bin/tool"}
	repos := []*index.Repository{index.NewRepository("all", append(headers, tool, producttest.Header("docker-1.13.1"), producttest.Header("docker-1.14.0")))}
	installs := assumed.New(facts.Enterprise, repos)
	assume := func(name string) *assumed.Install { return installs.Of(host(name), "3.9.10") }
	for _, c := range []struct{ host, name, version string }{
		{"master", "atomic-openshift-master", "3.9.10"}, {"node1", "atomic-openshift-master", ""}, {"node1", "atomic-openshift-sdn-ovs", "3.9.10"},
		{"node1", "toolbox", "2"}, {"node1", "docker", "1.13.1"}, {"balancer", "yum", "3.4.3"}, {"balancer", "atomic-openshift", ""},
	} {
		var got string
		for _, p := range assume(c.host).Installed.Named(c.name) {
			got += p.EVR().Version
		}
		if got != c.version {
			t.Errorf("%s has %s %q, want %q", c.host, c.name, got, c.version)
		}
	}
	stock := assume("node1")
	if stock != assume("node2") {
		t.Error("like hosts do not share one result")
	}
	if len(stock.Installed.Providing("libnowhere.so")) != 1 {
		t.Error("a requirement that no repository meets is left open")
	}
	if len(stock.Installed.Providing("/bin/sh")) != 1 {
		t.Error("a stock install has no shell")
	}
	if !slices.ContainsFunc(stock.Exclude, func(p repo.Pattern) bool { return p.Text == "atomic-openshift-node" }) {
		t.Errorf("the excluder is not active: %v", stock.Exclude)
	}
}

func TestStandInsSuitTheirUpdates(t *testing.T) {
	headers := producttest.Family("atomic-openshift", "3.10.20")
	for i := range headers {
		headers[i].NEVRA.Arch = "x86_64"
		headers[i].Relations[index.Requires] = []index.Capability{{Name: "libc.so.6(GLIBC_2.14)(64bit)"}, {Name: "libnew.so.1"}}
	}
	stock := assumed.New(facts.Enterprise, []*index.Repository{index.NewRepository("new", headers)}).Of(host("node1"), "3.9.10")
	has := stock.Installed
	if glibc, other := len(has.Providing("libc.so.6(GLIBC_2.14)(64bit)")), len(has.Providing("libnew.so.1")); glibc != 1 || other != 0 {
		t.Errorf("%d packages give glibc and %d a library that only the update needs", glibc, other)
	}
	if arch := has.Named("atomic-openshift-excluder")[0].Arch(); arch != "x86_64" {
		t.Errorf("the excluder is %s, unlike the repository's", arch)
	}
}
