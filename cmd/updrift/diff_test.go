package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

const (
	onSketch     = "-i inventory.ini --hosts hosts --snapshot repos"
	planSketched = "plan " + onSketch + " --recipe recipe.yml --fail-on never --no-fixes"
)

// edit replaces the first match in a file, of which there must be one.
func edit(t *testing.T, path, old, with string) {
	t.Helper()
	text := string(must(os.ReadFile(path)))
	if !strings.Contains(text, old) {
		t.Fatalf("%s lacks %q", path, old)
	}
	writeFile(t, path, strings.Replace(text, old, with, 1))
}

func restock(t *testing.T, id, packages string) {
	repotest.Write(t, filepath.Join("repos", id), sketchedPackages(packages))
}

// says wants each phrase in a report, however it is wrapped, and none that starts with "!".
func says(t *testing.T, report string, phrases ...string) {
	t.Helper()
	flat := strings.Join(strings.Fields(report), " ")
	for _, phrase := range phrases {
		if text, absent := strings.CutPrefix(phrase, "!"); strings.Contains(flat, text) == absent {
			t.Errorf("want %q in:\n%s", phrase, report)
		}
	}
}

func removing(paths ...string) func(*testing.T) {
	return func(t *testing.T) {
		for _, path := range paths {
			if err := os.RemoveAll(path); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func editing(path, old, with string) func(*testing.T) {
	return func(t *testing.T) { edit(t, path, old, with) }
}

func syncing(id, packages string) func(*testing.T) {
	return func(t *testing.T) { restock(t, id, packages) }
}

func TestDiffGate(t *testing.T) {
	const (
		stock  = "app-1-1; app-2-1; lib-1-1; tool-1-1"
		plugin = "; yum-plugin-versionlock-1-1"
	)
	var many []string
	for i := range 12 {
		many = append(many, fmt.Sprintf("other%d-1-1", i))
	}
	base := sketch{
		hosts: map[string]string{"a": "app-1-1; lib-1-1", "b": "app-1-1; lib-1-1"},
		repos: map[string]string{"base": stock, "extras": strings.Join(many, "; ")}, pins: `app: "2"`, steps: []string{"update"},
	}
	with := func(change func(*sketch)) sketch { s := base; change(&s); return s }
	newer := with(func(s *sketch) { s.repos = map[string]string{"base": stock + "; app-3-1"} })
	for name, c := range map[string]struct {
		sketch sketch
		change func(*testing.T)
		flags  string
		want   status
		causes string
		says   []string
	}{
		"regenerated metadata": {base, syncing("base", "tool-1-1; lib-1-1; app-2-1; app-1-1"), "", statusOK, "", []string{"SAME", "!has changed"}},
		"a bystander arrives":  {base, syncing("base", stock+"; tool-2-1; app-0.5-1"), "", statusOK, "", []string{"SAME", "2 builds arrived"}},
		"two builds in line": {base, syncing("base", stock+"; app-3-1; app-4-1; app-0.5-1; tool-2-1"), "", statusFindings,
			"app-0:3-1.x86_64 app-0:4-1.x86_64", []string{"2 of 2 hosts affected", "arrived in base", "!RESOLVED", "!Resolved"}},
		"a new name":   {base, syncing("base", stock+"; lib-ng-1-1 obsoletes lib"), "", statusOK, "lib-ng-0:1-1.x86_64", []string{"CHANGED"}},
		"a build goes": {base, syncing("base", "app-1-1; lib-1-1; tool-1-1"), "", statusFindings, "app-0:2-1.x86_64", []string{"2 of app left base"}},
		"a rebuilt file": {base, syncing("base", strings.Replace(stock, "app-2-1", "app-2-1 provides x", 1)), "", statusOK, "",
			[]string{"CHANGED", "another file than before for app-0:2-1.x86_64"}},
		"a rebuilt file breaks the run": {base, syncing("base", strings.Replace(stock, "app-2-1", "app-2-1 requires x", 1)), "", statusFindings,
			"app-0:2-1.x86_64", []string{"became another file in base", "The run now fails on 2 hosts", "!OLD PLAN"}},
		"a repository is emptied": {base, func(t *testing.T) { repotest.Write(t, "repos/extras", nil) }, "", statusUnknown, "", []string{"extras has lost all or most"}},
		"a sync stops half way":   {base, syncing("extras", strings.Join(many[:3], "; ")), "", statusUnknown, "", []string{"extras has lost all or most"}},
		"a repository is renamed": {base, func(t *testing.T) {
			copyDir(t, "repos/base", "repos/core")
			removing("repos/base")(t)
			for _, host := range []string{"a", "b"} {
				edit(t, "hosts/"+host+"/etc/yum.repos.d/all.repo", "[base]", "[core]")
			}
		}, "", statusOK, "", []string{"core was called base", "!left"}},
		"a host is left out": {base, nil, "-l a", statusUnknown, "", []string{"The new plan lacks 1 host: b", "!no such host"}},
		"a pin is deleted": {base, func(t *testing.T) {
			restock(t, "base", stock+"; app-3-1")
			edit(t, "recipe.yml", `app: "2"`, "")
		}, "", statusFindings, "app-0:3-1.x86_64", []string{"app: no longer pinned to 2, and ending on 3-1"}},
		"a pin is deleted to hide drift": {newer, editing("recipe.yml", `app: "2"`, ""), "", statusFindings, "", []string{"lost their pin", "!RESOLVED"}},
		"a pin is widened":               {newer, editing("recipe.yml", `"2"`, `"*"`), "", statusFindings, "", []string{"lost their pin"}},
		"a pin is moved":                 {newer, editing("recipe.yml", `"2"`, `"3"`), "", statusOK, "", []string{"pin app (recipe.yml:1) is 3, was 2"}},
		"a pin is deleted, and holds":    {base, editing("recipe.yml", `app: "2"`, ""), "", statusOK, "", nil},
		"an approved stop": {with(func(s *sketch) { s.steps = []string{"install nothing", "update"} }), nil, "", statusUnknown, "",
			[]string{"what lies behind the stop was not planned"}},
		"a host starts elsewhere": {base, func(t *testing.T) { writeFile(t, "hosts/a/packages.txt", listingOf("app-1-1; lib-1-1; vim-1-1")) }, "", statusOK, "",
			[]string{"Hosts start with other builds of vim", "!Hosts that end differently"}},
		"a lock is lost": {with(func(s *sketch) {
			s.hosts, s.repos, s.locks = map[string]string{"a": "app-1-1" + plugin, "b": "app-1-1" + plugin}, newer.repos, "0:app-2-1.*\n"
		}), editing("hosts/b/etc/yum/pluginconf.d/versionlock.list", "0:", "# 0:"), "", statusFindings, "",
			[]string{"1 of 2 hosts affected", "Version lock: LOST 0:app-2-1.*", "Lost on 1 host: b", "versionlock.list:1: the version lock"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(c.sketch.write(t))
			expect(t, statusOK, planSketched+" -o old.json")
			if c.change != nil {
				c.change(t)
			}
			expect(t, statusOK, planSketched+" -o new.json "+c.flags)
			says(t, expect(t, c.want, "diff old.json new.json --verbose -o - -o diff.json"), c.says...)
			if got := fmt.Sprint(readJSON[plan.Diff](t, "diff.json").Causes); got != "["+c.causes+"]" {
				t.Errorf("the causes are %s, want %s", got, c.causes)
			}
			if out := expect(t, c.want, "diff old.json new.json"); strings.Count(out, "\n") > 50 {
				t.Errorf("more than a screen:\n%s", out)
			}
		})
	}
}

func TestWaiversInADiff(t *testing.T) {
	t.Chdir(sketch{hosts: map[string]string{"a": "app-1-1", "b": "app-1-1"}, repos: one("app-2-1"), pins: `app: "2"`, steps: []string{"update"}}.write(t))
	const bare = "- {key: 'package-drift:app', reason: Agreed, expires: 2031-01-31}\n"
	writeFile(t, "bare.yml", bare)
	writeFile(t, "named.yml", bare+"- {key: 'package-drift:app', actual: 4, reason: Agreed too}\n")
	writeFile(t, "renewed.yml", strings.Replace(bare, "2031", "2032", 1))
	writeFile(t, "none.yml", "waivers: []\n")
	expect(t, statusOK, planSketched+" -o clean.json")
	restock(t, "a", "app-2-1; app-3-1")
	expect(t, statusOK, planSketched+" -o three.json")
	expect(t, statusOK, planSketched+" --waivers bare.yml --as-of 2031-01-01 -o waived.json")
	expect(t, statusOK, planSketched+" -l a -o three-on-a.json")
	restock(t, "a", "app-2-1; app-4-1")
	expect(t, statusOK, planSketched+" -o four.json")
	const valid, expired = " --as-of 2031-01-31", " --as-of 2031-02-01"
	for line, want := range map[string]status{
		"three-on-a.json three.json --waivers bare.yml" + valid:  statusOK,
		"three.json four.json --waivers bare.yml" + valid:        statusFindings,
		"clean.json four.json --waivers bare.yml" + valid:        statusFindings,
		"three.json four.json --waivers named.yml" + valid:       statusOK,
		"waived.json waived.json" + valid:                        statusOK,
		"waived.json waived.json" + expired:                      statusFindings,
		"three.json three.json --waivers bare.yml" + expired:     statusFindings,
		"waived.json three.json --waivers none.yml" + expired:    statusFindings,
		"waived.json three.json --waivers renewed.yml" + expired: statusOK,
		"waived.json clean.json --waivers bare.yml" + expired:    statusOK,
	} {
		expect(t, want, "diff "+line)
	}
	says(t, expect(t, statusFindings, "diff three.json four.json --waivers bare.yml"+valid), `bare.yml:1 does not cover package-drift:app at 4`, `actual: "4"`)
	says(t, expect(t, statusFindings, "diff waived.json three.json"+expired), "whose waiver has expired", "Expired: package-drift:app")

	// A plan holds a waiver to its actual too.
	writeFile(t, "three.yml", "- {rule: package-drift, actual: 3, reason: Agreed}\n")
	expect(t, statusFindings, "plan "+onSketch+" --recipe recipe.yml --no-fixes --waivers three.yml")
}

func TestWaivedStopIsUnknown(t *testing.T) {
	t.Chdir(sketch{hosts: one("app-1-1"), repos: one("app-2-1"), steps: []string{"install nothing", "update"}}.write(t))
	writeFile(t, "w.yml", "- {rule: transaction-fails, reason: Gone on the day}\n")
	says(t, expect(t, statusUnknown, "plan "+onSketch+" --recipe recipe.yml --waivers w.yml"), "what lies behind it was not planned")
	expect(t, statusOK, planSketched+" --waivers w.yml")
}

// Two hosts with one set of settings see different builds, since their commands differ.
func TestBuildsAreSeenByCommand(t *testing.T) {
	dir := sketch{hosts: map[string]string{"a": "lib-1-1", "b": "lib-1-1"}, repos: one("app-2-1"), conf: "exclude=app"}.write(t)
	writeFile(t, filepath.Join(dir, "recipe.yml"),
		"steps:\n- {name: Install, hosts: a, yum: install app}\n- {name: Install, hosts: b, yum: install app --disableexcludes=all}\n")
	builds := planSketch(t, dir, "--no-fixes").Builds["app"]
	if len(builds) != 1 || slices.ContainsFunc(builds, func(b plan.Build) bool { return b.Hidden }) {
		t.Errorf("b installs app, and the plan has %+v", builds)
	}
}

func TestDiffOfAssumedHosts(t *testing.T) {
	enterExample(t, "pinned-upgrade")
	const assumed = "plan -i inventory.ini --snapshot repos --assume-installed 3.9.83 --fail-on never --no-fixes -o "
	expect(t, statusOK, assumed+"old.json")
	expect(t, statusOK, "plan "+onSketch+" --fail-on never --no-fixes -o captured.json")
	says(t, expect(t, statusUnknown, "diff captured.json old.json"), "only assumes")

	m := readMirror(t, "repos")
	m["rhel-7-server-rpms"] = slices.DeleteFunc(m["rhel-7-server-rpms"], func(h index.Header) bool { return h.NEVRA.Name == "iptables" })
	m.write(t)
	expect(t, statusOK, assumed+"new.json")
	says(t, expect(t, statusOK, "diff old.json new.json --verbose"), "Hosts that start differently", "iptables", "!Hosts that end differently")
}
