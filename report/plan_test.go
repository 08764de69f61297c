package report_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report"
)

var forPeople = []report.Format{report.Table, report.Text, report.Markdown, report.Jira, report.HTML, report.JUnit}

// runOf is a clean run of one step on one dnf host.
func runOf(changes ...plan.Change) *plan.Plan {
	p := &plan.Plan{FormatVersion: plan.FormatVersion, Kind: plan.KindRecipe, Verdict: plan.Clean}
	step := plan.Step{Task: "patch", Command: []string{"upgrade"}, Outcome: plan.OutcomeChanges}
	for i, c := range changes {
		p.Moves = append(p.Moves, plan.Move{Change: c, Motive: plan.Motive{Reason: plan.Requested, Argument: c.Name()}})
		step.Moves = append(step.Moves, plan.MoveID(i))
	}
	p.Groups = []plan.Group{{ID: 1, Hosts: []string{"web1"}, Manager: "dnf", Status: plan.StatusCompletes, Steps: []plan.Step{step}, Changes: changes}}
	return p
}

func updating(from, to plan.Package) plan.Change {
	return plan.Change{Action: plan.Update, From: from, To: to}
}

func wantMatches(t *testing.T, got string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(got) {
			t.Errorf("no match for %s in:\n%.4000s", pattern, got)
		}
	}
}

func TestVersionsTellBuildsApart(t *testing.T) {
	p := runOf(
		plan.Change{Action: plan.Install, To: "kernel-0:3.10.0-957.10.1.el7.x86_64"},
		updating("bash-0:4.2-1.el7.x86_64", "bash-0:4.3-1.el7.x86_64"),
		updating("curl-0:7.29-1.el7.x86_64", "curl-0:7.29-2.el7.x86_64"),
		updating("curl-0:7.29-1.el7.i686", "curl-0:7.29-2.el7.i686"),
		updating("tool-0:2.0-1.noarch", "tool-1:1.0-1.noarch"),
	)
	p.Installed = []plan.Stock{{Groups: []plan.GroupID{1}, Packages: []plan.Package{"kernel-0:3.10.0-957.5.1.el7.x86_64"}}}
	wantMatches(t, planReport(p)(t, report.Table), `^Changes: 4 packages updated and 1 installed, on 1 host\.$`,
		`^kernel +install +- +3.10.0-957.10.1.el7$`, `^bash +update +4.2 +4.3$`, `^curl +update +7.29-1.el7 +7.29-2.el7$`,
		`^curl.i686 +update`, `^tool +update +2.0-1 +1:1.0-1$`)
	p.Groups[0].Assumed = true
	wantMatches(t, planReport(p)(t, report.Table), `^curl +update +7.29 +7.29-2.el7$`)
	p = runOf(updating("a-0:0-assumed.noarch", "a-0:1-1.noarch"), updating("b-0:2-assumed.noarch", "b-1:3-1.noarch"))
	wantMatches(t, planReport(p)(t, report.Table), `^a +update +assumed +1$`, `^b +update +2 +3$`)
}

func TestLongNameTakesOneLineMore(t *testing.T) {
	changes := []plan.Change{updating("a-0:1-1.noarch", "a-0:2-1.noarch"), updating("b-0:1-1.noarch", "b-0:2-1.noarch")}
	long := plan.Package(strings.Repeat("n", 70))
	wantMatches(t, planReport(runOf(append(changes, updating(long+"-0:1-1.noarch", long+"-0:2-1.noarch"))...))(t, report.Table),
		`^PACKAGE  ACTION  FROM  TO\na        update  1     2\nb        update  1     2\nn{70}\n         update  1     2$`)
}

func TestWarningsAreInTheFirstLine(t *testing.T) {
	for _, f := range forPeople {
		got := planReport(cleanPlan())(t, f)
		first, _, _ := strings.Cut(got, "\n")
		if f == report.HTML || f == report.JUnit {
			first = regexp.MustCompile(`<title>.*|<system-out>.*`).FindString(got)
		}
		at := strings.Index(got, "One newer build would break the pin.")
		if !strings.Contains(first, "CLEAN with 1 warning") || at < 0 || at > strings.Index(got, "atomic-openshift-clients") {
			t.Errorf("%s starts %q, or has its warning below the table", f, first)
		}
	}
}

