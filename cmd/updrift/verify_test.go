package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestVerifyWithPlainLists(t *testing.T) {
	t.Chdir(sketch{hosts: one("app-2:1-1; other-1-1"), repos: one("app-2:2-1"), steps: []string{"update"}}.write(t))
	expect(t, statusOK, "plan -i inventory.ini --hosts hosts --snapshot repos --recipe recipe.yml -o plan.json")
	for listing, want := range map[string]status{
		"app-2-1.x86_64\nother-1-1.x86_64\n":                   statusOK,
		"app-1-1.x86_64\nother-1-1.x86_64\n":                   statusFindings,
		"app-2-1.x86_64\n":                                     statusFindings,
		"app-2-1.x86_64\nother-1-1.x86_64\nstray-1-1.x86_64\n": statusFindings,
		listingOf("app-3:2-1; other-1-1"):                      statusFindings,
	} {
		writeFile(t, "after/a.txt", listing)
		expect(t, want, "verify plan.json --hosts after")
	}
}

func TestVerifyBeforeSeesWhatIsNew(t *testing.T) {
	t.Chdir(sketch{hosts: map[string]string{"a": "app-1-1", "b": "app-1-1"}, repos: one("app-2-1"), steps: []string{"update"}}.write(t))
	if err := os.RemoveAll("hosts/b/etc/yum.repos.d"); err != nil {
		t.Fatal(err)
	}
	const odd = "/etc/yum/pluginconf.d/protectbase.conf"
	writeFile(t, "hosts/a"+odd, "[main]\nenabled=1\n")
	expect(t, statusUnknown, "plan -i inventory.ini --hosts hosts --snapshot repos --recipe recipe.yml -o plan.json")
	const verify = "verify plan.json --before --hosts hosts --snapshot repos"
	expect(t, statusOK, verify)

	// A host that defines no repository would use another one.
	expect(t, statusFindings, verify+" --repo more=repos/a")
	// The plugin was approved on one host, not on both.
	writeFile(t, "hosts/b"+odd, "[main]\nenabled=1\n")
	expect(t, statusUnknown, verify)
}

func TestVerifyBeforeHoldsEachInput(t *testing.T) {
	t.Chdir(sketch{hosts: one("app-1-1"), repos: map[string]string{"base": "app-2-1", "next-off": "app-3-1"}, steps: []string{"update"}}.write(t))
	expect(t, statusOK, "plan -i inventory.ini --hosts hosts --snapshot repos --recipe recipe.yml --new-host -o plan.json")
	const verify = "verify plan.json --before --hosts hosts --offline"
	if out := expect(t, statusOK, verify+" --repo base=repos/base -i inventory.ini --verbose"); !strings.Contains(out, "next-off") {
		t.Errorf("it does not say what it left out:\n%s", out)
	}
	expect(t, statusUnknown, verify+" --repo next-off=repos/next-off")
	writeFile(t, "inventory.ini", "a\nb\n")
	expect(t, statusFindings, verify+" --snapshot repos -i inventory.ini")

	// A host that the plan knew nothing of never matches.
	expect(t, statusUnknown, "plan -i inventory.ini --hosts hosts --snapshot repos --recipe recipe.yml -o plan.json")
	copyDir(t, "hosts/a", "hosts/b")
	expect(t, statusUnknown, verify+" --snapshot repos")
}

func TestVerifyAnAssumedInstall(t *testing.T) {
	enterExample(t, "pinned-upgrade")
	expect(t, statusFindings, "plan -i inventory.ini --assume-installed 3.9.83 --snapshot repos --no-fixes -o plan.json")
	const verify = "verify plan.json --before --hosts hosts --snapshot repos"
	expect(t, statusUnknown, verify)
	expect(t, statusFindings, verify+" --repo more=repos/"+productRepo)
	expect(t, statusFindings, "verify plan.json --hosts hosts")
}

