package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

func groupTitle(groups []plan.Group) string {
	title := outline.Count(len(groupHosts(groups)), "host")
	if roles := gather(groups, func(g plan.Group) []string { return g.Roles }); len(roles) > 0 {
		title += " (" + commas(roles...) + ")"
	}
	return title
}

// statusBadge marks the groups on which the run does not complete.
func statusBadge(s plan.Status) outline.Badge {
	switch s {
	case plan.StatusCompletes:
		return outline.Badge{}
	case plan.StatusFails:
		return outline.Badge{Word: "fails", Tone: outline.Bad}
	}
	return outline.Badge{Word: strings.ReplaceAll(string(s), "-", " "), Tone: outline.Caution}
}

// netChangeOf is equal for groups with the same net change. A fleet has tens of thousands of
// changes, so they are spelled out here and not by reflection.
func netChangeOf(g plan.Group) string {
	var key strings.Builder
	for _, c := range g.Changes {
		for _, word := range [...]string{string(c.From), string(c.To), string(c.ReplacedBy), c.Repo} {
			key.WriteString(word)
			key.WriteByte(0)
		}
	}
	fmt.Fprint(&key, g.Status, g.Images)
	return key.String()
}

// groupSection is the net change, once for the hosts on which it is the same.
func groupSection(p *plan.Plan) outline.Section {
	s := outline.Section{Title: "Changes by host", Noun: "host group"}
	for _, alike := range groupBy(p.Groups, netChangeOf) {
		g := alike[0]
		var b blocks
		b.names("Hosts", groupHosts(alike))
		b.table(each(g.Changes, changeRow), "Package", "Action", "From", "To")
		if g.Status == plan.StatusNotPlanned {
			b.field("", "Nothing is known of these hosts.")
		} else if len(g.Changes) == 0 {
			b.field("", "No package changes.")
		}
		if len(g.Images) > 0 {
			b.add(outline.List{Label: "Images", Lines: each(g.Images, imageLine)})
		}
		s.Items = append(s.Items, outline.Item{
			Badge: statusBadge(g.Status), Title: groupTitle(alike), Blocks: b,
			Hosts: groupHosts(alike), Packages: each(g.Changes, plan.Change.Name),
		})
	}
	return s
}

func changeRow(c plan.Change) []outline.Span {
	from, to := versions(c.From, c.To, false)
	return []outline.Span{outline.Code(c.Name()), outline.Plain(string(c.Action)), outline.Code(from), outline.Code(to)}
}

func imageLine(image plan.Image) outline.Text {
	line := outline.Text{outline.Code(image.Image)}
	if image.Resolves != "" {
		line = append(line, outline.Plain(", now "), outline.Code(image.Resolves))
	}
	if image.Drift {
		line = append(line, outline.Span{Text: " DRIFT", Tone: outline.Bad})
	}
	return line
}

func nodeSection(nodes []plan.NodeLabels) outline.Section {
	s := outline.Section{Title: "Node labels", Noun: "label set"}
	for _, n := range nodes {
		var b blocks
		b.names("Hosts", n.Hosts)
		b.field("Before", labels(n.Before))
		b.field("After", labels(n.After))
		if !slices.Equal(n.Registered, n.After) {
			b.field("Once registered again", labels(n.Registered))
		}
		title := outline.Count(len(n.Hosts), "node")
		if n.NodeGroup != "" {
			title += " in " + n.NodeGroup
		}
		s.Items = append(s.Items, outline.Item{Title: title, Blocks: b, Hosts: n.Hosts})
	}
	return s
}

func labels(pairs []string) string {
	if len(pairs) == 0 {
		return "none"
	}
	return strings.Join(pairs, ", ")
}

// stepSection lists the steps, once for the hosts on which they do the same.
func stepSection(p *plan.Plan) outline.Section {
	s := outline.Section{Title: "Steps", Noun: "step list", Weight: outline.Bulky}
	row := func(s plan.Step) []outline.Span { return stepRow(p, s) }
	stepped := only(p.Groups, func(g plan.Group) bool { return len(g.Steps) > 0 })
	for _, alike := range groupBy(stepped, func(g plan.Group) [32]byte { return likeness(each(g.Steps, row)) }) {
		var b blocks
		b.names("Hosts", groupHosts(alike))
		b.table(each(alike[0].Steps, row), "Task", "Command", "Result")
		packages := gather(alike[0].Steps, func(s plan.Step) []string {
			return each(p.ChangesOf(slices.Concat(s.Moves, s.Fetches)), plan.Change.Name)
		})
		s.Items = append(s.Items, outline.Item{Title: groupTitle(alike), Blocks: b, Hosts: groupHosts(alike), Packages: packages})
	}
	return s
}

func stepRow(p *plan.Plan, s plan.Step) []outline.Span {
	result := outline.Plain("No change")
	switch {
	case s.Outcome == plan.OutcomeError:
		result = outline.Span{Text: "FAILS. " + strings.Join(problems(s), " "), Tone: outline.Bad}
	case len(s.Moves) > 0:
		result.Text = changeSummary(p.ChangesOf(s.Moves))
	case len(s.Fetches) > 0:
		result.Text = "Download only: " + changeSummary(p.ChangesOf(s.Fetches))
	}
	return []outline.Span{outline.Plain(s.Task), outline.Code(yumCommand(s.Command)), result}
}

func problems(s plan.Step) []string {
	return each(s.Problems, func(p plan.Problem) string { return sentence(p.Message) })
}

// changeSummary reads "update a, b to 2; remove c".
func changeSummary(changes []plan.Change) string {
	alike := groupBy(changes, func(c plan.Change) [2]string { return [2]string{string(c.Action), c.To.Version()} })
	return strings.Join(each(alike, func(same []plan.Change) string {
		text := string(same[0].Action) + " " + commas(each(same, plan.Change.Name)...)
		if same[0].To != "" {
			text += " (" + same[0].To.Version() + ")"
		}
		return text
	}), "; ")
}

func yumCommand(args []string) string {
	if len(args) == 0 {
		return ""
	}
	if args[0] == "yum" {
		args = args[1:]
	}
	return strings.Join(append([]string{"yum"}, each(args, quoted)...), " ")
}

// quoted prefers 'a*' to shellquote's a\*, since that is how people type a glob.
func quoted(arg string) string {
	if escaped := shellquote.Join(arg); escaped == arg || strings.Contains(arg, "'") {
		return escaped
	}
	return "'" + arg + "'"
}
