// Package report renders a plan, a diff or a verification, from the document alone.
//
// Each document is first turned into one outline: a verdict, a lead that is enough to decide on,
// and sections of items. Each format then writes that outline with its own escaping, and within
// the size that its destination takes. The same document always gives the same bytes.
package report

import (
	"fmt"
	"io"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/compose"
	"github.com/updrift/updrift/report/internal/markup"
	"github.com/updrift/updrift/report/internal/outline"
)

// Options describe the terminal. Only the format Table heeds them.
type Options struct {
	Colour bool
	// Width is in columns. Zero means 80.
	Width int
}

// Prose is hard to read in lines that are much longer or shorter than the default.
const minWidth, defaultWidth, maxWidth = 40, 80, 120

// Plan writes a plan or a simulation.
func Plan(w io.Writer, p *plan.Plan, f Format, o Options) error {
	return write(w, p, compose.Plan, f, o)
}

// Diff writes what changed between two plans.
func Diff(w io.Writer, d *plan.Diff, f Format, o Options) error {
	return write(w, d, compose.Diff, f, o)
}

// Verification writes how hosts compare with their plan.
func Verification(w io.Writer, v *plan.Verification, f Format, o Options) error {
	return write(w, v, compose.Verification, f, o)
}

// Data writes any value that encoding/json takes, as JSON or YAML, with the
// layout and the escapes of a plan.
func Data(w io.Writer, value any, f Format) error { return data(w, value, f, markup.KeepNulls) }

func data(w io.Writer, value any, f Format, nulls markup.Nulls) error {
	switch f {
	case JSON:
		return markup.JSON(w, value, nulls)
	case YAML:
		return markup.YAML(w, value, nulls)
	}
	return fmt.Errorf("%s is no format for data; use json or yaml", f)
}

func write[D any](w io.Writer, document D, outlineOf func(D) outline.Document, f Format, o Options) (err error) {
	var text string
	switch f {
	case JSON, YAML:
		return data(w, document, f, markup.NullsAreLists)
	case Table:
		text = markup.Terminal(outlineOf(document), o.width(), o.Colour)
	case Text:
		text = markup.Text(outlineOf(document))
	case Markdown:
		text = markup.Markdown(outlineOf(document))
	case Jira:
		text = markup.Jira(outlineOf(document))
	case HTML:
		text, err = markup.HTML(outlineOf(document))
	case JUnit:
		text, err = markup.JUnit(outlineOf(document))
	default:
		err = unknownFormat(string(f))
	}
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	return err
}

func (o Options) width() int {
	if o.Width <= 0 {
		return defaultWidth
	}
	return min(max(o.Width, minWidth), maxWidth)
}
