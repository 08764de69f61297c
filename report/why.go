package report

import (
	"io"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/compose"
	"github.com/updrift/updrift/report/internal/markup"
)

// Why writes explanations: as data for JSON and YAML, and as plain sentences in any other format.
func Why(w io.Writer, explanations []plan.Explanation, f Format, o Options) error {
	document := struct {
		Explanations []plan.Explanation `json:"explanations"`
	}{explanations}
	if f == JSON || f == YAML {
		return write(w, document, nil, f, o)
	}
	_, err := io.WriteString(w, markup.Terminal{Width: o.width(), Colour: o.Colour, Verbose: o.Verbose}.Passages(compose.Why(explanations)))
	return err
}