func TestVerifyBeforeNamesWhatChanged(t *testing.T) {
	const stock = "app-1-1; app-2-1; lib-1-1"
	const installed = "app-1-1 requires lib; lib-1-1; yum-plugin-versionlock-1-1"
	s := sketch{hosts: map[string]string{"a": installed, "b": installed}, repos: one(stock), locks: "0:lib-1-1.*\n", steps: []string{"update"}}
	moving := func(from, to string) func(*testing.T) {
		return func(t *testing.T) {
			if err := os.Rename(from, to); err != nil {
				t.Fatal(err)
			}
		}
	}
	for name, c := range map[string]struct {
		change func(*testing.T)
		flags  string
		want   status
		says   []string
	}{
		"nothing":             {nil, "-e level=1", statusOK, []string{"the plan's own captures"}},
		"regenerated":         {syncing("a", "lib-1-1; app-2-1; app-1-1"), "-e level=1", statusOK, nil},
		"a build arrives":     {syncing("a", stock+"; app-3-1"), "-e level=1", statusFindings, []string{"arrived: app-0:3-1.x86_64"}},
		"a file is replaced":  {syncing("a", stock+" provides x"), "-e level=1", statusFindings, []string{"replaced: lib-0:1-1.x86_64"}},
		"an exclude":          {editing("hosts/b/etc/yum.conf", "obsoletes=1", "obsoletes=1\nexclude=app"), "-e level=1", statusFindings, []string{"/etc/yum.conf:4: exclude=app is new", "1 host: b"}},
		"a lock":              {editing("hosts/a/etc/yum/pluginconf.d/versionlock.list", "0:", "#"), "-e level=1", statusFindings, []string{"versionlock.list:1: the version lock 0:lib-1-1.* is gone"}},
		"a repository's URL":  {editing("hosts/a/etc/yum.repos.d/all.repo", "file:///a", "file:///b"), "-e level=1", statusFindings, []string{"all.repo:2: [a] baseurl=file:///b, was file:///a"}},
		"a relation is lost":  {editing("hosts/a/packages.txt", "requires lib\n", ""), "-e level=1", statusUnknown, []string{"says other things"}},
		"the recipe":          {editing("recipe.yml", "update", "update lib"), "-e level=1", statusFindings, []string{"recipe.yml:3 has changed"}},
		"the recipe is gone":  {moving("recipe.yml", "steps.yml"), "-e level=1", statusUnknown, []string{"Give it with --recipe"}},
		"the recipe is moved": {moving("recipe.yml", "steps.yml"), "-e level=1 --recipe steps.yml", statusOK, nil},
		"the inventory":       {editing("inventory.ini", "b", "b x=1"), "-e level=1", statusFindings, []string{"inventory.ini:2 has changed"}},
		"it is gone":          {moving("inventory.ini", "hosts.ini"), "-e level=1", statusUnknown, []string{"Give it with -i"}},
		"it is moved":         {moving("inventory.ini", "hosts.ini"), "-e level=1 -i hosts.ini", statusOK, nil},
		"new variables": {func(t *testing.T) { writeFile(t, "group_vars/all.yml", "x: 1\n") }, "-e level=1", statusFindings,
			[]string{"group_vars/all.yml is new"}},
		"another -e":     {nil, "-e level=2", statusFindings, []string{"-e level is not as in the plan"}},
		"one more -e":    {nil, "-e level=1 -e more=1", statusFindings, []string{"without -e more"}},
		"no -e":          {nil, "", statusUnknown, []string{"made with -e level"}},
		"a password":     {nil, "-e level=1 -e ansible_become_pass=hunter2 -e db_password=hunter2", statusOK, []string{"!hunter2"}},
		"a stray":        {func(t *testing.T) { copyDir(t, "hosts/a", "hosts/c") }, "-e level=1", statusOK, []string{"does not cover 1 host: c"}},
		"a host joins":   {editing("inventory.ini", "b", "b\nc"), "-e level=1", statusFindings, []string{"nothing was predicted for them", "1 host: c"}},
		"a canary batch": {removing("hosts/b"), "-e level=1 -l a", statusOK, []string{"Still due on 1 host: b"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(s.write(t))
			expect(t, statusOK, planSketched+" -e level=1 -o plan.json")
			if c.change != nil {
				c.change(t)
			}
			out := expect(t, c.want, "verify plan.json --before --hosts hosts --snapshot repos "+c.flags)
			says(t, out, append(c.says, "!sha256:")...)
		})
	}
}

