package main

import (
	"encoding/json"
	"fmt"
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
			plan.Drift, []plan.Key{"package-drift:app", "input-incomplete:yum install app-2.0"},
		},
		"a pin that holds only today": {
			sketch{hosts: one(trapHost), repos: one("app-2.0-1"), pins: `app: "2.0"`, steps: []string{"remove addon", "update"}},
			plan.Clean, []plan.Key{"pin-fragile:app"},
		},
		"only the newest kernel is judged": {
			sketch{hosts: one("kernel-1-1; kernel-2-1"), repos: one("other-1-1"), pins: `kernel: "2"`, steps: []string{"install other"}},
			plan.Clean, nil,
		},
		"a rich dependency": {
			sketch{hosts: one("other-1-1"), repos: one("app-1-1 requires (a or other)"), steps: []string{"install app"}},
			plan.Fails, []plan.Key{"transaction-fails:yum install app", "input-incomplete:app"},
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

// TestCausesInWords wants a phrase in the summary, and one in what `why` says of app.
func TestCausesInWords(t *testing.T) {
	for _, c := range []struct{ has, offers, pins, step, summary, why string }{
		{"app-1-1", "app-2-1; app-3-1; tool-1-1 requires app = 3", "app: 2", "install tool", "by way of tool", "tool 1 requires app = 3"},
		{"app-1-1", "app-2-1; app-3-1; tool-1-1 conflicts app < 2", "app: 2", "install tool", "settles a conflict", "conflicts with app < 2"},
		{"old-1-1", "old-2-1; app-2-1; app-3-1 obsoletes old", "app: 2", "install old-2", "not the pinned 2", "app is installed at 3."},
		{"app-1-1; app-cli-2-1", "next-1-1 obsoletes app", "app*: 2", "update", "next 1, from repository a, obsoletes what is pinned", "next 1-1 obsoletes app 1-1"},
		{"app-1-1", "app-1-2; app-1-3", "app: 1-2", "update app", "not the pinned 1-2", "from 1-1 to 1-3"},
		{"app-1-1", "app-2-1 requires nowhere", "", "update --skip-broken", "succeeds", "is skipped"},
		{"app-2-1", "app-1-1; app-2-1", "", "install app-1", "no step goes back to the pinned 1", "stays at 2"},
		{"app-1-1 provides kernel; app-2-1 provides kernel", "app-3-1 provides kernel", "", "update --setopt=installonly_limit=2", "succeeds", "installonly_limit"},
		{"app-1-1", "app-2-1", "app: 2", "update --setopt=a.includepkgs=other", "out of sight", "left out by the includepkgs"},
	} {
		p := planSketch(t, sketch{hosts: one(c.has), repos: one(c.offers), pins: c.pins, steps: []string{c.step}}.write(t), "--no-fixes")
		if why := fmt.Sprint(must(p.Why("app", ""))); !strings.Contains(p.Summary, c.summary) || !strings.Contains(why, c.why) {
			t.Errorf("%s: %s\n%s", c.step, p.Summary, why)
		}
	}
}

func TestANewHostLacksWhatOnlyTheProductNeeds(t *testing.T) {
	dir := sketch{
		hosts: one("app-1-1 requires cni requires libc; addon-1-1 requires app; cni-1-1; libc-1-1; shell-1-1 requires libc"),
		repos: one("app-2-1 requires cni requires libc"), pins: "app: 2", steps: []string{"install app-2"},
	}.write(t)
	p := planSketch(t, dir, "--new-host")
	fresh := &p.Groups[1]
	if start := p.Start(fresh); fresh.Status != plan.StatusFails || !slices.Equal(start, []plan.Package{"libc-0:1-1.x86_64", "shell-0:1-1.x86_64"}) {
		t.Errorf("the new host starts with %q, and %s", start, fresh.Status)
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
