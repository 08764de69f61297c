package inventory_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/inventory/pkgconf"
)

const rhelHost = "-- packages.txt --\npackage redhat-release-server-0:7.6-4.el7.x86_64\nprovides system-release(releasever) = 7Server\n"

func TestStockSettings(t *testing.T) {
	y := inventory.StockSettings(pkgconf.Yum)
	wantPrinted(t, "settings", []any{y.Stock, y.Obsoletes, y.InstallOnlyLimit, y.Protected, y.MultilibPolicy, y.Plugins, y.Versionlock, len(y.InstallOnly)},
		"[true true 3 [yum] best true false 13]")
}

const untidyYum = `
-- etc/yum.conf --
# comment
[main]
exclude=overridden
Exclude = a*, b ; a comment
# between

	c #d glob:/etc/yum/exclude.d/*
obsoletes: No
installonly_limit=<off>
installonlypkgs=kernel,mine
multilib_policy=all
plugins=1
proxy=http://proxy.example.com:3128
reposdir=/etc/yum.repos.d,
 /srv/repos
  [inline-$releasever]
baseurl=file:///srv/$SITE/$unknown
-- etc/yum/exclude.d/more --
# comment
e, f
-- etc/yum/vars/site --
east
ignored
-- etc/yum/protected.d/systemd.conf --
systemd
-- etc/yum/pluginconf.d/priorities.conf --
[main]
enabled = 1
-- etc/yum/pluginconf.d/versionlock.conf --
[main]
enabled = 1
locklist = /etc/locks
-- etc/locks --
# Added locks
0:a-1-1.*
!0:b-2-1.*
-- etc/yum.repos.d/a.repo --
[one]
baseurl=https://example.com/1
        https://example.com/2,https://example.com/3
cost=500
[two]
enabled=0
include=../common.inc
[one]
priority=5
proxy=_none_
[bad id]
[broken]
enabled=maybe
-- etc/common.inc --
includepkgs=x y
-- etc/yum.repos.d/ignored.repo.rpmsave --
[ignored]
-- srv/repos/b.repo --
[DEFAULT]
exclude=z
[one]
[three]
mirrorlist=https://example.com/?arch=$basearch
`

func describeYum(y *inventory.Settings) string {
	lines := []string{
		fmt.Sprint(y.Exclude),
		fmt.Sprint([]any{y.Obsoletes, y.InstallOnlyLimit, y.InstallOnly, y.Protected, y.MultilibPolicy}),
		fmt.Sprint([]any{y.Priorities, y.Versionlock, y.LockFile, y.Locks}),
	}
	for _, d := range y.Repos {
		lines = append(lines, fmt.Sprint([]any{d.ID, d.At, d.Enabled, d.Cost, d.Priority, d.Exclude, d.IncludePkgs, d.BaseURLs, d.MirrorList, d.Access.Proxy}))
	}
	return strings.Join(lines, "\n")
}

func TestYumSettings(t *testing.T) {
	h := mustLoadHost(t, hostFiles(t, rhelHost+untidyYum))
	wantPrinted(t, "settings", describeYum(h.Settings), strings.TrimSpace(`
[{a* /etc/yum.conf:4} {b /etc/yum.conf:4} {c /etc/yum.conf:7} {#d /etc/yum.conf:7} {e /etc/yum/exclude.d/more:2} {f /etc/yum/exclude.d/more:2}]
[false 0 [kernel mine] [yum systemd] all]
[true true /etc/locks [{0:a-1-1.* /etc/locks:2} {!0:b-2-1.* /etc/locks:3}]]
[inline-7Server /etc/yum.conf:16 true 1000 99 [] [] [file:///srv/east/$unknown]  http://proxy.example.com:3128]
[one /etc/yum.repos.d/a.repo:1 true 500 5 [] [] [https://example.com/1 https://example.com/2 https://example.com/3]  _none_]
[two /etc/yum.repos.d/a.repo:5 false 1000 99 [] [{x /etc/common.inc:1} {y /etc/common.inc:1}] []  http://proxy.example.com:3128]
[three /srv/repos/b.repo:4 true 1000 99 [{z /srv/repos/b.repo:2}] [] [] https://example.com/?arch=x86_64 http://proxy.example.com:3128]`))
	wantPrinted(t, "gaps and notes", []any{len(h.Gaps), len(h.Notes)}, "[2 1]")
	for _, want := range []string{"a.repo:11: yum ignores", "a.repo:13: enabled must be", "the first is at /etc/yum.repos.d/a.repo:1"} {
		wantMention(t, []any{h.Gaps, h.Notes}, want)
	}
}

