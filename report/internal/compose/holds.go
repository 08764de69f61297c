package compose

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// hold is an exclude or a lock that keeps builds away during the run.
type hold struct {
	text   outline.Text
	hosts  []string
	builds []plan.Package
}

// holds returns the excludes and locks that are in the way of a newer build, by their text and file.
func (v *planView) holds() []hold {
	deliberate := only(v.Held, func(h plan.Held) bool {
		return (h.Kind == plan.HoldExcluded || h.Kind == plan.HoldLocked) && h.Source != nil
	})
	return each(groupBy(deliberate, func(h plan.Held) [2]string { return [2]string{h.Pattern, h.Source.File} }), func(same []plan.Held) hold {
		kind := "The exclude "
		if same[0].Kind == plan.HoldLocked {
			kind = "The lock "
		}
		h := hold{builds: distinct(each(same, func(h plan.Held) plan.Package { return h.Build }))}
		at := *same[0].Source
		if slices.ContainsFunc(same, func(h plan.Held) bool { return *h.Source != at }) {
			at.Line = 0
		}
		h.text = outline.Text{outline.Plain(kind), outline.Code(same[0].Pattern), outline.Plain(" (" + at.String() + ")")}
		for _, id := range distinct(slices.Concat(each(same, func(h plan.Held) []plan.GroupID { return h.Groups })...)) {
			if id > 0 && int(id) <= len(v.Groups) {
				h.hosts = append(h.hosts, v.Groups[id-1].Hosts...)
			}
		}
		return h
	})
}

// holdDigest states the holds under a clean verdict, since somebody has to lift them afterwards.
func (v *planView) holdDigest() []outline.Block {
	holds := v.holds()
	if v.Verdict != plan.Clean || len(holds) == 0 {
		return nil
	}
	return []outline.Block{outline.List{Label: "Holds, to review after the run", Lines: each(holds, func(h hold) outline.Text {
		if len(v.hosts) == 1 {
			return h.text
		}
		return slices.Concat(h.text, outline.Text{outline.Plain(", on "), outline.CountOf(h.hosts)})
	})}}
}

func (v *planView) holdSection() outline.Section {
	return outline.Section{Title: "Holds", Noun: "hold", Weight: outline.Notable, Items: each(v.holds(), func(h hold) outline.Item {
		names := each(h.builds, func(p plan.Package) string { return p.Name() + " " + p.VersionRelease() })
		var b blocks
		b.names("Keeps away", names)
		if v.Simulation == nil {
			b.hosts(h.hosts)
		}
		return outline.Item{Title: strings.TrimPrefix(h.text.String(), "The "), Blocks: b, Hosts: h.hosts, Packages: each(h.builds, plan.Package.Name)}
	})}
}
