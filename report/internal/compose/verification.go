package compose

import (
	"fmt"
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
		Tally:  commas(differingTally(v, known), counted(len(known), "difference"), countedAs(len(unknown), "not compared"), countedAs(len(v.Due), "still due")),
		Hosts:  distinct(slices.Concat(v.Hosts, v.Due, v.Unplanned, differenceHosts(v.Differences))),
		Footer: inputsFooter(v.Inputs),
		Sections: []outline.Section{
			differenceSection("Differences", "difference", outline.Badge{Word: "differs", Tone: outline.Bad}, known),
			differenceSection("Could not be compared", "gap", outline.Badge{Word: "unknown", Tone: outline.Caution}, unknown),
			bulletSection("Changed since the plan", "changed input", outline.Notable, each(v.Since, differenceMessage)),
			bulletSection("Not checked", "unmade check", outline.Notable, v.NotChecked),
			inputSection(v.Inputs),
		},
	}
	var status outline.Status
	d.Verdict, d.Meaning, status = judgeVerification(v)

	var s screen
	s.add(verificationNotes(v)...)
	s.add(differenceDigest("Changed", only(known, func(d plan.Difference) bool { return d.Builds == nil }))...)
	s.add(packageDifferences(known)...)
	s.add(differenceDigest("Unknown", unknown)...)
	s.add(otherHosts(v)...)
	s.add(listed("Since the plan", each(v.Since, differenceMessage))...)
	for _, part := range s {
		d.Lead = append(d.Lead, part.Blocks...)
	}
	s.spare(listed("Not checked", v.NotChecked)...)
	s.spare(plannedAges(v.Inputs)...)
	d.Screen = s
	d.Cases = append([]outline.Case{verdictCase(d, status)}, each(v.Differences, differenceCase)...)
	return d
}

// plannedAges makes clear that the times are those of the plan's inputs, and not of today's.
func plannedAges(inputs []plan.Input) []outline.Block {
	return each(ageBlocks(inputs), func(b outline.Block) outline.Block {
		if p, ok := b.(outline.Paragraph); ok {
			p.Label = "Planned as of"
			return p
		}
		return b
	})
}

func differenceMessage(d plan.Difference) string { return d.Message }

func differenceHosts(differences []plan.Difference) []string {
	return gather(differences, func(d plan.Difference) []string { return d.Hosts })
}

func differingTally(v *plan.Verification, known []plan.Difference) string {
	all := outline.Count(len(v.Hosts), "host")
	if n := len(differenceHosts(known)); n > 0 && len(v.Hosts) > 1 {
		return fmt.Sprintf("%d of %s affected", n, all)
	}
	return all
}

// verificationNotes says what makes a match mean less than it seems to.
func verificationNotes(v *plan.Verification) []outline.Block {
	var b blocks
	if len(v.OwnCaptures) > 0 {
		b.field("Stale", "These are the plan's own captures, or cannot be told from them, so they say nothing of the hosts today. Run collect again.")
		if len(v.OwnCaptures) < len(v.Hosts) {
			b.onHosts("Stale on", v.OwnCaptures)
		}
	}
	if v.PlanVerdict != plan.Clean {
		b.field("Note", fmt.Sprintf("The plan's own verdict was %q, not clean.", v.PlanVerdict))
	}
	if len(v.Hosts)+len(v.Differences) == 0 {
		b.field("Unknown", "No host of the plan was compared.")
	}
	return b
}

func otherHosts(v *plan.Verification) []outline.Block {
	var b blocks
	if len(v.Differences) == 0 {
		b.onHosts("As planned on", v.Hosts)
	}
	b.onHosts("Still due on", v.Due)
	doubted := map[string]bool{}
	for _, host := range differenceHosts(v.Differences) {
		doubted[host] = true
	}
	b.onHosts("The plan does not cover", only(v.Unplanned, func(host string) bool { return !doubted[host] }))
	return b
}

// differenceDigest gives the messages of the first few sets of hosts.
func differenceDigest(label string, differences []plan.Difference) []outline.Block {
	const sets = 3
	var b blocks
	groups := groupBy(differences, hostsKey)
	for _, same := range groups[:min(sets, len(groups))] {
		b.list(label, each(same, differenceMessage))
		b.onHosts("On", same[0].Hosts)
	}
	if len(groups) > sets {
		b.field(label, fmt.Sprintf("%d more, on other hosts.", len(slices.Concat(groups[sets:]...))))
	}
	return b
}

func hostsKey(d plan.Difference) string { return strings.Join(d.Hosts, "\x00") }

func packageDifferences(known []plan.Difference) []outline.Block {
	rows := each(only(known, func(d plan.Difference) bool { return d.Builds != nil }), func(d plan.Difference) sharedRow {
		return sharedRow{cells: packageRow(*d.Builds), hosts: d.Hosts}
	})
	if len(rows) == 0 {
		return nil
	}
	return []outline.Block{shareRows(rows, "Package", "Planned", "Found")}
}

func judgeVerification(v *plan.Verification) (verdict outline.Badge, meaning string, status outline.Status) {
	verdict.Word = string(v.Verdict)
	switch v.Verdict {
	case plan.VerifyMatches:
		verdict.Tone, meaning, status = outline.Good, "The hosts ended as the plan predicted.", outline.Passed
		if v.Mode == plan.VerifyBefore {
			meaning = "Nothing that was compared has changed since the plan was made."
		}
		if len(v.Due) > 0 && v.Mode == plan.VerifyAfter {
			meaning = "The hosts of this batch ended as the plan predicted."
		}
		if v.PlanVerdict != plan.Clean || len(v.OwnCaptures) > 0 {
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

// differenceSection has an item for the differences on each set of hosts.
func differenceSection(title, noun string, badge outline.Badge, differences []plan.Difference) outline.Section {
	s := outline.Section{Title: title, Noun: noun, Weight: outline.Essential}
	for _, same := range groupBy(differences, hostsKey) {
		subjects := distinct(each(same, func(d plan.Difference) string { return d.Subject }))
		var b blocks
		b.hosts(same[0].Hosts)
		b.list("", each(same, differenceMessage))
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
