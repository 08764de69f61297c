package report

import (
	"io"

	"github.com/updrift/updrift/report/internal/compose"
	"github.com/updrift/updrift/report/internal/outline"
)

// Inspection is what was read from one input. Only the form that is asked for is made.
type Inspection struct {
	// Subject says what was inspected, as in "inventory".
	Subject string
	// Data is written as JSON or YAML, and Sheets in the formats for people.
	Data   func() any
	Sheets func() []Sheet
}

// Sheet is a titled table of text.
type Sheet struct {
	Title  string
	Header []string
	Rows   [][]string
}

// Add appends a row, with a cell for each word of the header.
func (s *Sheet) Add(cells ...string) { s.Rows = append(s.Rows, cells) }

// Inspect writes an inspection. No format cuts it.
func Inspect(w io.Writer, in Inspection, f Format, o Options) error {
	var data any
	if f == JSON || f == YAML {
		data = in.Data()
	}
	return write(w, data, func(any) outline.Document {
		var sections []outline.Section
		for _, s := range in.Sheets() {
			sections = append(sections, compose.Sheet(s.Title, s.Header, s.Rows))
		}
		return compose.Inspection(in.Subject, sections)
	}, f, o)
}
