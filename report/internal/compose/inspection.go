package compose

import (
	"slices"

	"github.com/updrift/updrift/report/internal/outline"
)

// Inspection outlines what was read from one input.
func Inspection(subject string, sheets []outline.Section) outline.Document {
	c := outline.Case{Suite: "updrift", Name: "inspect " + subject}
	for _, s := range sheets {
		c.Body = slices.Concat(c.Body, []outline.Block{outline.Note(s.Title)}, s.Items[0].Blocks)
	}
	return outline.Document{Title: "updrift inspect " + subject, Whole: true, Sections: sheets, Cases: []outline.Case{c}}
}

// Sheet is a section that holds one table of text.
func Sheet(title string, header []string, rows [][]string) outline.Section {
	var b blocks
	switch {
	case len(rows) == 0:
		b.field("", "None.")
	case len(header) == 1:
		b.add(outline.List{Lines: each(rows, func(row []string) outline.Text { return outline.Text{outline.Code(row[0])} })})
	default:
		b.table(each(rows, func(row []string) []outline.Span {
			return each(row, func(cell string) outline.Span { return codeOr(cell, "-") })
		}), header...)
	}
	return outline.Section{Title: title, Noun: "table", Weight: outline.Notable, Items: []outline.Item{{Blocks: b}}}
}
