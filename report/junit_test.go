package report_test

import (
	"encoding/xml"
	"testing"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report"
)

type junitReport struct {
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testsuite>testcase"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Failure *junitResult `xml:"failure"`
	Error   *junitResult `xml:"error"`
	Skipped *junitResult `xml:"skipped"`
}

type junitResult struct {
	Message string `xml:"message,attr"`
	Body    string `xml:",chardata"`
}

func (c junitCase) result() (string, *junitResult) {
	for status, r := range map[string]*junitResult{"failure": c.Failure, "error": c.Error, "skipped": c.Skipped} {
		if r != nil {
			return status, r
		}
	}
	return "passed", nil
}

func TestJUnitPassesOnlyWhatIsClean(t *testing.T) {
	unknown := cleanPlan()
	unknown.Verdict, unknown.Findings = plan.Unknown, failingPlan().Findings[1:]
	unexplained := cleanPlan()
	unexplained.Verdict = plan.Unknown
	waived, halfWaived := driftingPlan(), failingPlan()
	waive(waived, "- {rule: package-drift, reason: accepted}")
	waive(halfWaived, "- {rule: transaction-fails, reason: accepted}")
	verified := func(p *plan.Plan, hosts []string, differences ...plan.Difference) document {
		return verificationReport(plan.NewVerification(p, plan.VerifyAfter, hosts, differences))
	}
	for name, c := range map[string]struct {
		render document
		want   string
	}{
		"clean":                   {planReport(cleanPlan()), "passed"},
		"no findings":             {planReport(simulation()), "passed"},
		"drift":                   {planReport(driftingPlan()), "failure"},
		"fleet":                   {planReport(fleetPlan()), "failure"},
		"fails":                   {planReport(failingPlan()), "failure"},
		"unknown":                 {planReport(unknown), "error"},
		"unknown with no finding": {planReport(unexplained), "error"},
		"waived":                  {planReport(waived), "skipped"},
		"waived but unknown":      {planReport(halfWaived), "error"},
		"diff worse":              {diffReport(plan.Compare(cleanPlan(), driftingPlan())), "failure"},
		"diff better":             {diffReport(plan.Compare(driftingPlan(), &plan.Plan{Verdict: plan.Clean, Groups: cleanPlan().Groups, Moves: cleanPlan().Moves, Inputs: cleanPlan().Inputs})), "passed"},
		"diff still drifting":     {diffReport(plan.Compare(driftingPlan(), driftingPlan())), "skipped"},
		"diff still unknown":      {diffReport(plan.Compare(unknown, unknown)), "error"},
		"verify matches":          {verified(cleanPlan(), []string{"a"}), "passed"},
		"verify matches drift":    {verified(driftingPlan(), []string{"a"}), "skipped"},
		"verify differs":          {verificationReport(verification()), "failure"},
		"verify no capture":       {verified(cleanPlan(), []string{"a"}, plan.Difference{Message: "gone", Unknown: true}), "error"},
		"verify no host":          {verified(cleanPlan(), nil), "error"},
	} {
		var got junitReport
		if err := xml.Unmarshal([]byte(c.render(t, report.JUnit)), &got); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if status, _ := got.Cases[0].result(); status != c.want || got.Cases[0].Name != "verdict" {
			t.Errorf("%s: the verdict case is %s, want %s", name, status, c.want)
		}
		seen, n := map[string]bool{}, map[string]int{}
		for _, tc := range got.Cases {
			status, r := tc.result()
			if seen[tc.Name] || r != nil && (r.Message == "" || r.Body == "") {
				t.Errorf("%s: %q is repeated, or lacks its message or body", name, tc.Name)
			}
			seen[tc.Name] = true
			n[status]++
		}
		if got.Tests != len(got.Cases) || got.Failures != n["failure"] || got.Errors != n["error"] {
			t.Errorf("%s: the counts disagree with the cases, %v", name, n)
		}
		if (c.want == "passed" || c.want == "skipped") && got.Failures+got.Errors > 0 {
			t.Errorf("%s: a case fails although the verdict does not", name)
		}
	}
}
