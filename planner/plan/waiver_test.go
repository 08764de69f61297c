package plan_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/updrift/updrift/planner/plan"
)

func waivable() *plan.Plan {
	return &plan.Plan{Verdict: plan.Drift, Findings: []plan.Finding{
		plan.NewFinding(plan.PackageDrift, "app", []string{"node1", "node2", "master1"}, ""),
		plan.NewFinding(plan.FloatingImageTag, "3.10", nil, ""),
	}}
}

func lateOn(day string) time.Time {
	at, _ := time.Parse(time.DateTime, day+" 23:59:59")
	return at
}

// marks writes each finding's hosts and waiver, then the idle waivers.
func marks(p *plan.Plan) string {
	var parts []string
	for _, f := range p.Findings {
		part := fmt.Sprint(f.Hosts)
		if f.Waived != nil {
			part += f.Waived.Reason
		}
		parts = append(parts, part)
	}
	for _, w := range p.IdleWaivers {
		parts = append(parts, fmt.Sprintf("idle(%s %s expired=%t)", w.Source, w.Target, w.Expired))
	}
	return strings.Join(parts, " ")
}

func applied(t *testing.T, p *plan.Plan, file string) *plan.Plan {
	t.Helper()
	w, err := plan.ReadWaivers("/etc/w.yml", strings.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	w.Apply(p, lateOn("2030-06-15"))
	return p
}

func TestWaivers(t *testing.T) {
	const none = "[node1 node2 master1] []"
	for _, c := range []struct{ name, file, want string }{
		{"empty file", "# none yet\n", none},
		{"empty list", "waivers:\n", none},
		{"key", "waivers:\n- key: package-drift:app\n  reason: A", "[node1 node2 master1]A []"},
		{"rule", "- {rule: floating-image-tag, reason: A}", "[node1 node2 master1] []A"},
		{"subject as typed", "- {rule: floating-image-tag, subject: 3.10, reason: A}", "[node1 node2 master1] []A"},
		{"subject pattern", "- {rule: package-drift, subject: a*, reason: A}", "[node1 node2 master1]A []"},
		{"no prefix match", "- {rule: package-drift, subject: ap, reason: A}", none + " idle(w.yml:1 package-drift ap expired=false)"},
		{"some hosts", "- {rule: package-drift, hosts: node*, reason: A}", "[master1] [node1 node2]A []"},
		{"hosts add up", "- {rule: package-drift, hosts: [node1, master1], reason: A}\n---\n- {rule: package-drift, reason: B}", "[node1 master1]A [node2]B []"},
		{"overlap is not idle", "- {rule: floating-image-tag, reason: A}\n- {rule: floating-image-tag, reason: B}", "[node1 node2 master1] []A"},
		{"hosts do not cover the run", "- {rule: floating-image-tag, hosts: [node1], reason: A}", none + " idle(w.yml:1 floating-image-tag expired=false)"},
		{"alias", "- {rule: pin-fragile, hosts: &h [node1], reason: A}\n- {rule: package-drift, hosts: *h, reason: B}", "[node2 master1] [node1]B [] idle(w.yml:1 pin-fragile expired=false)"},
		{"last day", "- {rule: package-drift, expires: 2030-06-15, reason: A}", "[node1 node2 master1]A []"},
		{"day after", "- {rule: package-drift, expires: 2030-06-14, reason: A}", none + " idle(w.yml:1 package-drift expired=true)"},
	} {
		for form, file := range savedForms(t, c.file) {
			p := applied(t, waivable(), file)
			if got := marks(p); got != c.want || p.Verdict != plan.Drift {
				t.Errorf("%s, %s: %s with verdict %s, want %s", c.name, form, got, p.Verdict, c.want)
			}
		}
	}
}

func TestWaiversOnASavedPlan(t *testing.T) {
	const file = "- {rule: package-drift, expires: 2030-07-01, reason: A}\n- {rule: pin-fragile, reason: B}"
	p := applied(t, waivable(), file)
	if diff := cmp.Diff(p, applied(t, applied(t, waivable(), file), file)); diff != "" {
		t.Errorf("applying twice differs:\n%s", diff)
	}
	if got := marks(applied(t, applied(t, waivable(), file), "[]")); got != marks(waivable()) {
		t.Errorf("another file leaves the old marks: %s", got)
	}
	var none *plan.Waivers
	if none.Apply(p, lateOn("2030-07-01")); p.Findings[0].Waived == nil {
		t.Error("a saved mark was dropped before it expired")
	}
	if none.Apply(p, lateOn("2030-07-02")); p.Findings[0].Waived != nil || !p.IdleWaivers[1].Expired {
		t.Errorf("a saved mark outlives its expiry: %s", marks(p))
	}
}

func TestReadWaiversRefuses(t *testing.T) {
	for _, c := range []struct{ file, want string }{
		{"rule: package-drift", `w.yml:1: expected "waivers:"`},
		{"- package-drift:app", "w.yml:1: a waiver needs a key or a rule"},
		{"- rule: package-drift", "w.yml:1: the waiver has no reason"},
		{"- {reason: A, subject: app}", "names no finding"},
		{"- {reason: A, key: k, rule: package-drift}", "one or the other"},
		{"- reason: A\n  rule: package_drift", `w.yml:2: "package_drift" is not a rule`},
		{"- reason: A\n  rule: package-drift\n  host: a", `w.yml:3: unknown field "host"`},
		{"- key: a\n  reason: A\n  key: b", `w.yml:3: "key" is given twice`},
		{"- {reason: A, key: k, hosts: []}", "leave it out to mean all hosts"},
		{"- {reason: A, key: k, hosts: }", "leave it out to mean all hosts"},
		{"- {reason: A, key: k, expires: }", "expires needs one value"},
		{"- {reason: A, key: k, expires: 01/02/2030}", "YYYY-MM-DD"},
		{"- {reason: A, key: k, expires: 2030-02-30}", "YYYY-MM-DD"},
		{"- key: a\n\treason: A", "w.yml:2: not valid YAML: the line is indented with a tab"},
		{strings.Repeat("#", 2<<20), "limit of 1 MiB"},
		{"- &w {key: k, reason: A, hosts: [" + strings.Repeat("a,", 60_000) + "]}\n- *w", "limit of 100000 hosts"},
	} {
		if _, err := plan.ReadWaivers("w.yml", strings.NewReader(c.file)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func FuzzReadWaivers(f *testing.F) {
	f.Add("waivers:\n- &a {rule: package-drift, subject: a*, hosts: [node1], expires: 2031-01-01, reason: A}\n- *a")
	f.Add("- key: floating-image-tag:3.10\n  reason: |\n    A\n---\n")
	f.Fuzz(func(t *testing.T, file string) {
		w, err := plan.ReadWaivers("w.yml", strings.NewReader(file))
		if err != nil {
			return
		}
		p := waivable()
		w.Apply(p, lateOn("2030-06-15"))
		occurrences := 0
		for _, finding := range p.Findings {
			occurrences += max(len(finding.Hosts), 1)
		}
		if occurrences != 4 {
			t.Errorf("a finding was lost or doubled: %s", marks(p))
		}
	})
}
