package assumed_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/updrift/updrift/planner/internal/openshift/assumed"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/producttest"
	"github.com/updrift/updrift/planner/plan"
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

func needing(word string, needs ...index.Capability) index.Header {
	h := producttest.Header(word)
	h.Relations[index.Requires] = needs
	return h
}

func install(headers ...index.Header) *assumed.Install {
	return assumed.New(facts.Enterprise, []*index.Repository{index.NewRepository("all", headers)}).Of(host("node1"), "3.9")
}

func builds(i *assumed.Install) (list []string) {
	for _, p := range i.Installed.Packages() {
		list = append(list, p.NEVRA().String())
	}
	return list
}

func TestAnArrivalDoesNotMoveTheHost(t *testing.T) {
	mirror := append(producttest.Family("atomic-openshift", "3.9.10"), needing("skopeo-1"), needing("socat-1"), needing("docker-1.13.1"))
	before := builds(install(mirror...))
	broken := index.Capability{Name: "libnotsynced.so.1"}
	for _, arrivals := range [][]index.Header{
		producttest.Family("atomic-openshift", "3.9.20", "3.10.5"),
		{needing("skopeo-2", broken)}, {needing("socat-2")}, {needing("docker-1.13.2")}, {needing("openvswitch-2.11.0", broken)},
	} {
		if after := builds(install(slices.Concat(arrivals, mirror)...)); !slices.Equal(before, after) {
			t.Errorf("with %s the host has\n%v\nand not\n%v", arrivals[0].NEVRA, after, before)
		}
	}
}

func TestOldestBuildsThatServe(t *testing.T) {
	need := func(name string, op index.Op, version string) index.Capability {
		return index.Capability{Name: name, Op: op, EVR: index.EVR{Epoch: "0", Version: version}}
	}
	has := install(
		needing("chrony-1", need("libs", index.Equal, "1")), needing("chrony-2", need("libs", index.Equal, "2")), needing("chrony-3", need("libs", index.Equal, "3")),
		needing("libs-1"), needing("libs-2"), needing("libs-3"), needing("skopeo-1", need("libs", index.Greater|index.Equal, "2")),
	).Installed
	for _, name := range []string{"chrony", "libs"} {
		if got := has.Named(name); len(got) != 1 || got[0].EVR().Version != "2" {
			t.Errorf("%s is %v, want 2", name, got)
		}
	}
}

func TestAStandInHidesNoHole(t *testing.T) {
	broken := needing("openvswitch-2.9.0", index.Capability{Name: "libnotsynced.so.1"})
	if holes := install(broken).Holes; len(holes) != 1 || holes[0].Need.Name != "libnotsynced.so.1" {
		t.Errorf("the only openvswitch cannot be installed, and the holes are %v", holes)
	}
	if has := install(broken, needing("openvswitch-2.7.0")); len(has.Holes)+len(has.Installed.Providing("libnotsynced.so.1")) > 0 {
		t.Error("the run is left to find the fault of an update, but a stand-in covers it")
	}
}

func TestNoReleaseIsInvented(t *testing.T) {
	for _, build := range builds(install()) {
		if !plan.Package(build).Assumed() {
			t.Errorf("%s comes from no repository, and does not say so", build)
		}
	}
}
