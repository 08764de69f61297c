package compose

import (
	"cmp"
	"slices"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

func endHeader() []string { return []string{"Package", "Old plan", "New plan"} }

// endComparison shows where hosts end, with the subjects of new findings first.
func endComparison(d *plan.Diff) []outline.Block {
	urgent := map[string]bool{}
	for _, name := range append(each(only(d.New, open), func(f plan.Finding) string { return f.Subject }), each(d.Unpinned, unpinnedName)...) {
		urgent[name] = true
	}
	var rows []sharedRow
	for _, g := range d.Groups {
		for _, cells := range endRows(g) {
			rows = append(rows, sharedRow{cells: cells, hosts: g.Hosts, urgent: urgent[cells[0].Text]})
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return []outline.Block{shareRows(rows, endHeader()...)}
}

func endRows(g plan.GroupDiff) [][]outline.Span {
	rows := each(g.Packages, packageRow)
	for _, image := range g.Images {
		if imageTag(image.Old) != imageTag(image.New) {
			image.Old, image.New = imageTag(image.Old), imageTag(image.New)
		}
		rows = append(rows, []outline.Span{outline.Code(image.Name + " (image)"), codeOr(image.Old, "absent"), codeOr(image.New, "absent")})
	}
	for _, m := range g.Modules {
		rows = append(rows, []outline.Span{outline.Code(m.Name + " (module)"), codeOr(m.Old, "untouched"), codeOr(m.New, "untouched")})
	}
	return rows
}

func packageRow(p plan.PackageDiff) []outline.Span {
	before, after := commas(each(p.Old, fullVersion)...), commas(each(p.New, fullVersion)...)
	if len(p.Old) == 1 && len(p.New) == 1 {
		before, after = versions(p.Old[0], p.New[0], false)
	}
	return []outline.Span{outline.Code(p.Name), codeOr(before, "absent"), codeOr(after, "absent")}
}

func diffName(p plan.PackageDiff) string { return p.Name }

// course says how far the run now gets on some hosts, if that has changed.
func course(g plan.GroupDiff) string {
	switch {
	case g.NewStatus == "":
		return "The new plan lacks"
	case g.OldStatus == "":
		return "The new plan adds"
	case g.OldStatus == g.NewStatus && g.OldStop == g.NewStop:
		return ""
	}
	switch g.NewStatus {
	case plan.StatusFails:
		if g.OldStatus == plan.StatusFails {
			return "The run fails at another task on"
		}
		return "The run now fails on"
	case plan.StatusCutShort:
		return "The run is now cut short on"
	case plan.StatusNotPlanned:
		return "Nothing is now known of"
	case plan.StatusCompletes:
	}
	return "The run now completes on"
}

// stopBlocks leaves out the hosts that the new plan lacks, which are among its doubts.
func stopBlocks(d *plan.Diff) []outline.Block {
	var b blocks
	for _, same := range groupBy(only(d.Groups, func(g plan.GroupDiff) bool { return course(g) != "" && g.NewStatus != "" }), course) {
		b.onHosts(course(same[0]), gather(same, func(g plan.GroupDiff) []string { return g.Hosts }))
	}
	return b
}

func endStateSection(groups []plan.GroupDiff) outline.Section {
	items := each(groups, func(g plan.GroupDiff) outline.Item {
		var b blocks
		b.onHosts(course(g), g.Hosts)
		b.field("Stops at", g.NewStop)
		b.field("Stopped at", g.OldStop)
		b.table(endRows(g), endHeader()...)
		names := each(g.Packages, diffName)
		return outline.Item{Title: cmp.Or(few(names, 50), "The course of the run"), Blocks: b, Hosts: g.Hosts, Packages: names}
	})
	return outline.Section{Title: "Hosts that end differently", Noun: "host group", Items: items}
}

func lostLock(c plan.SettingChange) bool { return c.Kind == plan.SettingLock && c.Event == plan.Left }

// lockBlocks marks the version locks that hosts have lost, whether or not that has changed the outcome yet.
func lockBlocks(d *plan.Diff) []outline.Block {
	losing := only(d.Starts, func(s plan.StartDiff) bool { return slices.ContainsFunc(s.Settings, lostLock) })
	if len(losing) == 0 {
		return nil
	}
	locks := gather(losing, func(s plan.StartDiff) []string {
		return each(only(s.Settings, lostLock), func(c plan.SettingChange) string { return c.Value })
	})
	text := append(outline.Text{{Text: "LOST", Tone: outline.Bad}, outline.Plain(" ")}, outline.Names{Names: locks}.Short(120)...)
	return []outline.Block{
		outline.Paragraph{Label: "Version lock", Text: text},
		outline.OnHosts{Label: "Lost on", Hosts: gather(losing, func(s plan.StartDiff) []string { return s.Hosts })},
	}
}

func settingLines(s plan.StartDiff) []string {
	lines := each(s.Settings, func(c plan.SettingChange) string {
		if c.Source.File == "" {
			return capital(c.String()) + "."
		}
		return c.Source.String() + ": " + c.String() + "."
	})
	if s.OtherSettings {
		lines = append(lines, "The package manager's settings differ.")
	}
	return append(lines, each(s.Files, func(path string) string { return path + " differs." })...)
}

// startLines sums up, without the hosts, how the starts differ.
func startLines(starts []plan.StartDiff) []string {
	lines := gather(starts, func(s plan.StartDiff) []string {
		s.Settings = only(s.Settings, func(c plan.SettingChange) bool { return !lostLock(c) })
		return settingLines(s)
	})
	if names := gather(starts, func(s plan.StartDiff) []string { return each(s.Packages, diffName) }); len(names) > 0 {
		lines = append(lines, "Hosts start with other builds of "+few(names, 100)+".")
	}
	return lines
}

func startSection(starts []plan.StartDiff) outline.Section {
	items := each(starts, func(s plan.StartDiff) outline.Item {
		var b blocks
		b.hosts(s.Hosts)
		b.field("Unknown", doubtText(s))
		b.list("", settingLines(s))
		b.table(each(s.Packages, packageRow), endHeader()...)
		item := outline.Item{Title: cmp.Or(few(each(s.Packages, diffName), 50), "Settings"), Blocks: b, Hosts: s.Hosts}
		if slices.ContainsFunc(s.Settings, lostLock) {
			item.Badge = outline.Badge{Word: "lock lost", Tone: outline.Bad}
		}
		return item
	})
	return outline.Section{Title: "Hosts that start differently", Noun: "changed start", Items: items}
}
