package compose

import (
	"crypto/sha256"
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
	return findingsWith(title, weight, findings, told, recordedStory)
}

func findingsWith(title string, weight outline.Weight, findings []plan.Finding, told string, tell storyteller) outline.Section {
	s := outline.Section{Title: title, Noun: "finding", Weight: weight}
	printed := map[string]plan.Rule{}
	for _, alike := range cardsOf(findings) {
		s.Items = append(s.Items, findingItem(alike, told, printed, tell))
	}
	return s
}

// cardsOf merges the findings of one rule and cause. Reports for people count these, and not the findings.
func cardsOf(findings []plan.Finding) [][]plan.Finding {
	return groupBy(slices.Concat(only(findings, open), only(findings, waived)), causeOf)
}

func findingHosts(findings []plan.Finding) []string {
	return gather(findings, func(f plan.Finding) []string { return f.Hosts })
}

// findingAnchor names the card that a finding is on. A bad byte counts as what a saved plan has for it.
func findingAnchor(f plan.Finding) string {
	return fmt.Sprintf("finding-%.4x", sha256.Sum256([]byte(string([]rune(fmt.Sprint(causeOf(f)))))))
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
func findingItem(alike []plan.Finding, told string, printed map[string]plan.Rule, tell storyteller) outline.Item {
	first := alike[0]
	subjects := distinct(each(alike, func(f plan.Finding) string { return f.Subject }))
	hosts := findingHosts(alike)
	culprits := gather(alike, func(f plan.Finding) []string { return f.Culprits })

	var b blocks
	if said := messages(alike, len(hosts)); len(said) > 1 {
		b.add(outline.List{Lines: said})
	} else if first.Message != "" {
		b.add(outline.Paragraph{Text: said[0]})
	}
	if !strings.Contains(told+"\n"+first.Message, first.Cause) {
		b.field("Cause", first.Cause)
	}
	b.hosts(hosts)
	b.field("Stops at", stopsAt(first, first.Message))
	b.names("Written at", placesOf(alike))
	stories := tell(alike)
	if len(stories) < 2 { // or else each story names its own
		b.names("Culprits", culprits)
	}
	gist := slices.Concat(b, firstStory(stories, len(hosts)), adviceOf(first))
	for _, s := range stories {
		b.add(s.blocks(len(s.hosts) < len(hosts))...)
	}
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
		Badge: severityBadge(first), Title: title, Anchor: findingAnchor(first), Blocks: b, Gist: gist,
		Hosts: hosts, Packages: slices.Concat(subjects, culprits),
	}
}

// messages says each thing once, with its hosts where they are not all of the item's.
func messages(alike []plan.Finding, allHosts int) []outline.Text {
	return each(groupBy(alike, func(f plan.Finding) string { return f.Message }), func(same []plan.Finding) outline.Text {
		text, hosts := outline.Text{outline.Plain(same[0].Message)}, findingHosts(same)
		if len(hosts) == 0 || len(hosts) == allHosts {
			return text
		}
		return append(text, outline.Plain(" (on "), outline.Span{Text: few(hosts, 50), About: &outline.HostSet{Hosts: hosts}}, outline.Plain(")"))
	})
}

// placesOf returns the lines that some findings are about: tasks, or else settings.
func placesOf(alike []plan.Finding) []string {
	return distinct(each(alike, func(f plan.Finding) string { return place(f.Source) }))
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

// findingTally counts the cards of findings by severity, with an adjective such as "new ".
func findingTally(findings []plan.Finding, adjective string) string {
	n := map[string]int{}
	for _, card := range cardsOf(findings) {
		if f := card[0]; f.Waived != nil {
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

func idleWaiverText(w plan.IdleWaiver) outline.Text {
	state := "Unused: "
	if w.Expired {
		state = "Expired: "
	}
	return outline.Text{outline.Plain(state), outline.Code(w.Target), outline.Plain(". " + waiverText(w.Waived))}
}

func idleWaiverSection(idle []plan.IdleWaiver) outline.Section {
	items := each(idle, func(w plan.IdleWaiver) outline.Item { return outline.Bullet(idleWaiverText(w)...) })
	return outline.Section{Title: "Waivers to review", Noun: "idle waiver", Weight: outline.Notable, Items: items}
}
