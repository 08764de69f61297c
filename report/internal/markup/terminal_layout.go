package markup

import (
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/updrift/updrift/report/internal/outline"
)

// columns is the width of s on a screen, without its colour sequences.
func columns(s string) int {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return len(s)
	}
	return twwidth.WidthNoCache(s)
}

// wrap fills lines with text: the first after prefix, the others after hang.
// It breaks only at spaces, so that a name can be copied.
func (t terminal) wrap(prefix, hang string, text outline.Text) string {
	var out strings.Builder
	line, used, fresh := prefix, columns(prefix), true
	for _, word := range t.words(text) {
		n := columns(word)
		if !fresh {
			line, used = line+" ", used+1
		}
		if used+n > t.width && used > len(hang) && (!fresh || len(hang)+n <= t.width) {
			out.WriteString(strings.TrimRight(line, " ") + "\n")
			line, used = hang, len(hang)
		}
		line, used, fresh = line+word, used+n, false
	}
	return out.String() + strings.TrimRight(line, " ") + "\n"
}

// words splits text at its spaces, and paints each word by itself so that no colour spans lines.
func (t terminal) words(text outline.Text) []string {
	var painted strings.Builder
	for _, s := range text {
		for i, word := range strings.Split(visible(s.Text), " ") {
			if i > 0 {
				painted.WriteByte(' ')
			}
			painted.WriteString(t.paint(toneStyle(s.Tone), word))
		}
	}
	return strings.FieldsFunc(painted.String(), func(r rune) bool { return r == ' ' })
}

// table writes aligned columns. Where they do not fit, each row's name gets a line to itself,
// as in yum, and failing that each row becomes a sentence.
func (t terminal) table(table outline.Table, indent string) string {
	header := make([]string, len(table.Header))
	for i, word := range table.Header {
		header[i] = strings.ToUpper(word)
	}
	grid, rowIndent := [][]string{header}, indent
	for _, row := range table.Rows {
		if len(row) == 1 {
			rowIndent = indent + " "
			continue
		}
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = visible(cell.Text)
		}
		grid = append(grid, cells)
	}
	lines := align(grid, rowIndent, t.width)
	if lines == nil {
		lines = stack(grid, rowIndent, t.width)
	}

	var out strings.Builder
	if lines != nil {
		out.WriteString(t.paint(bold, lines[0]) + "\n")
	}
	for _, row := range table.Rows {
		switch {
		case len(row) == 1:
			out.WriteString(indent + row[0].Text + ":\n")
		case lines == nil:
			out.WriteString(t.wrap(indent+"- ", indent+"  ", rowSentence(table.Header, row)))
		default:
			lines = lines[1:]
			out.WriteString(t.paint(toneStyle(row[len(row)-1].Tone), lines[0]) + "\n")
		}
	}
	return out.String()
}

// stack is align with the first cell of each row on a line above the others.
// That cell is a name, and needs no heading.
func stack(grid [][]string, indent string, width int) []string {
	rest := make([][]string, len(grid))
	for i, row := range grid {
		rest[i] = row[1:]
	}
	lines := align(rest, indent+"   ", width)
	for i := 1; i < len(lines); i++ {
		lines[i] = indent + grid[i][0] + "\n" + lines[i]
	}
	return lines
}

// longTable is the number of rows from which tablewriter, which takes longer over
// a row than the resolver over a package, is passed by.
const longTable = 20

// align returns a line for each row of the grid, or nil if one is wider than width.
func align(grid [][]string, indent string, width int) []string {
	layOut := tabulate
	if len(grid) >= longTable {
		layOut = pad
	}
	var lines []string
	for line := range strings.Lines(layOut(grid)) {
		line = indent + strings.TrimRight(line, " \n")
		if columns(line) > width {
			return nil
		}
		lines = append(lines, line)
	}
	if len(lines) != len(grid) { // tablewriter drops a row that is blank
		return nil
	}
	return lines
}

const columnGap = "  "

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

// pad lays a grid out as tabulate does.
func pad(grid [][]string) string {
	var widths []int
	for _, row := range grid {
		widths = append(widths, make([]int, max(0, len(row)-len(widths)))...)
		for i, cell := range row {
			widths[i] = max(widths[i], columns(strings.TrimSpace(cell)))
		}
	}
	var out strings.Builder
	for _, row := range grid {
		for i, cell := range row {
			cell = strings.TrimSpace(cell)
			out.WriteString(cell)
			out.WriteString(strings.Repeat(" ", widths[i]-columns(cell)+len(columnGap)))
		}
		out.WriteByte('\n')
	}
	return out.String()
}

// indentable reports whether a listing still means the same once indented.
// A shell's here-document does not, nor does a quotation that spans lines.
func indentable(language, text string) bool {
	if language != "sh" {
		return true
	}
	for line := range strings.SplitSeq(text, "\n") {
		if strings.HasPrefix(line, "#") {
			continue
		}
		if _, err := shellquote.Split(strings.TrimSuffix(line, ` \`)); err != nil || strings.Contains(line, "<<") {
			return false
		}
	}
	return true
}
