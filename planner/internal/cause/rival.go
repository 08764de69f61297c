package cause

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/txn"
)

// Rival returns the decision by which yum took another build of the very
// package that a problem needs, and which it will not go back on. It is -1 if
// there is none.
func Rival(r *txn.Result, p txn.Problem) int {
	if p.Kind != txn.MissingNeed {
		return -1
	}
	return slices.IndexFunc(r.Decisions, func(d txn.Decision) bool {
		return !d.Undone && !d.Package.IsZero() && len(d.Package.ProvidesNamed(p.Need.Name)) > 0 && !d.Package.Gives(p.Need)
	})
}
