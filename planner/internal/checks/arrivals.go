package checks

import (
	"iter"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
)

// arrivals yields each change whose build a cohort still has at the end.
func arrivals(c *replay.Cohort) iter.Seq2[*replay.Step, txn.Change] {
	return func(yield func(*replay.Step, txn.Change) bool) {
		for _, step := range c.Moment().Steps() {
			for _, change := range step.Applied() {
				if change.Action != txn.Obsolete && c.Installed().Has(change.To) && !yield(step, change) {
					return
				}
			}
		}
	}
}
