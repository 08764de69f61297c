package compose

import (
	"cmp"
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
	what := fixes[0].Summary
	// One short action says just what to do, where the summary says only what for.
	if a := fixes[0].Actions; len(a) == 1 && len(a[0].Commands) > 0 && a[0].Kind != plan.FixRun && len(a[0].Summary) <= 120 {
		what = cmp.Or(a[0].Summary, what)
	}
	text := outline.Text{{Text: sentence(brief(what, leadLength)), Link: fixAnchor(0)}, outline.Plain(" " + proof(fixes[0]))}
	if i := firstDurable(fixes); i > 0 {
		text = append(text, outline.Plain(" "), outline.Span{Text: fmt.Sprintf("Fix %d", i+1), Link: fixAnchor(i)}, outline.Plain(" is durable."))
	}
	return []outline.Block{outline.Paragraph{Label: label, Text: text}}
}

func firstDurable(fixes []plan.Fix) int {
	return slices.IndexFunc(fixes, func(f plan.Fix) bool { return f.Durable })
}

func fixAnchor(i int) string { return fmt.Sprintf("fix-%d", i+1) }

// bestFix is firstFix with all that it takes to carry it out.
func bestFix(fixes []plan.Fix, nameHosts bool) []outline.Block {
	if len(fixes) == 0 {
		return nil
	}
	b := blocks(firstFix(fixes))
	f := fixes[0]
	for j, a := range f.Actions {
		if len(f.Actions) > 1 {
			b.field(fmt.Sprintf("Step %d", j+1), sentence(a.Summary))
		} else if len(a.Commands) == 0 && sentence(a.Summary) != sentence(f.Summary) {
			b.field("Change", sentence(a.Summary))
		}
		b.add(actionBlocks(a, nameHosts, f.Actions[:j])...)
	}
	b.list("Side effects", f.SideEffects)
	return b
}

func proof(f plan.Fix) string {
	if f.Verdict != plan.Clean {
		return fmt.Sprintf("It cures only a part: with it the plan is %s.", verdictAdjective(f.Verdict))
	}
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
	default:
		return string(v)
	}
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
		for j, a := range f.Actions {
			if len(f.Actions) > 1 {
				b.field(fmt.Sprintf("Step %d", j+1), sentence(a.Summary))
			} else if sentence(a.Summary) != sentence(f.Summary) {
				b.field("Change", sentence(a.Summary))
			}
			b.add(actionBlocks(a, nameHosts, f.Actions[:j])...)
			undo = slices.Concat(a.Undo, undo)
		}
		b.list("Side effects", f.SideEffects)
		gist := slices.Clone(b)
		b.add(mirrorForms(f.Actions)...)
		b.add(undoBlocks(f.Actions, undo)...)
		badge := outline.Badge{Word: fmt.Sprintf("fix %d", i+1), Tone: outline.Good}
		if f.Durable {
			badge.Word += ", durable"
		}
		s.Items = append(s.Items, outline.Item{
			Badge: badge, Title: f.Summary, Anchor: fixAnchor(i), Blocks: b, Hosts: fixHosts(f),
			Keep: i == 0 || i == firstDurable(fixes), Gist: gist, // the two that the lead recommends
		})
	}
	return s
}

// actionBlocks puts commands under their hosts, so that no filter can part the two.
func actionBlocks(a plan.FixAction, nameHosts bool, earlier []plan.FixAction) []outline.Block {
	var b blocks
	b.listing("Run as root", "sh", a.Commands...)
	if nameHosts && len(b) > 0 && len(a.Hosts) > 0 {
		on := outline.OnHosts{Label: "On", Hosts: a.Hosts, Exact: true, Blocks: b}
		if same := slices.IndexFunc(earlier, func(e plan.FixAction) bool { return len(e.Commands) > 0 && slices.Equal(e.Hosts, a.Hosts) }); same >= 0 {
			on.Again = fmt.Sprintf("as in step %d", same+1)
		}
		b = blocks{on}
	}
	b.listing(editLabel(a.Kind), "", a.Edit...)
	if a.Kind == plan.FixHoldBack {
		b.listing("Keep off the mirror", "", a.Values...)
	} else if len(a.Commands)+len(a.Edit) == 0 {
		b.listing(string(a.Kind), "", a.Values...)
	}
	return b
}

// mirrorForms gives a hold-back as each of the keepers' tools takes it.
func mirrorForms(actions []plan.FixAction) []outline.Block {
	var b blocks
	for _, a := range actions {
		for _, form := range a.Forms {
			b.field("With "+string(form.Tool), sentence(form.Summary))
			b.listing("", "", form.Lines...)
		}
	}
	return b
}

func editLabel(kind plan.FixKind) string {
	if kind == plan.FixAmend || kind == plan.FixReplace {
		return "Replace the command with"
	}
	return "Replace the old lines with"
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
		var commands blocks
		commands.listing("", "sh", a.Undo...)
		b.add(outline.OnHosts{Label: "Undo on", Hosts: a.Hosts, Exact: true, Blocks: commands})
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
