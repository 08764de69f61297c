package report_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// The terminal report of every sample, and each ticket of the richest ones.
func TestGolden(t *testing.T) {
	for name, render := range samples() {
		formats := []report.Format{report.Table}
		if name == "drift" || name == "simulate" {
			formats = append(formats, report.Text, report.Markdown, report.Jira, report.JUnit)
		}
		for _, f := range formats {
			path, got := filepath.Join("testdata", name+"."+string(f)), render(t, f)
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(path)
			if diff := cmp.Diff(string(want), got); err != nil || diff != "" {
				t.Errorf("%s: %v (-want +got; -update rewrites it)\n%s", path, err, diff)
			}
		}
	}
}

func TestOneScreenIsEnoughToAct(t *testing.T) {
	wordy := driftingPlan()
	wordy.Summary = strings.Repeat("word ", 5000)
	wordy.Assumptions = slices.Repeat([]string{wordy.Summary}, 100)
	wordy.Findings[0].Chain = wordy.Assumptions
	for name, p := range map[string]*plan.Plan{"cluster": driftingPlan(), "fleet": fleetPlan(), "wordy": wordy} {
		got := planReport(p)(t, report.Table)
		for line := range strings.Lines(got) {
			if len(line) > 81 && !strings.Contains(line, longCommand) {
				t.Errorf("%s: wider than the screen: %q", name, line)
			}
		}
		want := regexp.MustCompile(`(?s)^DRIFT with \d+ warnings?: .* of \d+ hosts affected.*Cause: .*atomic-openshift +3.9.83 +3.10.148 +3.10.149 +DRIFT` +
			`.*Why.*Warning.*Fix 1 of 2: .*durable\..*` + regexp.QuoteMeta(longCommand) + `\n.*--verbose`)
		if !want.MatchString(got) {
			t.Errorf("%s: the screen lacks the verdict, cause, packages, why, a warning or the fix:\n%s", name, got)
		}
		for _, width := range []int{1, 60, 80, 200} {
			if got := terminalReport(t, p, report.Options{Width: width}); strings.Count(got, "\n") > 50 {
				t.Errorf("%s has %d lines at width %d", name, strings.Count(got, "\n"), width)
			}
		}
	}
}