func TestVerifyFindsThePlansFilesFromElsewhere(t *testing.T) {
	dir := sketch{hosts: one("app-1-1"), repos: one("app-2-1"), steps: []string{"update"}}.write(t)
	t.Chdir(dir)
	writeFile(t, "extra.yml", "level: 1\n")
	expect(t, statusOK, planSketched+" -e @extra.yml -o plan.json")
	t.Chdir(t.TempDir())
	verify := fmt.Sprintf("verify %s/plan.json --before --hosts %[1]s/hosts --snapshot %[1]s/repos", dir)
	expect(t, statusOK, verify)
	writeFile(t, dir+"/extra.yml", "level: 2\n")
	says(t, expect(t, statusFindings, verify), "extra.yml:1 has changed")
}

func TestVerifyInBatches(t *testing.T) {
	t.Chdir(sketch{hosts: map[string]string{"a": "app-1-1", "b": "app-1-1", "c": "app-1-1"}, repos: one("app-2-1"), steps: []string{"update"}}.write(t))
	writeFile(t, "inventory.ini", "[first]\na\n[rest]\nb\nc\n")
	expect(t, statusOK, planSketched+" -o plan.json")
	expect(t, statusOK, planSketched+" -l first -o first.json")
	const verify = "verify plan.json --hosts hosts "
	says(t, expect(t, statusFindings, verify+"-l first"), "1 difference")
	writeFile(t, "hosts/a/packages.txt", listingOf("app-2-1"))
	says(t, expect(t, statusOK, verify+"-l first"), "this batch", "Still due on 2 hosts: b, c")
	writeFile(t, "hosts/b/packages.txt", listingOf("app-2-1"))
	says(t, expect(t, statusOK, verify+"-l b"), "Still due on 1 host: c")
	expect(t, statusFindings, verify)
	expect(t, statusError, verify+"-l nobody")

	// Hosts that a plan left out are named, and doubted only once they are asked for.
	says(t, expect(t, statusOK, "verify first.json --hosts hosts"), "does not cover 2 hosts: b, c")
	expect(t, statusUnknown, "verify first.json --hosts hosts -l a,b")

	// What has changed since may be why a host differs.
	restock(t, "a", "app-2-1; app-3-1")
	says(t, expect(t, statusOK, verify+"-l first --snapshot repos"), "Since the plan", "app-0:3-1.x86_64")

	removing("inventory.ini")(t)
	expect(t, statusOK, verify+"-l a,b")
	copyDir(t, "hosts/a", "hosts/d")
	writeFile(t, "hosts/c/packages.txt", listingOf("app-2-1"))
	says(t, expect(t, statusUnknown, verify), "1 host: d")
}

func TestVerifyTellsHowFreshCapturesAre(t *testing.T) {
	dir := t.TempDir()
	copyDir(t, "../../fixtures/compatibility/1.0", dir)
	t.Chdir(dir)
	const capture, verify = "hosts/web1.example.com/capture.txt", "verify plan.json --before --hosts hosts --snapshot snapshot"
	taken := func(at string) {
		text := regexp.MustCompile(`(?m)^time .*\n`).ReplaceAllString(string(must(os.ReadFile(capture))), "")
		writeFile(t, capture, strings.Replace(text, "\n", "\ntime "+at+"\n", 1))
	}
	taken("2031-01-10T08:00:00Z")
	expect(t, statusOK, "plan -i inventory.ini --hosts hosts --snapshot snapshot --recipe recipe.yml --fail-on never --no-fixes -o plan.json")
	says(t, expect(t, statusOK, verify), "the plan's own captures")
	taken("2031-01-11T08:00:00Z")
	says(t, expect(t, statusOK, verify), "!own captures", "2031-01-10")
	taken("2031-01-09T08:00:00Z")
	says(t, expect(t, statusUnknown, verify), "older than those")
}
