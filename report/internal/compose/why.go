package compose

import (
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
			b.field("Step", taskText(plan.Step{Task: event.Task, Source: event.Source}))
			if len(event.Command) > 0 {
				b.field("Command", command(e.Manager, event.Command))
			}
			b.add(outline.List{Lines: outline.Lines(event.Chain), Chain: true})
		}
		for _, sentence := range e.Held {
			b.add(outline.Note(sentence))
		}
		return b
	})
}
