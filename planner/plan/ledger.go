package plan

import "cmp"

// Ledger collects the moves of a plan that is being written, each once.
type Ledger struct {
	Moves []Move
	ids   map[entry]MoveID
	// latest spares most moves of a fleet the hashing of a whole entry.
	latest map[Package]placed
}

type entry struct {
	change   Change
	decision Decision
}

type placed struct {
	entry
	id MoveID
}

// Entered is a transaction's place in a Ledger.
type Entered struct {
	// Changes and Decisions hold the move of each, and Withdrawn those of the
	// decisions behind no change.
	Changes, Decisions, Withdrawn []MoveID
}

// Enter adds a transaction. Behind holds the index of each change's decision,
// and every decision comes after its parent.
func (l *Ledger) Enter(decisions []Decision, changes []Change, behind []int) Entered {
	made := make([][]int, len(decisions))
	for i, d := range behind {
		made[d] = append(made[d], i)
	}
	e := Entered{Changes: make([]MoveID, len(changes)), Decisions: make([]MoveID, len(decisions))}
	for i, d := range decisions {
		if d.Parent >= 0 {
			d.Parent = int(e.Decisions[d.Parent])
		}
		for _, c := range made[i] {
			e.Changes[c] = l.add(changes[c], d)
		}
		if len(made[i]) > 0 {
			e.Decisions[i] = e.Changes[made[i][0]]
			continue
		}
		e.Decisions[i] = l.add(Change{From: d.Old, To: d.Package}, d)
		e.Withdrawn = append(e.Withdrawn, e.Decisions[i])
	}
	return e
}

// Move returns the move of a decision, and nil for the index -1.
func (e Entered) Move(decision int) *MoveID {
	if decision < 0 {
		return nil
	}
	return new(e.Decisions[decision])
}

func (l *Ledger) add(c Change, d Decision) MoveID {
	if l.ids == nil {
		l.ids, l.latest = map[entry]MoveID{}, map[Package]placed{}
	}
	key := cmp.Or(c.From, c.To)
	last, known := l.latest[key]
	if !known || last.entry != (entry{c, d}) {
		last = placed{entry{c, d}, l.place(c, d)}
		l.latest[key] = last
	}
	return last.id
}

func (l *Ledger) place(c Change, d Decision) MoveID {
	id, known := l.ids[entry{c, d}]
	if known {
		return id
	}
	m := Move{Change: c, Motive: d.Motive}
	if d.Subjects != (Subjects{c.To, c.From}) {
		m.Decided = new(d.Subjects)
	}
	if d.Parent >= 0 {
		m.Parent = new(MoveID(d.Parent))
	}
	id = MoveID(len(l.Moves))
	l.ids[entry{c, d}], l.Moves = id, append(l.Moves, m)
	return id
}