func terminalReport(t *testing.T, p *plan.Plan, o report.Options) string {
	t.Helper()
	var out strings.Builder
	if err := report.Plan(&out, p, report.Table, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestReleaseIsShownWhereItIsWhatDrifts(t *testing.T) {
	p := driftingPlan()
	for _, g := range p.Groups {
		g.Pinned[0] = plan.Pinned{Name: "app", Before: "app-0:1.0-1.noarch", After: "app-0:2.0-2.noarch", Pin: "2.0-1", Drift: true}
		g.Pinned[1] = plan.Pinned{Name: "lib", Before: "lib-0:1.0-1.noarch", After: "lib-0:2.0-1.noarch", Pin: "2.0-1"}
	}
	got := planReport(p)(t, report.Text)
	for _, want := range []string{"app: before 1.0-1, pinned 2.0-1, predicted 2.0-2, DRIFT", "lib: before 1.0, pinned 2.0, predicted 2.0, on pin"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestColourAndWidthChangeNoWord(t *testing.T) {
	render := func(o report.Options) string { return terminalReport(t, driftingPlan(), o) }
	plain, coloured := render(report.Options{}), render(report.Options{Colour: true})
	if strings.Contains(plain, "\x1b") || !strings.Contains(coloured, "\x1b[31matomic-openshift ") {
		t.Error("colour does not follow the option")
	}
	if diff := cmp.Diff(plain, regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, "")); diff != "" {
		t.Errorf("colour changes the text:\n%s", diff)
	}
	for _, width := range []int{1, 50, 80, 500} {
		if !strings.Contains(render(report.Options{Width: width, Verbose: true}), longCommand+"\n") {
			t.Errorf("at width %d a command is not whole", width)
		}
	}
}

func TestHereDocumentIsNotIndented(t *testing.T) {
	p := driftingPlan()
	command := "cat >>versionlock.list <<'EOF'\n0:origin-3.10.0-*\nEOF"
	p.Fixes[0].Actions[0].Commands = []string{command}
	for _, f := range []report.Format{report.Table, report.Text, report.Markdown, report.Jira} {
		if !strings.Contains(planReport(p)(t, f), "\n"+command+"\n") {
			t.Errorf("%s: the command would not paste", f)
		}
	}
}

func TestTicketsFitTheirDestinations(t *testing.T) {
	huge := driftingPlan()
	huge.Summary = strings.Repeat("*|é ", 50_000)
	huge.Findings[0].Message, huge.Groups[0].Hosts[0] = huge.Summary, huge.Summary
	fleet := fleetPlan()
	var differences []plan.Difference
	for _, host := range allHosts(fleet) {
		differences = append(differences, plan.Difference{Hosts: []string{host}, Subject: "kernel", Actual: host, Message: "It differs."})
	}
	documents := map[string]document{
		"fleet": planReport(fleet), "huge text": planReport(huge), "diff": diffReport(plan.Compare(cleanPlan(), fleet)),
		"verify": verificationReport(plan.NewVerification(fleet, plan.VerifyAfter, allHosts(fleet), differences)),
	}
	for i, f := range []report.Format{report.Text, report.Jira, report.Markdown} {
		limit := []int{4000, 32767, 65536}[i]
		for name, render := range documents {
			got := render(t, f)
			if size := len(got) + strings.Count(got, "\n"); size >= limit { // with CRLF
				t.Errorf("%s as %s: %d bytes", name, f, size)
			}
			if !strings.Contains(got, "Left out to fit: ") || !strings.Contains(got, "sha256:") {
				t.Errorf("%s as %s does not say what was left out, or what was planned", name, f)
			}
			if strings.Count(got, "{noformat}")%2+strings.Count(got, "```")%2 != 0 {
				t.Errorf("%s as %s is cut inside a listing", name, f)
			}
		}
	}
}

func TestCutAccountsForEveryFinding(t *testing.T) {
	p := fleetPlan()
	if shown := regexp.MustCompile(`(?m)^(ERROR|WARNING) `).FindAllString(terminalReport(t, p, report.Options{Verbose: true}), -1); len(shown) != len(p.Findings) {
		t.Errorf("the whole report shows %d of %d findings", len(shown), len(p.Findings))
	}
	for _, f := range []report.Format{report.Text, report.Jira, report.Markdown} {
		got := planReport(p)(t, f)
		shown := len(regexp.MustCompile(`(?m)^(h4\. |#### )?(ERROR|WARNING) `).FindAllString(got, -1))
		notice := regexp.MustCompile(`Left out to fit: (\d+) findings`).FindStringSubmatch(got)
		if notice == nil || shown == 0 || notice[1] != strconv.Itoa(len(p.Findings)-shown) {
			t.Errorf("%s shows %d of %d findings, and says %q", f, shown, len(p.Findings), notice)
		}
		if !strings.Contains(got, longCommand) {
			t.Errorf("%s: findings crowd out the first fix", f)
		}
	}
}

func TestSavedPlanRendersTheSameBytes(t *testing.T) {
	for name, p := range map[string]*plan.Plan{
		"drift": driftingPlan(), "clean": cleanPlan(), "fails": failingPlan(), "simulate": simulation(),
		"hostile": planted(driftingPlan(), hostile+"\xff\uFFFD"),
	} {
		saved, err := plan.Read(strings.NewReader(planReport(p)(t, report.JSON)))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, f := range report.Formats() {
			if diff := cmp.Diff(planReport(p)(t, f), planReport(saved)(t, f)); diff != "" {
				t.Errorf("%s as %s:\n%s", name, f, diff)
			}
		}
	}
}

func TestYAMLHoldsTheSameDataAsJSON(t *testing.T) {
	documents := samples()
	documents["hostile"] = planReport(planted(driftingPlan(), hostile))
	for name, render := range documents {
		var fromJSON, fromYAML any
		if err := errors.Join(json.Unmarshal([]byte(render(t, report.JSON)), &fromJSON), yaml.Unmarshal([]byte(render(t, report.YAML)), &fromYAML)); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		want, _ := json.Marshal(fromJSON)
		got, _ := json.Marshal(fromYAML)
		if !bytes.Equal(want, got) {
			t.Errorf("%s:\n%s", name, cmp.Diff(string(want), string(got)))
		}
	}
}

func TestYAMLQuotesWhatAnsibleWouldRetype(t *testing.T) {
	for _, value := range []string{"3.10", "yes", "Off", "1:30", "0644", "~", "2030-01-01"} {
		p := cleanPlan()
		p.Variables[0].Value = value
		if !strings.Contains(planReport(p)(t, report.YAML), `value: "`+value+`"`) {
			t.Errorf("%s is not quoted", value)
		}
	}
}

func TestFormatNames(t *testing.T) {
	if f, err := report.ParseFormat("JSON"); f != report.JSON || err != nil {
		t.Errorf("ParseFormat(JSON) = %q, %v", f, err)
	}
	if _, err := report.ParseFormat("pdf"); err == nil || !strings.Contains(err.Error(), "table, json") {
		t.Errorf("the error should list the formats: %v", err)
	}
	if f, ok := report.FormatOf("out/Plan.HTML"); f != report.HTML || !ok {
		t.Errorf("FormatOf = %q, %v", f, ok)
	}
	if report.Plan(&bytes.Buffer{}, cleanPlan(), "pdf", report.Options{}) == nil {
		t.Error("an unknown format was written")
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("disk full") }

func TestWriteErrorsAreReturned(t *testing.T) {
	for _, f := range report.Formats() {
		if report.Plan(fullDisk{}, cleanPlan(), f, report.Options{}) == nil {
			t.Errorf("%s hides a failed write", f)
		}
	}
}

// Whatever Read accepts can be rendered and compared.
func FuzzSavedPlan(f *testing.F) {
	for _, p := range []*plan.Plan{failingPlan(), simulation(), driftingPlan()} {
		data, _ := json.Marshal(p)
		f.Add(data)
	}
	f.Add([]byte(`{"format_version":"1.0","kind":"recipe","verdict":"drift","findings":[{"severity":"error"}],"fixes":[{"actions":[{}]}],` +
		`"groups":[{"id":1,"pinned":[{}],"steps":[{}],"changes":[{}],"images":[{"drift":true}]}],"nodes":[{}],"assumptions":[""]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := plan.Read(bytes.NewReader(data))
		if err != nil {
			return
		}
		for _, format := range report.Formats() {
			for _, render := range []document{planReport(p), diffReport(plan.Compare(cleanPlan(), p))} {
				if got := render(t, format); strings.Contains(got, "\x1b") || format == report.Text && len(got) >= 4000 {
					t.Errorf("%s has an escape, or is too long: %q", format, got)
				}
			}
		}
	})
}

func BenchmarkFleet(b *testing.B) {
	render := planReport(fleetPlan())
	for _, f := range report.Formats() {
		b.Run(string(f), func(b *testing.B) {
			for b.Loop() {
				render(b, f)
			}
		})
	}
}
