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
		return data(w, document, f, markup.NullsAreLists)
	}
	_, err := io.WriteString(w, markup.Passages(compose.Why(explanations), o.width(), o.Colour))
	return err
}
