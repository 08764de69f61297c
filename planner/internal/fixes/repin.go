package fixes

import "github.com/updrift/updrift/planner/internal/replay"

// newPins asks a procedure whose pins are inventory variables for other ones.
func (d *diagnosis) newPins() []remedy {
	repinner, ok := d.Procedure.(replay.Repinner)
	if !ok {
		return nil
	}
	var remedies []remedy
	for _, p := range repinner.Repins(d.Run) {
		r := remedy{approach: bySharperPin, summary: p.Title, actions: []action{{setVariables{p.Assignments, p.Edit}, sortedSet(d.Procedure.Hosts())}}}
		if p.Moves != "" {
			r.approach, r.caveats = byMovingThePin, []string{p.Moves}
		}
		remedies = append(remedies, r)
	}
	return remedies
}
