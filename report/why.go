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
	switch f {
	case JSON:
		return markup.JSON(w, document, markup.NullsAreLists)
	case YAML:
		return markup.YAML(w, document, markup.NullsAreLists)
	}
	_, err := io.WriteString(w, markup.Passages(compose.Why(explanations), o.width(), o.Colour))
	return err
}
