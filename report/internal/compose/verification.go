package compose

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// Verification outlines how hosts compare with their plan.
func Verification(v *plan.Verification) outline.Document {
	known := only(v.Differences, func(d plan.Difference) bool { return !d.Unknown })
	unknown := only(v.Differences, func(d plan.Difference) bool { return d.Unknown })
	d := outline.Document{
		Title:  "Check " + string(v.Mode) + " the run",
		Tally:  commas(outline.Count(len(v.Hosts), "host"), outline.Count(len(known), "difference"), countedAs(len(unknown), "not compared")),
		Footer: inputsFooter(v.Inputs),
		Sections: []outline.Section{
			differenceSection("Differences", "difference", outline.Badge{Word: "differs", Tone: outline.Bad}, known),
			differenceSection("Could not be compared", "gap", outline.Badge{Word: "unknown", Tone: outline.Caution}, unknown),
			bulletSection("Not checked", "unmade check", outline.Notable, v.NotChecked),
			inputSection(v.Inputs),
		},
	}
	var status outline.Status
	d.Verdict, d.Meaning, status = judgeVerification(v)

	var lead blocks
	if v.PlanVerdict != plan.Clean {
		lead.field("Note", fmt.Sprintf("The plan's own verdict was %q, not clean.", v.PlanVerdict))
	}
	rows := each(known, func(d plan.Difference) sharedRow {
		expected, actual := shortValues(d)
		cells := []outline.Span{outline.Code(d.Subject), codeOr(expected, "absent"), codeOr(actual, "absent")}
		return sharedRow{cells: cells, hosts: d.Hosts}
	})
	if len(rows) > 0 {
		lead.add(shareRows(rows, "Subject", "Planned", "Found"))
	} else if len(unknown) > 0 {
		lead.field("Cause", brief(unknown[0].Message, leadLength))
		lead.hosts(unknown[0].Hosts)
	} else {
		lead.hosts(v.Hosts)
	}
	d.Lead = lead
	d.Cases = append([]outline.Case{verdictCase(d, status)}, each(v.Differences, differenceCase)...)
	return d
}

func judgeVerification(v *plan.Verification) (verdict outline.Badge, meaning string, status outline.Status) {
	verdict.Word = string(v.Verdict)
	switch v.Verdict {
	case plan.VerifyMatches:
		verdict.Tone, meaning, status = outline.Good, "The hosts ended as the plan predicted.", outline.Passed
		if v.Mode == plan.VerifyBefore {
			meaning = "Nothing that was compared has changed since the plan was made."
		}
		if v.PlanVerdict != plan.Clean {
			verdict.Tone, status = outline.Caution, outline.Skipped
		}
	case plan.VerifyDiffers:
		verdict.Tone, meaning, status = outline.Bad, "The hosts did not end as the plan predicted.", outline.Failed
		if v.Mode == plan.VerifyBefore {
			meaning = "Something has changed since the plan was made. Plan again."
		}
	default:
		verdict.Tone, meaning, status = outline.Caution, "Nothing differs, but not everything could be compared.", outline.Undecided
	}
	return verdict, meaning, status
}

// oneBuild matches [epoch:]version-release.arch, or nothing, and captures the version.
var oneBuild = regexp.MustCompile(`^(?:(?:\d+:)?([^-: ]+)-[^-: ]+\.\w+)?$`)

// shortValues fits a difference into the lead's table: of builds the versions, if those tell
// them apart, and of checksums the start.
func shortValues(d plan.Difference) (expected, actual string) {
	planned, found := oneBuild.FindStringSubmatch(d.Expected), oneBuild.FindStringSubmatch(d.Actual)
	switch {
	case planned != nil && found != nil && planned[1] != found[1]:
		return planned[1], found[1]
	case strings.HasPrefix(d.Expected, "sha"):
		return brief(d.Expected, 19), brief(d.Actual, 19)
	}
	return brief(d.Expected, 100), brief(d.Actual, 100)
}

// differenceSection has an item for the differences on each set of hosts.
func differenceSection(title, noun string, badge outline.Badge, differences []plan.Difference) outline.Section {
	s := outline.Section{Title: title, Noun: noun, Weight: outline.Essential}
	for _, same := range groupBy(differences, func(d plan.Difference) string { return strings.Join(d.Hosts, "\x00") }) {
		subjects := distinct(each(same, func(d plan.Difference) string { return d.Subject }))
		var b blocks
		b.hosts(same[0].Hosts)
		b.list("", each(same, func(d plan.Difference) string { return d.Message }))
		s.Items = append(s.Items, outline.Item{
			Badge: badge, Title: few(subjects, 60), Blocks: b, Hosts: slices.Clone(same[0].Hosts), Packages: subjects, Stands: len(same),
		})
	}
	return s
}

func differenceCase(d plan.Difference) outline.Case {
	var b blocks
	b.hosts(d.Hosts)
	b.field("Planned", d.Expected)
	b.field("Found", d.Actual)
	c := outline.Case{Suite: "updrift.differences", Name: d.Subject, Status: outline.Failed, Message: d.Message, Body: b}
	if d.Unknown {
		c.Status = outline.Undecided
	}
	return c
}
