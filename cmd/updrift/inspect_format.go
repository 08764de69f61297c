package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"html"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/updrift/updrift/report"
)

const inspectionPage = `<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><title>updrift inspect</title>
<pre>
%s</pre></html>
`

const inspectionSuite = `<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="updrift inspect" tests="1" failures="0" errors="0">
<testcase classname="updrift" name="inspect"><system-out>
%s</system-out></testcase></testsuite></testsuites>
`

var jiraBlockEnd = regexp.MustCompile(`(?i)\{(noformat)`)

// write puts the same aligned tables in a preformatted block of each markup,
// where the globs, braces and underscores of variables need no escapes.
func (found inspection) write(w io.Writer, format report.Format, o report.Options) error {
	if format == report.JSON || format == report.YAML {
		return report.Data(w, found.data(), format)
	}
	out := bufio.NewWriter(w) // keeps the first error for Flush
	width := math.MaxInt
	if format == report.Table {
		width = cmp.Or(o.Width, 80)
	}
	text, err := alignTables(found.tables(), width)
	switch format {
	case report.Markdown:
		for line := range strings.Lines(text) {
			fmt.Fprintln(out, strings.TrimRight("    "+line, " \n"))
		}
	case report.Jira:
		fmt.Fprintf(out, "{noformat}\n%s{noformat}\n", jiraBlockEnd.ReplaceAllString(text, "{ $1"))
	case report.HTML:
		fmt.Fprintf(out, inspectionPage, html.EscapeString(text))
	case report.JUnit:
		fmt.Fprintf(out, inspectionSuite, html.EscapeString(text))
	default:
		fmt.Fprint(out, text)
	}
	return errors.Join(err, out.Flush())
}

func alignTables(tables []inspectionTable, width int) (string, error) {
	const roomForLast = 16
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for i, table := range tables {
		if i > 0 {
			fmt.Fprintln(w)
		}
		if len(table.rows) == 0 {
			fmt.Fprintf(w, "%s: none\n", table.title)
			continue
		}
		fmt.Fprintln(w, table.title)
		rows, lastAt := table.cells()
		if lastAt > width-roomForLast {
			stackRows(w, table.header, rows[1:])
			continue
		}
		for _, row := range rows {
			fmt.Fprintf(w, "  %s\n", strings.Join(row, "\t"))
		}
	}
	err := w.Flush()
	return out.String(), err
}

// cells returns the header and the rows fit to print, and where their last column starts.
func (t inspectionTable) cells() (rows [][]string, lastAt int) {
	widths := make([]int, len(t.header))
	for _, row := range slices.Concat([][]string{t.header}, t.rows) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = cmp.Or(spellInvisible(cell), "-")
			widths[i] = max(widths[i], len(cells[i]))
		}
		rows = append(rows, cells)
	}
	for _, n := range widths[:len(widths)-1] {
		lastAt += 2 + n
	}
	return rows, lastAt + 2
}

// stackRows gives each row two lines: its first and last cells, then the others by name.
func stackRows(w io.Writer, header []string, rows [][]string) {
	last := len(header) - 1
	for _, row := range rows {
		var others []string
		for i := 1; i < last; i++ {
			others = append(others, strings.ToLower(header[i])+" "+row[i])
		}
		fmt.Fprintf(w, "  %s: %s\n      %s\n", row[0], row[last], strings.Join(others, ", "))
	}
}

// spellInvisible keeps a cell on its line, and from driving the terminal.
func spellInvisible(s string) string {
	var out strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}