func TestPlaybookOnDnfHosts(t *testing.T) {
	p := runOf(updating("app-0:1-1.noarch", "app-0:3-1.noarch"))
	p.Kind, p.Verdict, p.Summary = "playbook", plan.Drift, "app ends on 3."
	p.Inputs = []plan.Input{
		{Kind: plan.InputPlaybook, Name: "site.yml"},
		{Kind: plan.InputHosts, Name: "captures", Time: "2030-01-02T03:04:05Z", Latest: "2030-01-05T00:00:00Z"},
		{Kind: plan.InputRepository, Name: "baseos", Time: "2029-12-01T10:00:00Z"},
	}
	g, task := &p.Groups[0], &plan.Source{File: "roles/app/tasks/main.yml", Line: 12}
	g.Steps[0].Source, g.Modules = task, map[string]plan.Module{"nodejs": {State: "enabled", Stream: "20"}}
	g.Pinned = []plan.Pinned{{Name: "app", Before: g.Changes[0].From, After: g.Changes[0].To, Pin: "2", Drift: true}}
	drift := plan.NewFinding(plan.PackageDrift, "app", g.Hosts, p.Summary)
	drift.Chain, drift.Source = []string{"It is recorded."}, task
	p.Findings = []plan.Finding{drift}

	wantMatches(t, planReport(p)(t, report.Table), `^Playbook site.yml: `, `^Finding: package-drift, at roles/app/tasks/main.yml:12$`,
		`^Step: patch \(roles/app/tasks/main.yml:12\)$`, `^nodejs +enabled +20`, `^As of: captures 2030-01-02 to 2030-01-05; repositories 2029-12-01\.$`)
	wantMatches(t, terminalReport(t, p, report.Options{Verbose: true}), `dnf upgrade +DRIFT`, `baseos, of 2029-12-01 10:00 UTC`)
	for _, f := range forPeople {
		got := planReport(p)(t, f)
		if word := regexp.MustCompile(`(?i)yum|openshift`).FindString(got); word != "" || !strings.Contains(got, "main.yml:12") || !strings.Contains(got, "nodejs") {
			t.Errorf("%s speaks of %q, or lacks the task's line or the stream", f, word)
		}
	}
}

func TestEachHostHasItsOwnWhy(t *testing.T) {
	p := runOf(updating("app-0:1-1.noarch", "app-0:3-1.noarch"))
	other := p.Groups[0]
	other.ID, other.Hosts, other.Steps = 2, []string{"web2"}, []plan.Step{{Task: "patch", Outcome: plan.OutcomeChanges, Moves: []plan.MoveID{1}}}
	p.Groups, p.Moves = append(p.Groups, other), append(p.Moves, p.Moves[0])
	p.Moves[1].Argument = "app*"
	p.Verdict, p.Findings = plan.Drift, []plan.Finding{plan.NewFinding(plan.PackageDrift, "app", allHosts(p), "app ends on 3.")}
	p.Findings[0].Chain = []string{"That of web1 alone."}
	for _, f := range forPeople[1:] {
		wantMatches(t, planReport(p)(t, f), `(?s)Why, on .*web1.*app(&#34;|") selects.*Why, on .*web2.*app\\?\*(&#34;|") selects`)
	}
	wantMatches(t, planReport(p)(t, report.Table), `^Why, on 1 host: web1$`, `^It goes another way on 1 host: see updrift why PLAN.json app\.$`)
}

func TestCutTicketKeepsWhatItRecommends(t *testing.T) {
	p := fleetPlan()
	bulky := p.Fixes[0]
	bulky.Actions = slices.Clone(bulky.Actions)
	bulky.Actions[0].Undo = []string{strings.Repeat("x", 70_000)}
	p.Fixes = []plan.Fix{bulky, p.Fixes[0], p.Fixes[0], p.Fixes[1]}
	locked := patchedFleet(500)
	locked.Held = []plan.Held{{Groups: []plan.GroupID{7}, Hold: plan.Hold{
		Kind: plan.HoldLocked, Build: "app-0:3-1.noarch", Pattern: "app-0:2-1", Source: &plan.Source{File: "versionlock.list", Line: 4},
	}}}
	for _, f := range []report.Format{report.Text, report.Jira, report.Markdown} {
		wantMatches(t, planReport(p)(t, f), `Fix 4 is durable`, regexp.QuoteMeta(longCommand), `^yum -y remove atomic-openshift-sdn-ovs$`, `Left out to fit: .*some detail`)
		wantMatches(t, planReport(locked)(t, f), `Lock .?app-0:2-1.? in versionlock.list:4, on 1 host`, `web7\.`)
	}
}

// Jira takes a backslash for an escape only before these characters, and otherwise shows it.
func TestJiraShowsNoBackslash(t *testing.T) {
	p := cleanPlan()
	p.Summary = "See https://mirror.example.com/list?release=7&arch=x86_64 :D ;)"
	if got := planReport(p)(t, report.Jira); regexp.MustCompile(`\\[^-#*_+?^~|%{}\[\]()!@]`).MatchString(got) {
		t.Errorf("a stray backslash in:\n%s", got)
	}
}
