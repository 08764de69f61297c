// Package report renders a plan, a diff or a verification, from the document alone.
//
// Each document is first turned into one outline: a verdict, a lead that is enough to decide on,
// and sections of items. Each format then writes that outline with its own escaping, and within
// the size that its destination takes. The same document always gives the same bytes.
package report

import (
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
	// Verbose asks for the whole report, in place of one screen.
	Verbose bool
}

// Prose is hard to read in lines that are much longer or shorter than the default.
const minWidth, defaultWidth, maxWidth = 40, 80, 120

// Plan writes a plan or a simulation.
func Plan(w io.Writer, p *plan.Plan, f Format, o Options) error {
	if f == JUnit {
		return write(w, p, compose.PlanCases, f, o)
	}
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

// Downloads writes the package files that a plan needs.
func Downloads(w io.Writer, d *plan.Downloads, f Format, o Options) error {
	return write(w, d, compose.Downloads, f, o)
}

func write[D any](w io.Writer, document D, outlineOf func(D) outline.Document, f Format, o Options) error {
	var text string
	switch f {
	case JSON:
		return markup.JSON(w, document)
	case YAML:
		return markup.YAML(w, document)
	case HTML:
		return markup.HTML(w, outlineOf(document))
	case JUnit:
		return markup.JUnit(w, outlineOf(document))
	case Table:
		return markup.Terminal{Width: o.width(), Colour: o.Colour, Verbose: o.Verbose}.Write(w, outlineOf(document))
	case Text:
		text = markup.Text(outlineOf(document))
	case Markdown:
		text = markup.Markdown(outlineOf(document))
	case Jira:
		text = markup.Jira(outlineOf(document))
	default:
		return unknownFormat(string(f))
	}
	_, err := io.WriteString(w, text)
	return err
}

func (o Options) width() int {
	if o.Width <= 0 {
		return defaultWidth
	}
	return min(max(o.Width, minWidth), maxWidth)
}
