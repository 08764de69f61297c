package inventory_test

import (
	"strings"
	"testing"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/repo/index"
)

func TestCapturesInDoubt(t *testing.T) {
	const (
		list      = "-- h/packages.txt --\n"
		yum       = list + "yum-3.4.3-168.el7.noarch\n"
		plugin    = "yum-plugin-versionlock-1.1.31-54.el7.noarch\n"
		conf      = "-- h/etc/yum.conf --\n[main]\nplugins=1\n"
		locks     = "-- h/etc/yum/pluginconf.d/versionlock.conf --\n[main]\nenabled=1\nlocklist=/l\n-- h/l --\n"
		collected = "-- h/capture.txt --\nupdrift-capture 1\n"
	)
	for host, want := range map[string]string{
		yum:                          "",
		list + "empty\n":             "",
		list + "bash-4.2-1.noarch\n": "filtered listing",
		list + "package a-0:1-1.noarch\nrequires b\n":                               "filtered listing",
		list + "package a-0:1-1.noarch\nrequires /b\nfile /b\n":                     "",
		list + "package yum-0:3.4.3-1.noarch\nsource y.src.rpm\nsource a.src.rpm\n": "installed packages",
		list + "requires a\npackage yum-0:3.4.3-1.noarch\n":                         "installed packages",
		yum + "error: rpmdbNextIterator: skipping h# 7\n":                           "installed packages",
		yum + plugin:                                                      "versionlock",
		yum + plugin + conf:                                               "versionlock",
		yum + plugin + conf + collected:                                   "",
		yum + plugin + conf + locks + "0:a-1-1.*\n":                       "",
		yum + conf + locks + "0:a-1-1.*\n":                                "versionlock",
		yum + conf + locks:                                                "",
		yum + "-- h/etc/yum.conf --\n":                                    "/etc/yum.conf",
		yum + conf + "-- h.txt --\nyum-3.4.3-168.el7.noarch\n":            "",
		yum + conf + "-- h.txt --\nyum-3.4.3-167.el7.noarch\n":            "host capture",
		yum + "-- h/etc/os-release --\nID=rhel\nVERSION_ID=9.4\n":         "host capture",
		yum + conf + collected + "file 99 0 /etc/yum.conf\nfile 1 0 /a\n": "/etc/yum.conf, /a",
		list + "yum-3.4.3-1.aarch64\n" + collected + "arch x86_64\n":      "architecture",
	} {
		wantPrinted(t, host, subjects(mustLoadHosts(t, hostFiles(t, host), "h")["h"]), want)
	}
}

func TestListingCutInALine(t *testing.T) {
	for list, want := range map[string]string{
		"package yum-0:3.4.3-1.noarch\nconflicts kube": "installed packages",
		"yum-3.4.3-1.noarch\nkubel":                    "installed packages",
		"yum.noarch 3.4.3-1 @base\na.noarch 1-1.e":     "installed packages",
		"yum-3.4.3-1.noarch\na-1-1.noarch":             "",
	} {
		dir := t.TempDir()
		putHostFile(t, dir, "packages.txt", list)
		wantPrinted(t, list, subjects(mustLoadHost(t, dir)), want)
	}
}

func TestHostWithNoRepository(t *testing.T) {
	for files, want := range map[string]string{
		"": "true", "-- etc/yum.repos.d/redhat.repo --\n#\n": "false", "-- capture.txt --\nupdrift-capture 1\n": "false",
	} {
		wantPrinted(t, files, mustLoadHost(t, hostFiles(t, rhelHost+files)).Settings.ReposUnknown, want)
	}
}

func TestCachedMetadata(t *testing.T) {
	const conf = "-- etc/yum.conf --\n[main]\nmetadata_expire=never\n[a]\nbaseurl=file:///a\n[b]\nbaseurl=file:///b\nmetadata_expire=6h\n"
	for facts, want := range map[string]string{
		"":                                     "[true false]",
		"caches":                               "[true true]",
		"cache - 1f /var/cache/yum/x86_64/7/a": "[true true]",
		"cache 2e - /var/cache/dnf/a-0123/repodata": "[false true]",
	} {
		h := mustLoadHost(t, hostFiles(t, rhelHost+conf+"-- capture.txt --\nupdrift-capture 1\n"+facts))
		same, known := h.CachedAs("a", index.Checksum{Hex: "1f"})
		wantPrinted(t, facts, []bool{same, known}, want)
		wantPrinted(t, "keeps its cache", []bool{h.Settings.Repos[0].Access.KeepsCache, h.Settings.Repos[1].Access.KeepsCache}, "[true false]")
	}
}

func TestSettingsAreReadAgain(t *testing.T) {
	h := mustLoadHost(t, hostFiles(t, "-- packages.txt --\npackage a-0:1-1.noarch\n-- etc/yum.conf --\n[main]\nexclude=a\nbest=1\n"))
	asDNF := h.As(pkgconf.DNF)
	wantPrinted(t, "as dnf", []any{h.Settings.DNF.Best, asDNF.Settings.DNF.Best, asDNF.Settings == h.As(pkgconf.DNF).Settings}, "[false true true]")
	files := h.Files()
	files["/etc/yum.conf"] = strings.Replace(files["/etc/yum.conf"], "=a", "=b", 1)
	edited, err := h.WithFiles(files)
	if err != nil {
		t.Fatal(err)
	}
	wantPrinted(t, "excludes", []any{h.Settings.Exclude, edited.Settings.Exclude}, "[[{a /etc/yum.conf:2}] [{b /etc/yum.conf:2}]]")
}
