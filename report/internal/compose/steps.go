package compose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// namedChanges is how many changes a step's result names, before it counts them instead.
const namedChanges = 12

// stepSection lists the steps, once for the hosts that run the same ones and fare the same.
func (v *planView) stepSection() outline.Section {
	s := outline.Section{Title: "Steps", Noun: "step list", Weight: outline.Bulky, PerHost: true}
	stepped := only(v.Groups, func(g plan.Group) bool { return len(g.Steps) > 0 })
	for _, alike := range groupBy(stepped, v.course) {
		g, hosts := &alike[0], groupHosts(alike)
		var b blocks
		b.hosts(hosts)
		var rows [][]outline.Span
		moved := map[plan.MoveID]bool{}
		for i, step := range g.Steps {
			rows = append(rows, []outline.Span{outline.Plain(taskText(step)), codeOr(command(g.Manager, step.Command), "-"), v.stepResult(alike, i)})
			for _, other := range alike {
				for _, id := range other.Steps[i].Moves {
					moved[id] = true
				}
			}
		}
		b.table(rows, "Task", "Command", "Result")
		var packages []string
		for id, m := range v.Moves {
			if moved[plan.MoveID(id)] {
				packages = append(packages, m.Name())
			}
		}
		title := cmp.Or(commas(gather(alike, func(g plan.Group) []string { return g.Roles })...), few(hosts, 40))
		s.Items = append(s.Items, outline.Item{Badge: statusBadge(g.Status), Title: title, Blocks: b, Hosts: hosts, Packages: distinct(packages)})
	}
	return s
}

// course is equal for groups with the same commands, which fail and drift alike.
func (v *planView) course(g plan.Group) string {
	var key strings.Builder
	fmt.Fprint(&key, g.Status, g.Manager)
	for _, s := range g.Steps {
		fmt.Fprintf(&key, "%q%q%q%q", taskText(s), s.Command, problems(s), v.drifting(g, s))
	}
	return key.String()
}

// drifting returns the packages that a step leaves off their pins.
func (v *planView) drifting(g plan.Group, s plan.Step) []string {
	var names []string
	for _, p := range g.Pinned {
		if p.Drift && slices.ContainsFunc(s.Moves, func(id plan.MoveID) bool {
			return v.Moves[id].To == p.After && (p.After != "" || v.Moves[id].From.Name() == p.Name)
		}) {
			names = append(names, p.Name)
		}
	}
	return names
}

// stepResult says what the i'th step does on groups that take the same course.
func (v *planView) stepResult(alike []plan.Group, i int) outline.Span {
	s := alike[0].Steps[i]
	switch {
	case s.Outcome == plan.OutcomeError && s.Ignored:
		return outline.Span{Text: "Fails, and the run goes on. " + strings.Join(problems(s), " "), Tone: outline.Caution}
	case s.Outcome == plan.OutcomeError:
		return outline.Span{Text: "FAILS. " + strings.Join(problems(s), " "), Tone: outline.Bad}
	case s.Outcome == "":
		return outline.Span{Text: "Not known", Tone: outline.Caution}
	}
	moves := each(alike, func(g plan.Group) []plan.MoveID { return slices.Concat(g.Steps[i].Moves, g.Steps[i].Fetches) })
	counts := each(moves, func(ids []plan.MoveID) int { return len(ids) })
	fewest, most := slices.Min(counts), slices.Max(counts)
	text := outline.Count(most, "change")
	switch {
	case most == 0:
		return outline.Plain("No change")
	case fewest < most && most > namedChanges:
		text = fmt.Sprintf("%d to %s, by host", fewest, text)
	case most <= namedChanges:
		text = v.sharedSummary(moves)
	}
	if slices.ContainsFunc(alike, func(g plan.Group) bool { return len(g.Steps[i].Fetches) > 0 }) {
		text = "Download only: " + text
	}
	if len(v.drifting(alike[0], s)) > 0 {
		return outline.Span{Text: "DRIFT. " + text, Tone: outline.Bad}
	}
	return outline.Plain(text)
}

// sharedSummary reads "update a, b (2); remove c". It names only what holds for every group.
func (v *planView) sharedSummary(moves [][]plan.MoveID) string {
	told := func(ids []plan.MoveID) []changeText {
		return distinct(each(v.ChangesOf(ids), func(c plan.Change) changeText {
			return changeText{name: c.Name(), action: c.Action, to: v.spell.version(c.To, versionOnly)}
		}))
	}
	shared, most := told(moves[0]), 0
	for _, ids := range moves {
		own := told(ids)
		shared, most = only(shared, func(c changeText) bool { return slices.Contains(own, c) }), max(most, len(own))
	}
	parts := each(groupBy(shared, func(c changeText) changeText { c.name = ""; return c }), func(same []changeText) string {
		text := string(same[0].action) + " " + commas(each(same, func(c changeText) string { return c.name })...)
		if same[0].to != "" {
			text += " (" + same[0].to + ")"
		}
		return text
	})
	if most > len(shared) {
		parts = append(parts, "up to "+outline.Count(most-len(shared), "change")+" that not every host has")
	}
	return strings.Join(parts, "; ")
}

func problems(s plan.Step) []string {
	return each(s.Problems, func(p plan.Problem) string { return sentence(p.Message) })
}

// command is a step's arguments behind the name of the host's manager, if that is known.
func command(manager plan.Manager, args []string) string {
	if len(args) == 0 {
		return ""
	}
	if manager != "" && !slices.Contains([]string{"yum", "dnf", string(manager)}, args[0]) {
		args = slices.Concat([]string{string(manager)}, args)
	}
	return strings.Join(each(args, quoted), " ")
}

// quoted prefers 'a*' to shellquote's a\*, since that is how people type a glob.
func quoted(arg string) string {
	if escaped := shellquote.Join(arg); escaped == arg || strings.Contains(arg, "'") {
		return escaped
	}
	return "'" + arg + "'"
}
