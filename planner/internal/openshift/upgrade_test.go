package openshift

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/replay"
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
		{Options: Options{To: "3.10", AssumeInstalled: "newest"}, want: "usage: --assume-installed newest"},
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
		} else if !errors.Is(err, ErrNoMasters) {
			got = "usage: " + got
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q %+v: got %q, want %q", c.vars, c.Options, got, c.want)
		}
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
