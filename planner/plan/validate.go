package plan

import (
	"errors"
	"fmt"
	"slices"
)

// validate checks what users of a plan index by, and what a gate decides by.
func (p *Plan) validate() error {
	if !slices.Contains(verdicts, p.Verdict) {
		return fmt.Errorf("%.40q is not a verdict", p.Verdict)
	}
	if (p.Kind == KindSimulate) != (p.Simulation != nil) {
		return errors.New("a simulation, and nothing else, has an outcome")
	}
	if err := p.validateFindings(); err != nil {
		return err
	}
	for i, m := range p.Moves {
		// Parents come first, so that every chain ends.
		if m.Parent != nil && (*m.Parent < 0 || int(*m.Parent) >= i) {
			return fmt.Errorf("move %d has the parent %d, which is not an earlier one", i, *m.Parent)
		}
	}
	for i, g := range p.Groups {
		if int(g.ID) != i+1 {
			return fmt.Errorf("group %d has the id %d", i+1, g.ID)
		}
		for j, s := range g.Steps {
			if err := s.validate(len(p.Moves)); err != nil {
				return fmt.Errorf("group %d, step %d: %w", g.ID, j+1, err)
			}
		}
	}
	for _, stock := range p.Installed {
		for _, id := range stock.Groups {
			if id < 1 || int(id) > len(p.Groups) {
				return fmt.Errorf("installed names group %d, which does not exist", id)
			}
		}
	}
	return nil
}

func (p *Plan) validateFindings() error {
	hasError := false
	for _, f := range p.Findings {
		if f.Severity != Error && f.Severity != Warning {
			return fmt.Errorf("finding %.80q has the severity %.40q", f.Key, f.Severity)
		}
		hasError = hasError || f.Severity == Error
	}
	if hasError == (p.Verdict == Clean || p.Verdict == Unknown) {
		return fmt.Errorf("the verdict %s does not agree with the findings", p.Verdict)
	}
	return nil
}

func (s Step) validate(moves int) error {
	used := slices.Concat(s.Moves, s.Fetches, s.Withdrawn)
	for _, problem := range s.Problems {
		for _, id := range []*MoveID{problem.Move, problem.Rival} {
			if id != nil {
				used = append(used, *id)
			}
		}
	}
	for _, id := range used {
		if id < 0 || int(id) >= moves {
			return fmt.Errorf("move %d does not exist", id)
		}
	}
	return nil
}
