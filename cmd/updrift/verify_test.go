package main

import (
	"os"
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
