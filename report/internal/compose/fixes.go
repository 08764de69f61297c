package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// firstFix is the least invasive fix in a sentence, with a pointer to one that lasts.
func firstFix(fixes []plan.Fix) []outline.Block {
	if len(fixes) == 0 {
		return nil
	}
	label := "Fix"
	if len(fixes) > 1 {
		label = fmt.Sprintf("Fix 1 of %d", len(fixes))
	}
	text := sentence(brief(fixes[0].Summary, leadLength)) + " " + proof(fixes[0])
	if i := slices.IndexFunc(fixes, func(f plan.Fix) bool { return f.Durable }); i > 0 {
		text += fmt.Sprintf(" Fix %d is durable.", i+1)
	}
	return []outline.Block{outline.Field(label, text)}
}

func proof(f plan.Fix) string {
	if f.Durable {
		return fmt.Sprintf("With it the plan is %s, even once a newer build is published.", verdictAdjective(f.Verdict))
	}
	return fmt.Sprintf("With it the plan is %s, until a newer build is published.", verdictAdjective(f.Verdict))
}

func verdictAdjective(v plan.Verdict) string {
	switch v {
	case plan.Fails:
		return "still failing"
	case plan.Drift:
		return "still drifting"
	}
	return string(v)
}

func sentence(s string) string {
	if s == "" || strings.HasSuffix(s, ".") {
		return s
	}
	return s + "."
}

func fixSection(fixes []plan.Fix, nameHosts bool) outline.Section {
	s := outline.Section{Title: "Fixes", Noun: "fix", Weight: outline.Essential}
	for i, f := range fixes {
		var b blocks
		b.field("Proved", proof(f))
		var undo []string
		for _, a := range f.Actions {
			b.add(actionBlocks(a, f.Summary, nameHosts)...)
			undo = slices.Concat(a.Undo, undo)
		}
		b.list("Side effects", f.SideEffects)
		b.add(undoBlocks(f.Actions, undo)...)
		badge := outline.Badge{Word: fmt.Sprintf("fix %d", i+1), Tone: outline.Good}
		if f.Durable {
			badge.Word += ", durable"
		}
		s.Items = append(s.Items, outline.Item{Badge: badge, Title: f.Summary, Blocks: b, Hosts: fixHosts(f)})
	}
	return s
}

func actionBlocks(a plan.FixAction, told string, nameHosts bool) []outline.Block {
	var b blocks
	if sentence(a.Summary) != sentence(told) {
		b.field("", sentence(a.Summary))
	}
	if nameHosts && len(a.Commands) > 0 && len(a.Hosts) > 0 {
		b.add(outline.Names{Label: "On " + outline.Count(len(a.Hosts), "host"), Names: a.Hosts, Exact: true})
	}
	b.listing("Run as root", "sh", a.Commands...)
	b.listing("Write", "", a.Edit...)
	if len(a.Commands)+len(a.Edit) == 0 {
		b.listing(string(a.Kind), "", a.Values...)
	}
	return b
}

// undoBlocks takes the actions back, last first: in one listing if they are all on the same hosts.
func undoBlocks(actions []plan.FixAction, all []string) []outline.Block {
	var b blocks
	actions = only(actions, func(a plan.FixAction) bool { return len(a.Undo) > 0 })
	if !slices.ContainsFunc(actions, func(a plan.FixAction) bool { return !slices.Equal(a.Hosts, actions[0].Hosts) }) {
		b.listing("Undo", "sh", all...)
		return b
	}
	for _, a := range slices.Backward(actions) {
		b.names("Undo on", a.Hosts)
		b.listing("", "sh", a.Undo...)
	}
	return b
}

func fixHosts(f plan.Fix) []string {
	return gather(f.Actions, func(a plan.FixAction) []string { return a.Hosts })
}

func playbookSection(fixes []plan.Fix) outline.Section {
	s := outline.Section{Title: "Fixes as Ansible playbooks", Noun: "playbook", Weight: outline.Bulky}
	for i, f := range fixes {
		var b blocks
		for _, a := range f.Actions {
			b.listing("", "yaml", a.Playbook)
		}
		if len(b) > 0 {
			s.Items = append(s.Items, outline.Item{Title: fmt.Sprintf("Fix %d: %s", i+1, f.Summary), Blocks: b, Hosts: fixHosts(f)})
		}
	}
	return s
}
