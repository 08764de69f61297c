package compose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// Diff outlines what changed between two plans.
func Diff(diff *plan.Diff) outline.Document {
	d := outline.Document{Title: fmt.Sprintf("Verdict %s, was %s", diff.NewVerdict, diff.OldVerdict)}
	var status outline.Status
	d.Verdict, d.Meaning, status = judge(diff)
	hosts := gather(diff.Groups, func(g plan.GroupDiff) []string { return g.Hosts })
	d.Tally = commas(findingTally(diff.New, "new "), countedAs(len(diff.Resolved), "resolved"),
		counted(len(hosts), "changed host"), idleWaiverTally(diff.IdleWaivers))
	d.Lead, d.Footer = diffLead(diff), diffFooter(diff.Inputs)

	resolved := findingSection("Resolved findings", outline.Notable, diff.Resolved, "")
	for i := range resolved.Items {
		item := &resolved.Items[i]
		item.Badge, item.Blocks = outline.Badge{Word: "resolved", Tone: outline.Good}, nil
		(*blocks)(&item.Blocks).hosts(item.Hosts)
	}
	d.Sections = []outline.Section{
		findingSection("New findings", outline.Essential, diff.New, firstNew(diff)),
		fixSection(diff.Fixes, true),
		causeSection(diff),
		resolved,
		pairSection("Changed variables", "variable", outline.Notable, diff.Variables),
		idleWaiverSection(diff.IdleWaivers),
		findingSection("Findings in both plans", outline.Detail, diff.Standing, ""),
		endStateSection(diff.Groups),
		pairSection("Inputs", "input checksum", outline.Detail, diff.Inputs),
	}

	standing := findingCases("updrift.standing", diff.Standing)
	for i := range standing {
		if standing[i].Status == outline.Failed { // only what is new fails a diff
			standing[i].Status = outline.Skipped
		}
	}
	d.Cases = slices.Concat([]outline.Case{verdictCase(d, status)}, findingCases("updrift.new", diff.New), standing,
		each(diff.Resolved, func(f plan.Finding) outline.Case {
			return outline.Case{Suite: "updrift.resolved", Name: "resolved " + string(f.Key), Message: "No longer so: " + f.Message}
		}), waiverCases(diff.IdleWaivers))
	return d
}

// judge sums up a diff. It is good news only if the new plan is clean.
func judge(d *plan.Diff) (verdict outline.Badge, meaning string, status outline.Status) {
	badge := func(word string, tone outline.Tone) outline.Badge { return outline.Badge{Word: word, Tone: tone} }
	switch {
	case d.Worse(plan.Error):
		return badge("worse", outline.Bad), "The new plan has errors that the old one lacks.", outline.Failed
	case d.Unknown():
		return badge("unknown", outline.Caution), "The new plan rests on something missing or uncertain.", outline.Undecided
	case d.Worse(plan.Warning):
		return badge("worse", outline.Caution), "The new plan has warnings that the old one lacks.", outline.Skipped
	case d.NewVerdict != plan.Clean:
		return badge("no worse", outline.Caution), "The new plan is not clean, but only for old or waived reasons.", outline.Skipped
	case len(d.Resolved) > 0:
		return badge("better", outline.Good), "The new plan is clean, and resolves findings of the old one.", outline.Passed
	case len(d.Groups)+len(d.New) > 0:
		return badge("changed", outline.Good), "The outcome differs, and the new plan is clean.", outline.Passed
	}
	return badge("same", outline.Good), "Both plans are clean, and end on the same packages.", outline.Passed
}

func diffLead(d *plan.Diff) []outline.Block {
	var lead blocks
	var causes []string
	for _, part := range []struct {
		builds []plan.Package
		verb   string
	}{{arrived(d), " arrived in"}, {d.Departed, " left"}} {
		if len(part.builds) > 0 {
			causes = append(causes, buildSummary(part.builds)+part.verb+" the repositories.")
		}
	}
	if len(d.Variables) > 0 {
		causes = append(causes, few(each(d.Variables, func(p plan.Pair) string { return p.Name }), 100)+" changed.")
	}
	lead.field("Cause", brief(strings.Join(causes, " "), leadLength))
	lead.field("New", firstNew(d))
	if c := endComparison(d); len(c.Groups) > 0 {
		lead.add(c)
	}
	lead.add(firstFix(d.Fixes)...)
	return lead
}

