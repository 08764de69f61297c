package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// verb is how yum speaks of an action: as a heading in its table, and in its summary.
type verb struct {
	action           plan.Action
	heading, summary string
}

func verbs() []verb {
	return []verb{
		{plan.Install, "Installing", "Install"},
		{plan.Update, "Updating", "Upgrade"},
		{plan.Remove, "Removing", "Remove"},
		{plan.Reinstall, "Reinstalling", "Reinstall"},
		{plan.Downgrade, "Downgrading", "Downgrade"},
	}
}

// transactionSection is a simulation as yum's users know it.
func transactionSection(p *plan.Plan) outline.Section {
	var b blocks
	if p.Outcome == plan.OutcomeError {
		var reasons []string
		for _, g := range p.Groups {
			reasons = append(reasons, gather(g.Steps, problems)...)
		}
		b.field("", "yum would fail, and change nothing.")
		b.list("Error", reasons)
	} else if len(p.Changes) == 0 {
		b.field("", "Nothing to do.")
	} else {
		b.table(transactionRows(p.Changes), "Package", "Arch", "Version", "Repository", "Size")
		b.add(transactionSummary(p.Changes)...)
		for _, g := range p.Groups {
			b.names("Removed by rpm, though yum does not list them", each(only(g.Changes, func(c plan.Change) bool { return c.Unlisted }), plan.Change.Name))
		}
	}
	item := outline.Item{Blocks: b, Packages: each(p.Changes, plan.Change.Name)}
	return outline.Section{Title: "Transaction", Noun: "transaction", Weight: outline.Essential, Items: []outline.Item{item}}
}

func changesOf(changes []plan.Change, action plan.Action, dependency bool) []plan.Change {
	return only(changes, func(c plan.Change) bool {
		return c.Action == action && c.Dependency == dependency && c.ReplacedBy == ""
	})
}

func transactionRows(changes []plan.Change) [][]outline.Span {
	var rows [][]outline.Span
	add := func(heading string, changes []plan.Change) {
		if len(changes) > 0 {
			rows = slices.Concat(rows, [][]outline.Span{{outline.Plain(heading)}}, each(changes, transactionRow))
		}
	}
	for _, v := range verbs() {
		add(v.heading, changesOf(changes, v.action, false))
	}
	for _, v := range verbs() {
		add(v.heading+" for dependencies", changesOf(changes, v.action, true))
	}
	add("Replacing", only(changes, func(c plan.Change) bool { return c.ReplacedBy != "" }))
	return rows
}

func transactionRow(c plan.Change) []outline.Span {
	build, from, size := c.To, outline.Code(c.Repo), ""
	switch {
	case c.ReplacedBy != "":
		build, from = c.From, outline.Plain("by "+c.ReplacedBy.Name())
	case c.To == "":
		build, from = c.From, outline.Plain("installed")
	case c.Size > 0:
		size = yumSize(c.Size)
	}
	return []outline.Span{outline.Code(build.Name()), outline.Plain(build.Arch()), outline.Code(fullVersion(build)), from, outline.Plain(size)}
}

func transactionSummary(changes []plan.Change) []outline.Block {
	var lines []string
	for _, v := range verbs() {
		asked, needed := len(changesOf(changes, v.action, false)), len(changesOf(changes, v.action, true))
		line := strings.Join(distinct([]string{v.summary, counted(asked, "package")}), " ")
		if needed > 0 {
			line += " (+" + outline.Count(needed, "dependent package") + ")"
		}
		if asked+needed > 0 {
			lines = append(lines, line)
		}
	}
	var total int64
	for _, c := range changes {
		total += c.Size
	}
	var b blocks
	b.list("Transaction summary", lines)
	if total > 0 {
		b.field("Total download size", yumSize(total))
	}
	return b
}

// yumSize is a size as yum shows it: at most three digits, in powers of 1024.
func yumSize(bytes int64) string {
	size, unit := float64(bytes), ""
	for _, next := range []string{"k", "M", "G", "T"} {
		if size > 999 {
			size, unit = size/1024, next
		}
	}
	if unit != "" && size < 9.95 {
		return fmt.Sprintf("%.1f %s", size, unit)
	}
	return strings.TrimSpace(fmt.Sprintf("%.0f %s", size, unit))
}

func traceSection(trace []string) outline.Section {
	s := outline.Section{Title: "Resolver trace", Noun: "trace", Weight: outline.Bulky}
	var b blocks
	if b.listing("", "", trace...); len(b) > 0 {
		s.Items = []outline.Item{{Blocks: b}}
	}
	return s
}
