// Package markup writes an outline in each format, with that format's escaping and size limit.
package markup

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/updrift/updrift/report/internal/outline"
)

// unlimited is more rows, lines or bytes than any report has, and leaves room for arithmetic.
const unlimited = math.MaxInt / 8

// rowsOf is most, unless the document may not be cut.
func rowsOf(d outline.Document, most int) int {
	if d.Whole {
		return unlimited
	}
	return most
}

// expand leaves only the blocks that every writer knows. A comparison keeps its first rows.
func expand(blocks []outline.Block, rows int) []outline.Block {
	var out []outline.Block
	for _, block := range blocks {
		switch b := block.(type) {
		case outline.Comparison:
			out = append(out, b.Top(rows)...)
		case outline.OnHosts:
			if b.Again != "" {
				out = append(out, outline.Field(b.Names().Label, b.Again))
			} else {
				out = append(out, b.Names())
			}
			out = append(out, expand(b.Blocks, rows)...)
		default:
			out = append(out, b)
		}
	}
	return out
}

// clip shortens long tables and lists, so that one of them cannot crowd out its whole item.
func clip(blocks []outline.Block, rows int) []outline.Block {
	return clipTo(blocks, rows, rows, unlimited)
}

func clipTo(blocks []outline.Block, rows, points, links int) []outline.Block {
	var out []outline.Block
	for _, block := range expand(blocks, rows) {
		over := 0
		switch b := block.(type) {
		case outline.Table:
			if len(b.Rows) > rows+1 {
				kept := rows
				if len(b.Rows[rows-1]) == 1 { // a heading stays with its first row
					kept++
				}
				for _, row := range b.Rows[kept:] {
					over += min(len(row)-1, 1) // headings do not count
				}
				block = outline.Table{Header: b.Header, Rows: b.Rows[:kept]}
			}
		case outline.List:
			kept := len(b.Lines)
			if b.Chain {
				kept = min(kept, links)
			} else if kept > points+1 { // the note takes a line too
				kept = points
			}
			over, b.Lines = len(b.Lines)-kept, b.Lines[:kept]
			block = b
		}
		if out = append(out, block); over > 0 {
			out = append(out, outline.Note(fmt.Sprintf("... and %d more.", over)))
		}
	}
	return out
}

func shownSections(sections []outline.Section, bulky bool) []outline.Section {
	return slices.DeleteFunc(slices.Clone(sections), func(s outline.Section) bool {
		return s.Weight == outline.Bulky && !bulky || len(s.Items) == 0
	})
}

// paragraph is no block for no text.
func paragraph(s string) []outline.Block {
	if s == "" {
		return nil
	}
	return []outline.Block{outline.Note(s)}
}

// heading is an item's title with its badge in front, as one line of raw text.
func heading(i outline.Item) string {
	if i.Badge.Word == "" {
		return i.Title
	}
	return strings.TrimSpace(strings.ToUpper(i.Badge.Word) + " " + i.Title)
}

// headline is a report's first line.
func headline(d outline.Document) string {
	if d.Verdict.Word == "" {
		return d.Title
	}
	return d.Headline() + ": " + d.Meaning
}

// subtitle is the line under the verdict.
func subtitle(d outline.Document) string {
	switch {
	case d.Verdict.Word == "":
		return d.Tally
	case d.Tally == "":
		return d.Title
	}
	return d.Title + ": " + d.Tally
}
