package plan

import (
	"errors"
	"fmt"
	"slices"
)

// Format 1 kept each step's changes and decisions in the step, and numbered the
// decisions from 1. It knew only yum.
type step1 struct {
	Changes, Downloads []struct {
		Change
		Decision int
	}
	Decisions []Decision
	Problems  []struct{ Decision, Rival int }
}

// migrate1 completes a plan that was read from a document of format 1.
func (p *Plan) migrate1(steps [][]step1) error {
	if len(steps) != len(p.Groups) {
		return errors.New("it has groups, or a format_version, twice")
	}
	ledger := Ledger{Moves: []Move{}}
	for i := range p.Groups {
		g := &p.Groups[i]
		if g.Status != StatusNotPlanned {
			g.Manager = "yum"
		}
		for j, step := range steps[i] {
			if err := step.migrate(&g.Steps[j], &ledger); err != nil {
				return fmt.Errorf("group %d, step %d: %w", i+1, j+1, err)
			}
		}
	}
	if p.Simulation != nil {
		p.Manager = "yum"
	}
	p.FormatVersion, p.Moves = FormatVersion, ledger.Moves
	return nil
}

func (old step1) migrate(s *Step, ledger *Ledger) error {
	for i := range old.Decisions {
		d := &old.Decisions[i]
		if d.Parent--; d.Parent < -1 || d.Parent >= i {
			return fmt.Errorf("decision %d has the parent %d, which is not an earlier one", i+1, d.Parent+1)
		}
	}
	var changes []Change
	var behind []int
	for _, c := range slices.Concat(old.Changes, old.Downloads) {
		if c.Decision == 0 { // it gives no reason
			old.Decisions = append(old.Decisions, Decision{Subjects: Subjects{c.To, c.From}, Parent: -1})
			c.Decision = len(old.Decisions)
		}
		if c.Decision < 0 || c.Decision > len(old.Decisions) {
			return fmt.Errorf("decision %d does not exist", c.Decision)
		}
		changes, behind = append(changes, c.Change), append(behind, c.Decision-1)
	}
	entered := ledger.Enter(old.Decisions, changes, behind)
	s.Moves, s.Withdrawn = entered.Changes[:len(old.Changes)], entered.Withdrawn
	if len(old.Downloads) > 0 {
		s.Fetches = entered.Changes[len(old.Changes):]
	}
	for i, problem := range old.Problems {
		if most := max(problem.Decision, problem.Rival); most > len(old.Decisions) {
			return fmt.Errorf("decision %d does not exist", most)
		}
		s.Problems[i].Move, s.Problems[i].Rival = entered.Move(problem.Decision-1), entered.Move(problem.Rival-1)
	}
	return nil
}
