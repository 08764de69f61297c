package markup

import (
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/updrift/updrift/report/internal/outline"
)

const (
	columnGap = "  "
	// underName is the margin of cells that stand under their row's name.
	underName = "   "
	// The last column wraps at spaces. It is given proseWidth, or its longest word up to wordWidth.
	proseWidth, wordWidth = 24, 40
	shortTable            = 6
)

// table writes aligned columns. A name that is too long for its column gets a line to itself,
// as in yum, and a row that still does not fit becomes a sentence. Neither widens the other rows.
func (t Terminal) table(table outline.Table, indent string) string {
	header := make([]string, len(table.Header))
	for i, word := range table.Header {
		header[i] = strings.ToUpper(word)
	}
	rowIndent := indent
	var rows [][]string
	for _, row := range table.Rows {
		if len(row) == 1 {
			rowIndent = indent + " "
			continue
		}
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = strings.TrimSpace(visible(cell.Text))
		}
		rows = append(rows, cells)
	}
	lines := t.alignRows(header, rows, rowIndent)

	var out strings.Builder
	if lines[0] != "" {
		out.WriteString(t.paint(bold, lines[0]) + "\n")
	}
	for _, row := range table.Rows {
		if len(row) == 1 {
			out.WriteString(indent + row[0].Text + ":\n")
		} else if lines = lines[1:]; lines[0] == "" {
			out.WriteString(t.wrap(indent+"- ", indent+"  ", rowSentence(table.Header, row)))
		} else {
			out.WriteString(t.paint(toneStyle(row[len(row)-1].Tone), lines[0]) + "\n")
		}
	}
	return out.String()
}

// alignRows returns the text of the header and of each row, or "" for one that has no place in the columns.
func (t Terminal) alignRows(header []string, rows [][]string, indent string) []string {
	lines := make([]string, 1+len(rows))
	room, most := t.Width-len(indent), (len(rows)+1)/2
	widths, fitted := columnWidths(header, rows, room)
	if fitted < len(rows) && len(header) > 1 {
		rest := make([][]string, len(rows))
		for i, row := range rows {
			rest[i] = row[1:]
		}
		// Names go above their rows, and the other columns choose first, if most must, or if that saves a short table whole.
		if others, n := columnWidths(header[1:], rest, room-len(underName)); fitted < most || n == len(rows) && n <= shortTable && total(others) > total(widths[1:]) {
			if widths, fitted = slices.Insert(others, 0, room-total(others)-len(columnGap)), n; widths[0] < columns(header[0]) {
				widths[0] = 0
			}
		}
	}
	if fitted < most || fitted == 0 {
		return lines
	}

	// The library is given all but the last column, which follows each line as wrapped text.
	last := len(header) - 1
	var grid [][]string
	var places []int
	all := append([][]string{header}, rows...)
	for i, row := range all {
		cells, needs := slices.Clone(row), cellWidths(row)
		if needs[0] > widths[0] {
			cells[0], needs[0] = "", 0
		}
		if slices.Equal(widest(widths, needs), widths) {
			if cells[last] = "|"; widths[0] == 0 {
				cells = cells[1:]
			}
			grid, places = append(grid, cells), append(places, i)
		}
	}
	laidOut := strings.Split(strings.TrimSuffix(tabulate(grid), "\n"), "\n")
	if len(laidOut) != len(grid) {
		return lines
	}
	for i, line := range laidOut {
		row := all[places[i]]
		line = strings.TrimSuffix(strings.TrimRight(line, " "), "|")
		if widths[0] == 0 {
			line = underName + line
		}
		line = t.wrapCell(indent+line, row[last])
		if places[i] > 0 && columns(row[0]) > widths[0] {
			line = indent + row[0] + "\n" + line
		}
		lines[places[i]] = line
	}
	return lines
}

func (t Terminal) wrapCell(before, cell string) string {
	if columns(before+cell) <= t.Width {
		return strings.TrimRight(before+cell, " ")
	}
	return strings.TrimSuffix(t.wrap(before, strings.Repeat(" ", columns(before)), outline.Text{outline.Plain(cell)}), "\n")
}

// columnWidths makes room for as many rows as it can, narrowest first, and says for how many.
func columnWidths(header []string, rows [][]string, room int) (widths []int, fitted int) {
	needs := make([][]int, len(rows))
	for i, row := range rows {
		needs[i] = cellWidths(row)
	}
	slices.SortStableFunc(needs, func(a, b []int) int { return total(a) - total(b) })
	widths = cellWidths(header)
	for _, need := range needs {
		if wider := widest(widths, need); total(wider) <= room {
			widths, fitted = wider, fitted+1
		}
	}
	return widths, fitted
}

func cellWidths(row []string) []int {
	widths := make([]int, len(row))
	for i, cell := range row {
		widths[i] = columns(cell)
	}
	last := len(row) - 1
	widths[last] = min(widths[last], proseWidth)
	for word := range strings.FieldsSeq(row[last]) {
		widths[last] = max(widths[last], min(columns(word), wordWidth))
	}
	return widths
}

func widest(a, b []int) []int {
	widths := slices.Clone(a)
	for i := range widths {
		widths[i] = max(a[i], b[i])
	}
	return widths
}

// total is the width of a line whose columns have these widths.
func total(widths []int) int {
	sum := len(columnGap) * (len(widths) - 1)
	for _, n := range widths {
		sum += n
	}
	return sum
}

func tabulate(grid [][]string) string {
	var out strings.Builder
	w := tablewriter.NewTable(&out,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Lines: tw.LinesNone, Separators: tw.SeparatorsNone},
		})),
		tablewriter.WithPadding(tw.Padding{Right: columnGap, Overwrite: true}),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
	)
	if w.Bulk(grid) != nil || w.Render() != nil {
		return ""
	}
	return out.String()
}
