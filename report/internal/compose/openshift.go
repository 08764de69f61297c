package compose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// imageSection lists the images after the run, once for the hosts that have the same.
func (v *planView) imageSection() outline.Section {
	s := outline.Section{Title: "Images", Noun: "image set"}
	imaged := only(v.Groups, func(g plan.Group) bool { return len(g.Images) > 0 })
	for _, alike := range groupBy(imaged, func(g plan.Group) string { return fmt.Sprint(g.Images) }) {
		hosts := groupHosts(alike)
		lines := outline.List{Lines: each(alike[0].Images, imageLine)}
		s.Items = append(s.Items, outline.Item{Blocks: []outline.Block{outline.OnHosts{Hosts: hosts, Blocks: []outline.Block{lines}}}, Hosts: hosts})
	}
	return s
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
		b.hosts(n.Hosts)
		b.field("Before", labels(n.Before))
		b.field("After", labels(n.After))
		if !slices.Equal(n.Registered, n.After) {
			b.field("Once registered again", labels(n.Registered))
		}
		title := cmp.Or(n.NodeGroup, "No node group")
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
