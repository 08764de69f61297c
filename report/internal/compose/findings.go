package compose

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// findingSection has an item for the findings of each rule and cause, waived ones last.
// A cause that the report has already given, in told, is not repeated.
func findingSection(title string, weight outline.Weight, findings []plan.Finding, told string) outline.Section {
	ordered := slices.Concat(only(findings, open), only(findings, waived))
	s := outline.Section{Title: title, Noun: "finding", Weight: weight}
	printed := map[string]plan.Rule{}
	for _, alike := range groupBy(ordered, causeOf) {
		item := findingItem(alike, told, printed)
		item.Stands = len(alike)
		s.Items = append(s.Items, item)
	}
	return s
}

func open(f plan.Finding) bool   { return f.Waived == nil }
func waived(f plan.Finding) bool { return f.Waived != nil }

type cause struct {
	rule          plan.Rule
	text, subject string
	task          string
	waiver        plan.Waived
}

func causeOf(f plan.Finding) cause {
	c := cause{rule: f.Rule, text: f.Cause, task: f.Task}
	if f.Cause == "" {
		c.text, c.subject = f.Message, f.Subject
	}
	if f.Waived != nil {
		c.waiver = *f.Waived
	}
	return c
}

// findingItem adds its snippets to printed, and only points to one that is there.
func findingItem(alike []plan.Finding, told string, printed map[string]plan.Rule) outline.Item {
	first := alike[0]
	subjects := distinct(each(alike, func(f plan.Finding) string { return f.Subject }))
	hosts := gather(alike, func(f plan.Finding) []string { return f.Hosts })
	culprits := gather(alike, func(f plan.Finding) []string { return f.Culprits })

	var b blocks
	b.list("", messages(alike, len(hosts)))
	if !strings.Contains(told+"\n"+first.Message, first.Cause) {
		b.field("Cause", first.Cause)
	}
	b.hosts(hosts)
	b.field("Stops at", stopsAt(first, first.Message))
	b.names("Culprits", culprits)
	if chain := shortestChain(alike); len(chain) > 1 {
		b.add(outline.List{Label: "Why", Lines: outline.Lines(chain), Chain: true})
	} else {
		b.list("Why", chain)
	}
	b.names("Set at", distinct(each(alike, func(f plan.Finding) string { return place(f.Source) })))
	b.list("Advice", distinct(each(alike, func(f plan.Finding) string { return f.Advice })))
	for _, snippet := range distinct(each(alike, func(f plan.Finding) string { return f.Snippet })) {
		if rule, ok := printed[snippet]; ok {
			b.field("Paste", "the text under "+string(rule)+", which cures this too")
			continue
		}
		printed[snippet] = first.Rule
		b.listing("", "", snippet)
	}
	if first.Waived != nil {
		b.field("Waived", waiverText(*first.Waived))
	}

	title := string(first.Rule)
	if len(subjects) > 0 {
		title += ": " + few(subjects, 50)
	}
	return outline.Item{
		Badge: severityBadge(first), Title: title, Blocks: b,
		Hosts: hosts, Packages: slices.Concat(subjects, culprits),
	}
}

// messages says each thing once, with its hosts where they are not all of the item's.
func messages(alike []plan.Finding, allHosts int) []string {
	return each(groupBy(alike, func(f plan.Finding) string { return f.Message }), func(same []plan.Finding) string {
		hosts := gather(same, func(f plan.Finding) []string { return f.Hosts })
		if len(hosts) == 0 || len(hosts) == allHosts {
			return same[0].Message
		}
		return same[0].Message + " (on " + few(hosts, 50) + ")"
	})
}

func shortestChain(alike []plan.Finding) []string {
	var shortest []string
	for _, f := range alike {
		if len(f.Chain) > 0 && (shortest == nil || len(f.Chain) < len(shortest)) {
			shortest = f.Chain
		}
	}
	return shortest
}

func severityBadge(f plan.Finding) outline.Badge {
	switch {
	case f.Waived != nil:
		return outline.Badge{Word: "waived " + string(f.Severity)}
	case f.Severity == plan.Error:
		return outline.Badge{Word: "error", Tone: outline.Bad}
	case f.Rule.Unknown():
		return outline.Badge{Word: "unknown", Tone: outline.Caution}
	}
	return outline.Badge{Word: "warning", Tone: outline.Caution}
}

// stopsAt says where the run stops, unless told already does.
func stopsAt(f plan.Finding, told string) string {
	const late = "the masters are upgraded"
	switch {
	case f.Task != "" && f.Late && !strings.Contains(told, late):
		return f.Task + ", after " + late
	case strings.Contains(told, f.Task):
		return ""
	}
	return f.Task
}

func place(s *plan.Source) string {
	if s == nil {
		return ""
	}
	return s.String()
}

// findingTally counts findings by severity, with an adjective such as "new ".
func findingTally(findings []plan.Finding, adjective string) string {
	n := map[string]int{}
	for _, f := range findings {
		if f.Waived != nil {
			n["waived"]++
		} else {
			n[severityBadge(f).Word]++
		}
	}
	if len(findings) == 0 {
		return "no " + adjective + "findings"
	}
	return commas(counted(n["error"], adjective+"error"), counted(n["unknown"], adjective+"unknown"),
		counted(n["warning"], adjective+"warning"), countedAs(n["waived"], "waived"))
}

// countedAs is a number with an adjective, as in "2 waived", or nothing for none.
func countedAs(n int, adjective string) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n) + " " + adjective
}

func waiverText(w plan.Waived) string {
	if w.Expires == "" {
		return fmt.Sprintf("%s (%s)", w.Reason, w.Source)
	}
	return fmt.Sprintf("%s (%s, until %s)", w.Reason, w.Source, w.Expires)
}

func idleWaiverTally(idle []plan.IdleWaiver) string {
	expired := len(only(idle, func(w plan.IdleWaiver) bool { return w.Expired }))
	return commas(counted(expired, "expired waiver"), counted(len(idle)-expired, "unused waiver"))
}

func idleWaiverSection(idle []plan.IdleWaiver) outline.Section {
	items := each(idle, func(w plan.IdleWaiver) outline.Item {
		state := "Unused: "
		if w.Expired {
			state = "Expired: "
		}
		return outline.Bullet(outline.Plain(state), outline.Code(w.Target), outline.Plain(". "+waiverText(w.Waived)))
	})
	return outline.Section{Title: "Waivers to review", Noun: "idle waiver", Weight: outline.Notable, Items: items}
}
