package compose

import (
	"slices"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// hold is the excludes, or the locks, of one file that keep builds away from the same hosts.
type hold struct {
	kind, place     string
	patterns, hosts []string
	builds          []plan.Package
}

// holds returns what the user has put in the way of newer builds.
func (v *planView) holds() []hold {
	deliberate := only(v.Held, func(h plan.Held) bool {
		return (h.Kind == plan.HoldExcluded || h.Kind == plan.HoldLocked) && h.Source != nil
	})
	one := each(groupBy(deliberate, func(h plan.Held) [2]string { return [2]string{h.Pattern, h.Source.File} }), v.holdOf)
	return each(groupBy(one, func(h hold) string { return h.kind + h.place + commas(h.hosts...) }), func(same []hold) hold {
		h := same[0]
		h.patterns = gather(same, func(h hold) []string { return h.patterns })
		h.builds = slices.Concat(each(same, func(h hold) []plan.Package { return h.builds })...)
		return h
	})
}

// holdOf gives the line too, if the pattern stands on the same one everywhere.
func (v *planView) holdOf(same []plan.Held) hold {
	at := *same[0].Source
	if slices.ContainsFunc(same, func(h plan.Held) bool { return *h.Source != at }) {
		at.Line = 0
	}
	h := hold{kind: "Exclude", place: at.String(), patterns: []string{same[0].Pattern}}
	if same[0].Kind == plan.HoldLocked {
		h.kind = "Lock"
	}
	h.builds = distinct(each(same, func(h plan.Held) plan.Package { return h.Build }))
	for _, id := range distinct(slices.Concat(each(same, func(h plan.Held) []plan.GroupID { return h.Groups })...)) {
		if id > 0 && int(id) <= len(v.Groups) {
			h.hosts = append(h.hosts, v.Groups[id-1].Hosts...)
		}
	}
	return h
}

// holdDigest states the holds under a clean verdict, since somebody has to lift them afterwards.
func (v *planView) holdDigest() []outline.Block {
	holds := v.holds()
	if v.Verdict != plan.Clean || len(holds) == 0 {
		return nil
	}
	return []outline.Block{outline.List{Label: "Holds, to review after the run", Lines: each(holds, func(h hold) outline.Text {
		line := slices.Concat(outline.Text{outline.Plain(h.kind + " ")}, outline.Names{Names: h.patterns}.Short(80), outline.Text{outline.Plain(" in " + h.place)})
		if len(v.hosts) > 1 {
			line = append(line, outline.Plain(", on "), outline.CountOf(h.hosts))
		}
		return line
	})}}
}

func (v *planView) holdSection() outline.Section {
	return outline.Section{Title: "Holds", Noun: "hold", Weight: outline.Notable, Items: each(v.holds(), func(h hold) outline.Item {
		var b blocks
		b.add(outline.Names{Label: h.kind, Names: h.patterns, Exact: true})
		b.names("Keeps away", each(h.builds, func(p plan.Package) string { return p.Name() + "-" + p.VersionRelease() }))
		if v.Simulation == nil {
			b.hosts(h.hosts)
		}
		return outline.Item{Title: h.place, Blocks: b, Hosts: h.hosts, Packages: each(h.builds, plan.Package.Name), Keep: v.Verdict == plan.Clean}
	})}
}
