package fixes

import (
	"github.com/updrift/updrift/planner/internal/lists"
	"github.com/updrift/updrift/planner/internal/replay"
)

// newPins asks a procedure whose pins are inventory variables for other ones.
func (d *diagnosis) newPins() []remedy {
	repinner, ok := d.scenario.Procedure.(replay.Repinner)
	if !ok || d.takes(func(a approach) bool { return a == bySharperPin || a == byMovingThePin }) {
		return nil
	}
	var remedies []remedy
	for _, p := range repinner.Repins(d.Run) {
		r := remedy{approach: bySharperPin, title: p.Title, actions: []action{{setVariables{p.Assignments, p.Edit}, lists.Set(d.scenario.Procedure.Hosts())}}}
		if p.Moves != "" {
			r.approach, r.caveat = byMovingThePin, p.Moves
		}
		remedies = append(remedies, r)
	}
	return remedies
}
