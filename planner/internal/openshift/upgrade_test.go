package openshift

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

func TestOptions(t *testing.T) {
	for _, c := range []struct {
		vars string
		Options
		want string // the installer, or part of the usage error
	}{
		{vars: "openshift_release=v3.9; openshift_pkg_version=-3.10.20", want: "3.10.183-1"},
		{vars: "openshift_release=3.10", want: "3.10.183-1"},
		{vars: "openshift_image_tag=v3.11", want: "3.11.1159-1"},
		{Options: Options{Installer: "openshift-ansible-3.9.40-1.git.0.188c954.el7.noarch"}, want: "3.9.40-1"},
		{vars: "openshift_release=v3.9", Options: Options{To: "v3.7"}, want: "3.7.129-1"},
		{want: "usage: the inventory's pins name no release"},
		{vars: "openshift_release=v3.6", want: "hosts:15: openshift_release names 3.6"},
		{Options: Options{To: "3.8"}, want: "usage: --to 3.8"},
		{Options: Options{To: "3.10.20"}, want: "usage: --to 3.10.20"},
		{Options: Options{To: "3.10", Playbook: "all"}, want: "usage: --playbook all"},
		{Options: Options{To: "3.10", Installer: "new"}, want: "usage: --installer"},
		{Options: Options{To: "3.10", Installer: "3.9.40"}, want: "not a build of 3.10"},
	} {
		u, err := Prepare(scenario{vars: c.vars}.cluster(t), c.Options)
		got := fmt.Sprint(err)
		if err == nil {
			got = u.Installer.String()
		} else if wrong := new(UsageError); errors.As(err, &wrong) {
			got = "usage: " + got
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q %+v: got %q, want %q", c.vars, c.Options, got, c.want)
		}
	}
}

func TestLooseOrder(t *testing.T) {
	ordered := []string{"1.12", "1.12.6", "1.13", "3.1*", "3.9.83", "3.10", "3.10.0-957.27.2", "3.10.0-1062", "3.10.148", "3.10*", "latest"}
	for i, a := range ordered {
		for j, b := range ordered {
			if below(a, b) != (i < j) {
				t.Errorf("below(%q, %q) = %t", a, b, i >= j)
			}
		}
	}
}

func TestSelector(t *testing.T) {
	labels := map[string]string{"zone": "a", "node-role.kubernetes.io/infra": "true"}
	for text, want := range map[string]string{
		"zone=a": "true", "zone==b": "false", "zone!=b": "true", "rack!=b": "true", "zone": "true", "!zone": "false",
		"zone=a, node-role.kubernetes.io/infra=true": "true", "zone=a,rack": "false",
		"zone in (b, a),!rack": "true", "zone notin (a)": "false", "zone=a=b": "invalid", "!zone=a": "invalid",
	} {
		got := "invalid"
		if s, ok := parseSelector(text); ok {
			got = fmt.Sprint(s.matches(labels))
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func FuzzSelector(f *testing.F) {
	f.Add("zone in (a, b),!rack,tier!=web")
	f.Fuzz(func(t *testing.T, text string) {
		s, _ := parseSelector(text)
		if slices.ContainsFunc(s, func(q requirement) bool { return q.key == "" || !strings.Contains(text, q.key) }) {
			t.Errorf("%q gives %v", text, s)
		}
	})
}

func TestAssume(t *testing.T) {
	u, err := Prepare(scenario{groups: "[lb]; balancer"}.cluster(t), to310.Options)
	check(t, err)
	headers := family("atomic-openshift", "3.9.10", "3.9.100")
	for i := range headers {
		headers[i].Requires = append(headers[i].Requires, index.Capability{Name: "/usr/bin/tool"}, index.Capability{Name: "libnowhere.so"})
	}
	tool := header("toolbox-2")
	tool.Files = []string{"/usr/bin/tool"}
	repos := []*index.Repository{index.NewRepository("all", append(headers, tool, header("docker-1.13.1"), header("docker-1.14.0")))}
	assume := func(host string) *Stock {
		stock, err := u.Assume("3.9.10", host, repos)
		check(t, err)
		return stock
	}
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
	if _, err := u.Assume("newest", "node1", repos); err == nil {
		t.Error("a word passes for a version")
	}
}

func TestStandInsSuitTheirUpdates(t *testing.T) {
	u, err := Prepare(scenario{}.cluster(t), to310.Options)
	check(t, err)
	headers := family("atomic-openshift", "3.10.20")
	for i := range headers {
		headers[i].NEVRA.Arch = "x86_64"
		headers[i].Requires = []index.Capability{{Name: "libc.so.6(GLIBC_2.14)(64bit)"}, {Name: "libnew.so.1"}}
	}
	stock, err := u.Assume("3.9.10", "node1", []*index.Repository{index.NewRepository("new", headers)})
	check(t, err)
	has := stock.Installed
	if glibc, other := len(has.Providing("libc.so.6(GLIBC_2.14)(64bit)")), len(has.Providing("libnew.so.1")); glibc != 1 || other != 0 {
		t.Errorf("%d packages give glibc and %d a library that only the update needs", glibc, other)
	}
	if arch := has.Named("atomic-openshift-excluder")[0].Arch(); arch != "x86_64" {
		t.Errorf("the excluder is %s, unlike the repository's", arch)
	}
}

func TestRunOnSomeHostsAndConcurrently(t *testing.T) {
	s := to39
	u, err := Prepare(s.cluster(t), s.Options)
	check(t, err)
	var runs [4]*replay.Run
	var group errgroup.Group
	for i := range runs {
		// The runs share the Upgrade alone: a replay's states are for one goroutine.
		starts := s.starts(t, u)
		delete(starts, "master")
		group.Go(func() (err error) { runs[i], err = replay.Replay(context.Background(), u, starts); return err })
	}
	check(t, group.Wait())
	if got := runs[0].Target.PkgVersion; got != "-3.9.30" {
		t.Errorf("without the first master the pin is %q", got)
	}
	for _, run := range runs[1:] {
		if diff := cmp.Diff(runs[0].Account, run.Account, cmp.Transformer("pins", (*goal.Set).All)); diff != "" {
			t.Error(diff)
		}
	}
}

func largeCluster(b *testing.B) (scenario, Cluster) {
	s := to310
	s.vars, s.groups = pinned310, "[nodes]; worker[0001:2000] openshift_node_group_name=node-config-compute"
	return s, s.cluster(b)
}

func BenchmarkPrepare2000Nodes(b *testing.B) {
	s, c := largeCluster(b)
	for b.Loop() {
		_, err := Prepare(c, s.Options)
		check(b, err)
	}
}

func BenchmarkRun2000Nodes(b *testing.B) {
	s, c := largeCluster(b)
	u, err := Prepare(c, s.Options)
	check(b, err)
	starts := s.starts(b, u)
	for b.Loop() {
		_, err := replay.Replay(context.Background(), u, starts)
		check(b, err)
	}
}
