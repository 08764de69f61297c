package main

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/planner/plan"
)

func TestRecipeFindings(t *testing.T) {
	for name, c := range map[string]struct {
		sketch
		verdict plan.Verdict
		keys    []plan.Key
	}{
		"the longer glob judges": {
			sketch{hosts: one("app-cli-1.0-1"), repos: one("app-cli-2.1-1"), pins: `"app*": "2", "app-c*": "2.0"`, steps: []string{"update"}},
			plan.Drift, []plan.Key{"pin-unavailable:app-c*", "package-drift:app-cli"},
		},
		"a step that is only tried": {
			sketch{hosts: one("app-1.0-1"), repos: one("app-2.0-1"), pins: `app: "2.0"`, steps: []string{"install --assumeno app-2.0"}},
			plan.Drift, []plan.Key{"package-drift:app"},
		},
		"a pin that holds only today": {
			sketch{hosts: one(trapHost), repos: one("app-2.0-1"), pins: `app: "2.0"`, steps: []string{"remove addon", "update"}},
			plan.Clean, []plan.Key{"pin-fragile:app"},
		},
		"an answer that turns on hash order": {
			sketch{hosts: one("other-1-1"), repos: one("whole-1-1; left-1-1 obsoletes whole; right-1-1 obsoletes whole"), steps: []string{"install whole"}},
			plan.Unknown, []plan.Key{"order-dependent:yum install whole"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := planSketch(t, c.write(t))
			var keys []plan.Key
			for _, f := range p.Findings {
				keys = append(keys, f.Key)
			}
			if p.Verdict != c.verdict || !slices.Equal(keys, c.keys) {
				t.Errorf("%s: %q", p.Verdict, keys)
			}
		})
	}
}

func TestNetChangesFoldTheSteps(t *testing.T) {
	p := planSketch(t, sketch{
		hosts: one("app-1-1; back-1-1; down-2-1"), repos: one("app-2-1; app-3-1; back-1-1; down-1-1; passing-1-1"),
		steps: []string{"install app-2 passing", "remove back passing", "install app-3 back", "downgrade down"},
	}.write(t))
	var got []string
	for _, c := range p.Groups[0].Changes {
		got = append(got, strings.Join([]string{string(c.Action), c.Name(), c.From.Version(), c.To.Version()}, " "))
	}
	if !slices.Equal(got, []string{"update app 1 3", "downgrade down 2 1"}) {
		t.Errorf("net changes: %q", got)
	}
}

func TestTheEndStateHasRPMsOwnRemovals(t *testing.T) {
	p := planSketch(t, sketch{
		hosts: one("app-1-1; first-1-1 obsoletes old; old-1-1"), repos: one("app-2-1 obsoletes old"), steps: []string{"update"},
	}.write(t))
	g := &p.Groups[0]
	if end := p.End(g); !slices.Equal(end, []plan.Package{"app-0:2-1.x86_64", "first-0:1-1.x86_64"}) || !g.Changes[1].Unlisted {
		t.Errorf("the host ends with %q, by %+v", end, g.Changes)
	}
	checkExplained(t, p)
}

func TestACommandsPasswordsStayOutOfThePlan(t *testing.T) {
	p := planSketch(t, sketch{
		hosts: one(trapHost), repos: one(trapAt2 + "; " + trapAt3), pins: `app: "2.0"`,
		steps: []string{"install app-2.0 --setopt=proxy_password=hunter2 --seto a.password=hunter2 --setopt=proxy=http://me:hunter2@proxy.invalid"},
	}.write(t))
	if text := string(must(json.Marshal(p))); strings.Contains(text, "hunter2") || p.Verdict != plan.Drift {
		t.Errorf("the plan is %s", text)
	}
}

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
