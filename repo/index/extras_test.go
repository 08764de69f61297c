package index_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/updrift/updrift/repo/index"
	"github.com/updrift/updrift/repo/internal/flat"
)

const modulesText = `---
document: modulemd
version: 2
data:
  name: web
  stream: 1.10
  version: 9010020240101000001
  context: 0123abcd
  static_context: true
  arch: x86_64
  dependencies:
  - buildrequires: {tools: [1]}
    requires: {platform: [el9], db: [-9.6], lang: []}
  profiles: {common: {rpms: [web, web-cli]}, empty: {}}
  components: {rpms: {web: {buildorder: 18446744073709551615}}}
  demodularized: {rpms: [web-doc]}
  artifacts: {rpms: ["web-2:1.10-1.x86_64"]}
...
---
document: modulemd-obsoletes
data: {module: web}
---
document: modulemd-defaults
data: {module: web, stream: 1.10, modified: 202401010000, profiles: {1.10: [common]}}
---
`

const groupsText = `<?xml version="1.0"?><!DOCTYPE comps PUBLIC "-//Red Hat, Inc.//DTD Comps info//EN" "comps.dtd">
<comps><group><id>web</id><name>Web</name><name xml:lang="de">Netz</name><packagelist><packagereq>a</packagereq>
<packagereq type="conditional" requires="a">b</packagereq><packagereq type="optional"> c </packagereq></packagelist></group>
<category><id>x</id></category><environment><id>server</id><grouplist><groupid>web</groupid></grouplist>
<optionlist><groupid default="true">db</groupid></optionlist></environment></comps>`

const advisoriesText = `<updates><update type="security"><id>SA-1</id><title>A &amp; B</title><severity>Low</severity><issued date="2024-01-02"/>
<references><reference type="cve" id="CVE-2"/><reference type="bugzilla" id="7"/><reference type="cve" id="CVE-1"/></references>
<pkglist><collection><name>x</name><module name="web" stream="1.10" version="1" context="c" arch="x86_64"/>
<package name="web" version="1" release="2" arch="noarch"></package></collection></pkglist><reboot_suggested>True</reboot_suggested></update>
<update type="bugfix"><id>BA-2</id><reboot_suggested>False</reboot_suggested></update></updates>`

func TestOtherMetadata(t *testing.T) {
	advisories := must(index.ParseAdvisories(strings.NewReader(advisoriesText)))
	for got, want := range map[string]string{
		fmt.Sprint(must(index.ParseModules(strings.NewReader(modulesText)))): "{[{web 1.10 9010020240101000001 0123abcd x86_64 true " +
			"[{db [-9.6]} {lang []} {platform [el9]}] [{common [web web-cli]} {empty []}] [web-2:1.10-1.x86_64] [web-doc]}] [{web 1.10 202401010000 [{1.10 [common]}]}] [{web     false  }]}",
		fmt.Sprint(must(index.ParseGroups(strings.NewReader(groupsText)))): "{[{web Web [{a 0 } {b 3 a} {c 2 }]}] [{server  [web] [db]}]}",
		fmt.Sprint(advisories, advisories[0].CVEs()): "[{SA-1 security Low A & B 2024-01-02 true [{cve CVE-2} {bugzilla 7} {cve CVE-1}] " +
			"[{{web 1.10 1 c x86_64} [web-0:1-2.noarch]}]} {BA-2 bugfix    false [] []}] [CVE-1 CVE-2]",
	} {
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestBadOtherMetadataIsRefused(t *testing.T) {
	modules := func(text string) error { return errorOf(index.ParseModules(strings.NewReader(text))) }
	for want, err := range map[string]error{
		"lacks its name":     modules("document: modulemd\ndata: {name: a}"),
		`key "document"`:     modules("<html>Not found</html>"),
		"not a whole number": modules(strings.Replace(modulesText, "9010020240101000001", "v1", 1)),
		"not of the form":    modules(strings.Replace(modulesText, "web-2:1.10-1.x86_64", "web", 1)),
		"limit of 4 MiB":     modules("a: " + strings.Repeat("x", 5<<20)),
		"cut short":          errorOf(index.ParseGroups(strings.NewReader(groupsText[:200]))),
		"document type":      errorOf(index.ParseGroups(strings.NewReader(`<!DOCTYPE comps [<!ENTITY a "b">]><comps/>`))),
		"not <updates>":      errorOf(index.ParseAdvisories(strings.NewReader(groupsText[strings.Index(groupsText, "<comps"):]))),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func survivesTheCache[T any](t *testing.T, value T) {
	t.Helper()
	if got := flat.ValueOf[T](flat.NewRecord(value)); !reflect.DeepEqual(got, value) {
		t.Errorf("got  %v\nwant %v", got, value)
	}
}

func TestEveryFieldOfOtherMetadataSurvivesTheCache(t *testing.T) {
	survivesTheCache(t, filled[index.Extras](t))
}

func FuzzModules(f *testing.F) {
	f.Add(modulesText)
	f.Fuzz(func(t *testing.T, text string) {
		m, _ := index.ParseModules(strings.NewReader(text))
		survivesTheCache(t, m)
	})
}

func FuzzGroups(f *testing.F) {
	f.Add(groupsText)
	f.Fuzz(func(t *testing.T, text string) {
		g, _ := index.ParseGroups(strings.NewReader(text))
		survivesTheCache(t, g)
	})
}

func FuzzAdvisories(f *testing.F) {
	f.Add(advisoriesText)
	f.Fuzz(func(t *testing.T, text string) {
		a, _ := index.ParseAdvisories(strings.NewReader(text))
		survivesTheCache(t, a)
	})
}
