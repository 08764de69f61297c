package yum_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/internal/txn/txntest"
	"github.com/updrift/updrift/planner/internal/yum"
	"github.com/updrift/updrift/repo/index"
)

func TestView(t *testing.T) {
	h := txntest.ParseHost(`installed app-1-1 provides api; old-1-1; same-1-1
		set exclude=x,app-3* lock=!0:app-4-1.*
		repo main priority=1 cost=1
		available app-2-1 provides api; app-3-1 provides api; app-4-1; app-5-1.ppc64; same-1-1; new-1-1 obsoletes old
		repo copy priority=1 includepkgs=app-2
		available app-2-1; app-6-1
		repo low
		available app-7-1
		repo off disabled
		available app-8-1 files /usr/lib/x`, pkgconf.YumDefaults())
	describe := func(builds []txn.Build) string {
		var lines []string
		for _, b := range builds {
			lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(txntest.Short(b.Package), b.Repo, b.Hidden.Kind, b.Hidden.Pattern.Text, b.Hidden.By)), " "))
		}
		return strings.Join(lines, "; ")
	}
	v := yum.New().View(h, nil)
	for _, c := range [][2]string{
		{txntest.Short(v.Installed("api")...), "app-1-1"},
		{txntest.Short(v.Installed("*p*")...), "app-1-1"},
		{txntest.Short(v.Available("app")...), "app-2-1"},
		{txntest.Short(yum.New().View(h, must(yum.New().Parse([]string{"update", "--disableexcludes=all"}))).Available("api")...), "app-2-1 app-3-1"},
		{txntest.Short(v.Updates("app")...), "app-2-1"},
		{describe(v.Builds("app")), "app-2-1 main; app-2-1 copy cost main; app-3-1 main excluded app-3*; app-4-1 main locked !0:app-4-1.*; " +
			"app-5-1.ppc64 main arch; app-6-1 copy not-included app-2; app-7-1 low priority main; app-8-1 off disabled"},
		{describe(v.Matching("a*-8")), "app-8-1 off disabled"},
		{describe(v.Providers(index.Capability{Name: "api"})), "app-2-1 main; app-3-1 main excluded app-3*"},
		{describe(v.Providers(index.Capability{Name: "/usr/lib/x"})), "app-8-1 off disabled"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
