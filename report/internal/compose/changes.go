package compose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// changeText is a change as a row shows it.
type changeText struct {
	name     string
	action   plan.Action
	from, to string
}

// fleetChange is a change with every host that gets it.
type fleetChange struct {
	changeText
	hosts []string
}

// changeOrder puts the rarer and riskier kinds of change first.
var changeOrder = []plan.Action{plan.Remove, plan.Downgrade, plan.Install, plan.Reinstall, plan.Update}

// fleetChanges returns each net change once.
func (v *planView) fleetChanges() []fleetChange {
	type exact struct {
		from, to         plan.Package
		assumed, noEpoch bool
	}
	var all []fleetChange
	places, shown := map[exact]int{}, map[changeText]int{}
	for i := range v.Groups {
		g := &v.Groups[i]
		for _, c := range g.Changes {
			key := exact{c.From, c.To, g.Assumed, g.EpochsUnknown}
			at, ok := places[key]
			if !ok {
				text := changeText{name: c.Name(), action: c.Action}
				text.from, text.to = v.spell.pair(g, c.From, c.To, versionOnly)
				// The 32-bit build of a library changes beside the other.
				if arch := cmp.Or(c.To, c.From).Arch(); arch == "i686" {
					text.name += "." + arch
				}
				if at, ok = shown[text]; !ok {
					at, shown[text] = len(all), len(all)
					all = append(all, fleetChange{changeText: text})
				}
				places[key] = at
			}
			if hosts := all[at].hosts; len(hosts) == 0 || len(g.Hosts) == 0 || hosts[len(hosts)-1] != g.Hosts[len(g.Hosts)-1] {
				all[at].hosts = append(hosts, g.Hosts...)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b fleetChange) int {
		return cmp.Or(slices.Index(changeOrder, a.action)-slices.Index(changeOrder, b.action), cmp.Compare(a.name, b.name))
	})
	return all
}

func (c changeText) cells() []outline.Span {
	return []outline.Span{outline.Code(c.name), outline.Plain(string(c.action)), codeOr(c.from, "-"), codeOr(c.to, "-")}
}

func changeHeader() []string { return []string{"Package", "Action", "From", "To"} }

// changeCounts reads "12 packages updated, 3 installed and 1 removed, on 8 of 9 hosts".
func (v *planView) changeCounts() []outline.Block {
	var counts []string
	order := verbs()
	order[0], order[1] = order[1], order[0] // updates first
	for _, verb := range order {
		changes := only(v.changes, func(c fleetChange) bool { return c.action == verb.action })
		n := len(distinct(each(changes, func(c fleetChange) string { return c.name })))
		if len(counts) == 0 && n > 0 {
			counts = append(counts, outline.Count(n, "package")+" "+verb.done)
		} else if n > 0 {
			counts = append(counts, countedAs(n, verb.done))
		}
	}
	if len(counts) == 0 && slices.ContainsFunc(v.Groups, unplanned) {
		return nil
	}
	if len(counts) == 0 {
		return []outline.Block{outline.Field("Changes", "No package changes.")}
	}
	where := outline.Count(len(v.hosts), "host")
	if n := len(groupHosts(only(v.Groups, func(g plan.Group) bool { return len(g.Changes) > 0 }))); n < len(v.hosts) {
		where = fmt.Sprintf("%d of %s", n, where)
	}
	return []outline.Block{outline.Paragraph{Label: "Changes", Text: outline.Text{outline.Plain(series(counts) + ", on " + where + ".")}, Total: true}}
}

// isKernel picks the change that a patch window is most asked about.
func isKernel(c fleetChange) bool { return c.name == "kernel" }

func unplanned(g plan.Group) bool { return g.Status == plan.StatusNotPlanned }

// changeDigest has a row for each build that comes or goes, with how many hosts it concerns,
// and then says how far the hosts differ.
func (v *planView) changeDigest() []outline.Block {
	merged := each(groupBy(v.changes, func(c fleetChange) changeText { c.from = ""; return c.changeText }), func(same []fleetChange) fleetChange {
		c := same[0]
		if len(same) > 1 {
			c.from, c.hosts = outline.Count(len(same), "build"), gather(same, func(c fleetChange) []string { return c.hosts })
		}
		return c
	})
	slices.SortStableFunc(merged, func(a, b fleetChange) int { return len(b.hosts) - len(a.hosts) })
	var b blocks
	everywhere := len(only(merged, func(c fleetChange) bool { return len(c.hosts) == len(v.hosts) }))
	if everywhere == len(merged) {
		b.table(each(merged, func(c fleetChange) []outline.Span { return c.cells() }), changeHeader()...)
		return b
	}
	slices.SortStableFunc(merged, func(a, b fleetChange) int {
		return slices.Index(changeOrder, a.action) - slices.Index(changeOrder, b.action)
	})
	merged = slices.Concat(only(merged, isKernel), only(merged, func(c fleetChange) bool { return !isKernel(c) }))
	b.table(each(merged, func(c fleetChange) []outline.Span {
		hosts := fmt.Sprint(len(c.hosts))
		if len(c.hosts) == len(v.hosts) {
			hosts = "all"
		}
		return append(c.cells(), outline.Plain(hosts))
	}), append(changeHeader(), "Hosts")...)

	known := only(v.Groups, func(g plan.Group) bool { return !unplanned(g) && len(g.Hosts) > 0 })
	slices.SortStableFunc(known, func(a, b plan.Group) int { return len(a.Changes) - len(b.Changes) })
	text := fmt.Sprintf("%d of %s reach every host.", everywhere, outline.Count(len(merged), "change"))
	if n := len(known); n > 1 && len(known[0].Changes) < len(known[n-1].Changes) {
		text += fmt.Sprintf(" A host gets from %d (%s) to %d (%s).", len(known[0].Changes), known[0].Hosts[0], len(known[n-1].Changes), known[n-1].Hosts[0])
	}
	b.field("Hosts differ", text)
	return b
}

// changeSection has each change once, under the hosts that get it: first what most share, and
// then what sets hosts apart.
func (v *planView) changeSection() outline.Section {
	s := outline.Section{Title: "Changes", Noun: "change"}
	if len(v.pins.Groups) == 0 {
		s.Weight = outline.Notable
	}
	var b blocks
	for _, state := range []struct {
		status plan.Status
		label  string
	}{{plan.StatusFails, "Fails on"}, {plan.StatusCutShort, "Cut short on"}, {plan.StatusNotPlanned, "Nothing is known of"}} {
		b.onHosts(state.label, groupHosts(only(v.Groups, func(g plan.Group) bool { return g.Status == state.status })))
	}
	b.onHosts("No package changes on", groupHosts(only(v.Groups, func(g plan.Group) bool { return !unplanned(g) && len(g.Changes) == 0 })))
	if len(v.changes) > 0 {
		b.add(shareRows(each(v.changes, func(c fleetChange) sharedRow { return sharedRow{cells: c.cells(), hosts: c.hosts} }), changeHeader()...))
	}
	if len(b) > 0 {
		s.Items = []outline.Item{{Blocks: b, Stands: len(v.changes)}}
	}
	if len(v.changes) == 0 {
		s.Noun, s.Quiet = "note", true
	}
	return s
}

// moduleBlocks shows the module streams that the run changes.
func (v *planView) moduleBlocks() []outline.Block {
	var rows []sharedRow
	for _, g := range v.Groups {
		for _, name := range slices.Sorted(maps.Keys(g.Modules)) {
			m := g.Modules[name]
			rows = append(rows, sharedRow{hosts: g.Hosts, cells: []outline.Span{
				outline.Code(name), outline.Plain(string(m.State)), codeOr(m.Stream, "-"), codeOr(strings.Join(m.Profiles, ", "), "-"),
			}})
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return []outline.Block{v.unnamedIfAlone(shareRows(rows, "Module", "Ends", "Stream", "Profiles"))}
}

// unnamedIfAlone drops the host's name from the table of a simulation.
func (v *planView) unnamedIfAlone(c outline.Comparison) outline.Comparison {
	if v.Simulation != nil && len(c.Groups) == 1 {
		c.Groups[0].Hosts = nil
	}
	return c
}