func firstNew(d *plan.Diff) string {
	i := slices.IndexFunc(d.New, open)
	if i < 0 {
		return ""
	}
	return brief(cmp.Or(d.New[i].Cause, d.New[i].Message), leadLength)
}

func arrived(d *plan.Diff) []plan.Package {
	return only(d.Causes, func(p plan.Package) bool { return !slices.Contains(d.Departed, p) })
}

// buildSummary reads "3.10.149 of atomic-openshift and 5 more".
func buildSummary(builds []plan.Package) string {
	return few(each(groupBy(builds, plan.Package.Version), func(same []plan.Package) string {
		return same[0].Version() + " of " + few(distinct(each(same, plan.Package.Name)), 40)
	}), 120)
}

func causeSection(d *plan.Diff) outline.Section {
	items := each(d.Causes, func(p plan.Package) outline.Item {
		verb := "Arrived: "
		if slices.Contains(d.Departed, p) {
			verb = "Left: "
		}
		item := outline.Bullet(outline.Plain(verb), outline.Code(string(p)))
		item.Packages = []string{p.Name()}
		return item
	})
	return outline.Section{Title: "Builds that changed the outcome", Noun: "build", Weight: outline.Essential, Items: items}
}

func pairSection(title, noun string, weight outline.Weight, pairs []plan.Pair) outline.Section {
	items := each(pairs, func(p plan.Pair) outline.Item {
		if p.Old == p.New {
			return outline.Bullet(outline.Code(p.Name), outline.Plain(" is still "), outline.Code(p.New))
		}
		return outline.Bullet(outline.Code(p.Name), outline.Plain(" is "), codeOr(p.New, "absent"),
			outline.Plain(", was "), codeOr(p.Old, "absent"))
	})
	return outline.Section{Title: title, Noun: noun, Weight: weight, Items: items}
}

func endHeader() []string { return []string{"Package", "Old plan", "New plan"} }

// endComparison shows where hosts end, with the subjects of new findings first.
func endComparison(d *plan.Diff) outline.Comparison {
	subjects := each(only(d.New, open), func(f plan.Finding) string { return f.Subject })
	var rows []sharedRow
	for _, g := range d.Groups {
		for _, cells := range endRows(g) {
			rows = append(rows, sharedRow{cells: cells, hosts: g.Hosts, urgent: slices.Contains(subjects, cells[0].Text)})
		}
	}
	return shareRows(rows, endHeader()...)
}

func endRows(g plan.GroupDiff) [][]outline.Span {
	var rows [][]outline.Span
	if g.OldStatus != g.NewStatus {
		status := func(s plan.Status) outline.Span { return outline.Plain(cmp.Or(string(s), "no such host")) }
		rows = append(rows, []outline.Span{outline.Plain("(the run)"), status(g.OldStatus), status(g.NewStatus)})
	}
	for _, p := range g.Packages {
		before, after := commas(each(p.Old, fullVersion)...), commas(each(p.New, fullVersion)...)
		if len(p.Old) == 1 && len(p.New) == 1 {
			before, after = versions(p.Old[0], p.New[0], false)
		}
		rows = append(rows, []outline.Span{outline.Code(p.Name), codeOr(before, "absent"), codeOr(after, "absent")})
	}
	for _, image := range g.Images {
		if imageTag(image.Old) != imageTag(image.New) {
			image.Old, image.New = imageTag(image.Old), imageTag(image.New)
		}
		rows = append(rows, []outline.Span{outline.Code(image.Name + " (image)"), codeOr(image.Old, "absent"), codeOr(image.New, "absent")})
	}
	return rows
}

func endStateSection(groups []plan.GroupDiff) outline.Section {
	items := each(groups, func(g plan.GroupDiff) outline.Item {
		var b blocks
		b.names("Hosts", g.Hosts)
		b.table(endRows(g), endHeader()...)
		packages := each(g.Packages, func(p plan.PackageDiff) string { return p.Name })
		return outline.Item{Title: outline.Count(len(g.Hosts), "host"), Blocks: b, Hosts: g.Hosts, Packages: packages}
	})
	return outline.Section{Title: "Hosts that end differently", Noun: "host group", Items: items}
}
