package compose

import (
	"strings"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// Why outlines each explanation of a package's fate.
func Why(explanations []plan.Explanation) [][]outline.Block {
	return each(explanations, func(e plan.Explanation) []outline.Block {
		var b blocks
		b.add(outline.Note(e.Result))
		b.hosts(e.Hosts)
		for _, event := range e.Events {
			b.field("Step", event.Task)
			if len(event.Command) > 0 {
				b.field("Command", "yum "+strings.Join(event.Command, " "))
			}
			b.add(outline.List{Lines: outline.Lines(event.Chain), Chain: true})
		}
		for _, sentence := range e.Held {
			b.add(outline.Note(sentence))
		}
		return b
	})
}
