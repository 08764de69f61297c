package document

import (
	"cmp"
	"maps"
	"slices"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
)

// pins returns the stated pins, and then those that steps name, each once.
func pins(run *replay.Run) []plan.Pin {
	var written []plan.Pin
	seen, seenSets := map[[2]string]bool{}, map[*goal.Set]bool{}
	add := func(set *goal.Set) {
		if seenSets[set] {
			return
		}
		seenSets[set] = true
		for _, pin := range set.All() {
			for _, packages := range pin.Packages {
				if key := [2]string{packages, pin.Version}; !seen[key] {
					seen[key], written = true, append(written, plan.Pin{Packages: packages, Version: pin.Version, Named: pin.Named, Source: pin.Source})
				}
			}
		}
	}
	add(run.Stated)
	for _, c := range run.Cohorts {
		add(c.Pins)
	}
	return written
}

// pinned returns a row for each pinned package at the start or the end.
func pinned(c *replay.Cohort, pins *goal.Set, drifting []string) []plan.Pinned {
	rows := map[string]plan.Pinned{}
	for _, p := range cause.Judged(c.Moment().Start(), pins) {
		rows[p.Name()] = plan.Pinned{Name: p.Name(), Before: cause.Written(p.Package), Pin: p.Pin.Version}
	}
	for _, p := range cause.Judged(c.Moment().State, pins) {
		row := rows[p.Name()]
		if row.Drift {
			continue // of two builds of a name, the row shows the one that drifts
		}
		row.Name, row.After, row.Pin = p.Name(), cause.Written(p.Package), p.Pin.Version
		row.Drift = !p.Holds() && slices.Contains(drifting, p.Name())
		rows[p.Name()] = row
	}
	for _, r := range cause.LostPins(c) {
		pin, _ := pins.For(r.Name())
		rows[r.Name()] = plan.Pinned{Name: r.Name(), Before: rows[r.Name()].Before, Pin: pin.Version, Drift: true}
	}
	return slices.SortedFunc(maps.Values(rows), func(a, b plan.Pinned) int { return cmp.Compare(a.Name, b.Name) })
}