func TestYumGaps(t *testing.T) {
	plugin := func(name, more string) string {
		return "plugins=1\n-- etc/yum/pluginconf.d/" + name + ".conf --\n[main]\nenabled=1\n" + more
	}
	for _, c := range [][2]string{
		{"protected_multilib=True\nskip_broken=0\ntsflags=nodocs\nexactarch=0", ""},
		{"exclude=a*\u00a0b*", "yum settings"},
		{plugin("versionlock", "locklist=/l\n-- l --\n0:a-1-1.*\u00a0"), "yum settings"},
		{"# a\u00a0b\n[r]\nname=a\u00a0b\nbaseurl=file:///r", ""},
		{"[r]\nenabled=\"1\"", "repositories"},
		{"[r]\nname=r", "repositories"},
		{"[r]\nbaseurl=file:///r\ngpgcheck=0 # no keys yet", "repositories"},
		{"[r]\nbaseurl=file:///r\nmirrorlist=", "repositories"},
		{"[r]\nbaseurl=file:///r\nproxy=proxy.example.com:3128", "repositories"},
		{"[r]\nbaseurl=file:///r\ntimeout=30s", "repositories"},
		{"[r]\nbaseurl=file:///r\nmetadata_expire=soon", "repositories"},
		{"[r]\nbaseurl=file:///r\nthrottle=50%\nbandwidth=1.5M\nretries=<forever>\nip_resolve=IPv4\nmetadata_expire=90m", ""},
		{"[r]\nenabled=0\ngpgcheck=off", ""},
		{"-- etc/yum.repos.d/a.repo --", "/etc/yum.repos.d/a.repo"},
		{"exclude=$user_excludes", "exclude"},
		{"exclude=glob:/etc/absent/*", "exclude"},
		{"reposdir=/absent", "reposdir"},
		{plugin("update-motd", ""), ""},
		{"plugins=1\n-- etc/yum/pluginconf.d/versionlock.conf --", "versionlock"},
		{"protected_multilib=0", "protected_multilib"},
		{"disable_excludes=all", "disable_excludes"},
		{"tsflags=noscripts", "tsflags"},
		{"include=https://user:pw@example.com/x", "include"},
		{"include=/absent", "include"},
		{"[r]\nbaseurl=file:///r\ncompare_providers_priority=1", "compare_providers_priority"},
		{"[r]\nenabled=0\ncompare_providers_priority=1", ""},
		{plugin("fastestmirror", ""), ""},
		{plugin("protectbase", ""), "protectbase"},
		{plugin("protectbase", "enabled=0"), ""},
		{strings.Replace(plugin("protectbase", ""), "plugins=1", "plugins=0", 1), ""},
		{strings.Replace(plugin("priorities", ""), "plugins=1", "", 1), "priorities"},
		{plugin("priorities", "check_obsoletes=1"), "check_obsoletes"},
		{plugin("versionlock", "locklist=/absent"), "versionlock"},
		{plugin("versionlock", "follow_obsoletes=1\nlocklist=/l\n-- l --"), "follow_obsoletes"},
		{plugin("search-disabled-repos", "notify_only=0"), "notify_only"},
		{plugin("langpacks", "langpack_locales=de_DE"), "langpack_locales"},
		{plugin("rhnplugin", ""), ""},
		{plugin("rhnplugin", "-- etc/sysconfig/rhn/systemid --"), "rhnplugin"},
	} {
		var subjects []string
		for _, gap := range mustLoadHost(t, hostFiles(t, rhelHost+"-- etc/yum.conf --\n[main]\n"+c[0])).Gaps {
			if subjects = append(subjects, gap.Subject); strings.Contains(gap.Message, "pw@") {
				t.Errorf("a password in %q", gap.Message)
			}
		}
		wantPrinted(t, c[0], strings.Join(subjects, " "), c[1])
	}
}

func TestYumRefusals(t *testing.T) {
	for conf, want := range map[string]string{
		"exclude=a":                       "/etc/yum.conf:1: a [section] must come first",
		"[main]\nhunter2":                 "/etc/yum.conf:2: expected",
		"[main]\n exclude=a":              "/etc/yum.conf:2: an indented line",
		"[main]\nobsoletes=1 # yes":       "/etc/yum.conf:2: obsoletes must be",
		"[main]\ninstallonly_limit=1":     "/etc/yum.conf:2: installonly_limit must be",
		"[main]\n\nmultilib_policy=other": "/etc/yum.conf:3: multilib_policy must be",
	} {
		_, err := inventory.LoadHost(hostFiles(t, rhelHost+"-- etc/yum.conf --\n"+conf))
		if wantMention(t, err, want); strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("%v quotes the line", err)
		}
	}
}
