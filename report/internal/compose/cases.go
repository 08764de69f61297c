package compose

import (
	"slices"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// planCases is the verdict, then a case for each finding and for each pinned package that has none.
func planCases(p *plan.Plan, d outline.Document, tell storyteller) []outline.Case {
	cases := casesWith("updrift.findings", p.Findings, tell)
	return slices.Concat([]outline.Case{verdictCase(d, planStatus(p))}, cases, pinCases(p), waiverCases(p.IdleWaivers))
}

// planStatus passes only a clean plan. One whose every fault is waived counts as skipped.
func planStatus(p *plan.Plan) outline.Status {
	if p.Verdict == plan.Clean {
		return outline.Passed
	}
	statuses := each(p.Findings, findingStatus)
	switch {
	case slices.Contains(statuses, outline.Failed):
		return outline.Failed
	case !p.Undecided() && slices.ContainsFunc(p.Findings, waived):
		return outline.Skipped
	}
	return outline.Undecided
}

func findingStatus(f plan.Finding) outline.Status {
	switch {
	case f.Waived != nil:
		return outline.Skipped
	case f.Severity == plan.Error:
		return outline.Failed
	case f.Rule.Unknown():
		return outline.Undecided
	}
	return outline.Skipped
}

func verdictCase(d outline.Document, status outline.Status) outline.Case {
	return outline.Case{
		Suite: "updrift", Name: "verdict", Status: status,
		Message: d.Headline() + ": " + d.Meaning,
		Body:    slices.Concat([]outline.Block{outline.Field(d.Title, d.Tally)}, d.Lead, []outline.Block{outline.Note(d.Footer)}),
	}
}

func findingCases(suite string, findings []plan.Finding) []outline.Case {
	return casesWith(suite, findings, recordedStory)
}

func casesWith(suite string, findings []plan.Finding, tell storyteller) []outline.Case {
	return each(findings, func(f plan.Finding) outline.Case {
		item := findingItem([]plan.Finding{f}, "", map[string]plan.Rule{}, tell)
		if f.Message != "" {
			item.Blocks = item.Blocks[1:]
		}
		return outline.Case{
			Suite: suite, Name: string(f.Key), Status: findingStatus(f),
			Message: item.Badge.Word + ": " + f.Message, Body: item.Blocks,
		}
	})
}

// pinCases passes each pinned package that does not drift, under the name that its finding would
// have, so that CI shows one test that starts or stops failing. A run that is not known to finish passes none.
func pinCases(p *plan.Plan) []outline.Case {
	if p.Verdict == plan.Fails || slices.ContainsFunc(p.Findings, func(f plan.Finding) bool { return f.Rule.Unknown() }) {
		return nil
	}
	rows := slices.Concat(each(p.Groups, func(g plan.Group) []plan.Pinned { return g.Pinned })...)
	var cases []outline.Case
	for _, same := range groupBy(rows, func(r plan.Pinned) string { return r.Name }) {
		if !slices.ContainsFunc(same, func(r plan.Pinned) bool { return r.Drift }) {
			key := plan.NewFinding(plan.PackageDrift, same[0].Name, nil, "").Key
			cases = append(cases, outline.Case{Suite: "updrift.findings", Name: string(key), Message: same[0].Name + " does not drift."})
		}
	}
	return cases
}

func waiverCases(idle []plan.IdleWaiver) []outline.Case {
	return each(idle, func(w plan.IdleWaiver) outline.Case {
		return outline.Case{
			Suite: "updrift.waivers", Name: "waiver " + w.Target, Status: outline.Skipped,
			Message: idleWaiverTally([]plan.IdleWaiver{w}) + ": " + waiverText(w.Waived),
		}
	})
}
