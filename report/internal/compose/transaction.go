package compose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// verb is how yum and dnf speak of an action: as a heading in their table, in their summary, and once it is done.
type verb struct {
	action                 plan.Action
	heading, summary, done string
}

func verbs() []verb {
	return []verb{
		{plan.Install, "Installing", "Install", "installed"},
		{plan.Update, "Updating", "Upgrade", "updated"},
		{plan.Remove, "Removing", "Remove", "removed"},
		{plan.Reinstall, "Reinstalling", "Reinstall", "reinstalled"},
		{plan.Downgrade, "Downgrading", "Downgrade", "downgraded"},
	}
}

// transactionSection is a simulation as the users of yum and dnf know it.
func (v *planView) transactionSection() outline.Section {
	var b blocks
	switch {
	case v.Outcome == plan.OutcomeError:
		b.field("", cmp.Or(string(v.Manager), "The command")+" would fail, and change nothing.")
		b.list("Error", gather(v.Groups, func(g plan.Group) []string { return gather(g.Steps, problems) }))
	case v.Outcome == "":
		b.field("", "What the command would do is not known.")
	case len(v.Changes) > 0:
		b.add(v.transaction()...)
	case len(v.Modules) > 0:
		b.field("", "No package changes.")
	default:
		b.field("", "Nothing to do.")
	}
	item := outline.Item{Blocks: b, Stands: len(v.Changes)}
	return outline.Section{Title: "Transaction", Noun: "change", Weight: outline.Essential, Quiet: len(v.Changes) == 0, Items: []outline.Item{item}}
}

func (v *planView) transaction() []outline.Block {
	var b blocks
	b.table(transactionRows(v.Changes), "Package", "Arch", "Version", "Repository", "Size")
	b.add(transactionSummary(v.Changes)...)
	for _, g := range v.Groups {
		b.names("Removed by rpm, though "+string(g.Manager)+" does not list them", each(only(g.Changes, func(c plan.Change) bool { return c.Unlisted }), plan.Change.Name))
	}
	return b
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
	b.field("Transaction summary", strings.Join(lines, "; "))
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
