package compose

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// pinRow is one pinned package or image, as the operator reads it.
type pinRow struct {
	name, before, pin, after string
	mark                     outline.Badge
}

func (r pinRow) drifts() bool { return r.mark.Tone == outline.Bad }

// pinRows returns a group's pinned packages and drifting images, those off their pin first.
func (v *planView) pinRows(g plan.Group) []pinRow {
	rows := each(g.Pinned, func(p plan.Pinned) pinRow {
		// A release is too long for the table, and is shown only where it tells builds apart.
		pin, _, _ := strings.Cut(p.Pin, "-")
		least := versionOnly
		if p.Drift && pin == p.After.Version() {
			least = withRelease
		}
		before, after := v.spell.pair(&g, p.Before, p.After, least)
		if pin == "" || after != p.After.Version() {
			pin = p.Pin
		}
		if g.Status == plan.StatusNotPlanned {
			return pinRow{p.Name, before, pin, "?", outline.Badge{}}
		}
		return pinRow{p.Name, before, pin, after, pinMark(p)}
	})
	for _, image := range g.Images {
		if image.Drift {
			before, after := cmp.Or(imageTag(image.Before), "?"), cmp.Or(image.Resolves, imageTag(image.Image))
			rows = append(rows, pinRow{image.Component + " (image)", before, v.Target.ImageTag, after, driftMark()})
		}
	}
	return slices.Concat(only(rows, pinRow.drifts), only(rows, func(r pinRow) bool { return !r.drifts() }))
}

func driftMark() outline.Badge { return outline.Badge{Word: "DRIFT", Tone: outline.Bad} }

// pinMark does not call a package on its pin merely because no finding stands for it:
// the run may have stopped early, or not cover the host.
func pinMark(p plan.Pinned) outline.Badge {
	switch {
	case p.Drift:
		return driftMark()
	case p.After == "":
		return outline.Badge{Word: "removed"}
	case p.Pin != "" && (p.Pin == p.After.Version() || p.Pin == p.After.VersionRelease()):
		return outline.Badge{Word: "on pin", Tone: outline.Good}
	case p.After == p.Before:
		return outline.Badge{Word: "unchanged"}
	}
	return outline.Badge{}
}

// statusBadge marks the groups on which the run does not complete.
func statusBadge(s plan.Status) outline.Badge {
	switch s {
	case plan.StatusCompletes:
		return outline.Badge{}
	case plan.StatusFails:
		return outline.Badge{Word: "fails", Tone: outline.Bad}
	default:
		return outline.Badge{Word: strings.ReplaceAll(string(s), "-", " "), Tone: outline.Caution}
	}
}

func imageTag(image string) string {
	name := image[strings.LastIndex(image, "/")+1:]
	if _, tag, ok := strings.Cut(name, ":"); ok {
		return tag
	}
	return name
}

// pinComparison writes each row once, under all the hosts for which it holds.
func (v *planView) pinComparison() outline.Comparison {
	var rows []sharedRow
	for _, g := range v.Groups {
		for _, r := range v.pinRows(g) {
			rows = append(rows, sharedRow{hosts: g.Hosts, urgent: r.drifts(), cells: []outline.Span{
				outline.Code(r.name), codeOr(r.before, "-"), codeOr(r.pin, "-"), codeOr(r.after, "-"),
				{Text: r.mark.Word, Tone: r.mark.Tone},
			}})
		}
	}
	return v.unnamedIfAlone(shareRows(rows, "Package", "Before", "Pinned", "Predicted", ""))
}

// sharedRow is a row of a table that holds for some hosts.
type sharedRow struct {
	cells  []outline.Span
	hosts  []string
	urgent bool
}

func (r sharedRow) key() string {
	return strings.Join(each(r.cells, func(s outline.Span) string { return s.Text + string(rune(s.Tone)) }), "\x00")
}

// shareRows merges equal rows, and makes a table of the rows that hold for the same hosts.
// Tables with bad news come first, then those of more hosts.
func shareRows(rows []sharedRow, header ...string) outline.Comparison {
	merged := each(groupBy(rows, sharedRow.key), func(same []sharedRow) sharedRow {
		if len(same) > 1 {
			same[0].hosts = gather(same, func(r sharedRow) []string { return r.hosts })
		}
		return same[0]
	})
	var c outline.Comparison
	for _, same := range groupBy(merged, func(r sharedRow) [sha256.Size]byte { return sha256.Sum256([]byte(strings.Join(r.hosts, "\x00"))) }) {
		urgent := only(same, func(r sharedRow) bool { return r.urgent })
		same = slices.Concat(urgent, only(same, func(r sharedRow) bool { return !r.urgent }))
		table := outline.Table{Header: header, Rows: each(same, func(r sharedRow) []outline.Span { return r.cells })}
		c.Groups = append(c.Groups, outline.HostTable{Hosts: same[0].hosts, Table: table, Urgent: len(urgent)})
	}
	slices.SortStableFunc(c.Groups, func(a, b outline.HostTable) int {
		return cmp.Or(min(b.Urgent, 1)-min(a.Urgent, 1), len(b.Hosts)-len(a.Hosts))
	})
	return c
}

// matrixColumns is how many kinds of host fit across a page. Past it, the comparison serves alone.
const matrixColumns = 3

// matrix sets each pinned package against each set of groups that are alike in them.
func (v *planView) matrix() *outline.Matrix {
	var m outline.Matrix
	var alike [][]plan.Group
	columns := map[string]int{}
	for _, g := range v.Groups {
		rows := v.pinRows(g)
		if g.Status == plan.StatusCompletes && len(rows) == 0 {
			continue
		}
		key := fmt.Sprint(g.Status, rows)
		if _, ok := columns[key]; !ok {
			columns[key], alike = len(alike), append(alike, nil)
		}
		if alike[columns[key]] = append(alike[columns[key]], g); len(alike) > matrixColumns {
			return nil
		}
	}
	index := map[[2]string]int{}
	for column, groups := range alike {
		m.Columns = append(m.Columns, outline.MatrixColumn{
			Title: commas(gather(groups, func(g plan.Group) []string { return g.Roles })...), Hosts: groupHosts(groups), Status: statusBadge(groups[0].Status),
		})
		for _, r := range v.pinRows(groups[0]) {
			key := [2]string{r.name, r.pin}
			if _, ok := index[key]; !ok {
				index[key] = len(m.Rows)
				m.Rows = append(m.Rows, outline.MatrixRow{Package: r.name, Pinned: r.pin, Cells: make([]outline.MatrixCell, len(alike))})
			}
			// Of two architectures of one name, the one that drifts comes first and stays.
			if cell := &m.Rows[index[key]].Cells[column]; *cell == (outline.MatrixCell{}) {
				*cell = outline.MatrixCell{Before: r.before, After: r.after, Mark: r.mark}
			}
		}
	}
	if len(m.Rows) == 0 || len(m.Columns) < 2 || v.Verdict == plan.Fails {
		return nil
	}
	return &m
}
