package plan

import (
	"fmt"
	"slices"
	"strings"
)

// story is a step's part in a package's fate. It is empty if it has none.
func (p *Plan) story(g *Group, s *Step, name string) []string {
	var chain []string
	for _, id := range s.Moves {
		m := p.Moves[id]
		if m.Name() != name {
			continue
		}
		chain = appendNew(chain, p.Chain(g, id)...)
		if m.ReplacedBy != "" && m.Reason != Obsoletes {
			chain = appendNew(chain, fmt.Sprintf("%s obsoletes %s, so %s removes that.", m.ReplacedBy.beside(), m.From.beside(), g.Manager))
		}
		chain = appendNew(chain, p.dragged(s, m)...)
	}
	return appendNew(chain, p.failure(g, s, func(problem Problem) bool { return p.involves(problem, name) })...)
}

// dragged names the other changes of a step that follow from one.
func (p *Plan) dragged(s *Step, cause Move) []string {
	var along []string
	for _, id := range s.Moves {
		switch m := p.Moves[id]; {
		case m.Name() == cause.Name() || !slices.Contains(p.ancestry(m.Parent), cause.Decision()):
		case m.To == "":
			along = append(along, "the removal of "+m.Name())
		default:
			along = append(along, m.To.beside(m.From))
		}
	}
	if len(along) == 0 {
		return nil
	}
	return []string{"That drags along " + strings.Join(along, ", ") + "."}
}

func (p *Plan) involves(problem Problem, name string) bool {
	need, _, _ := strings.Cut(problem.Need, " ")
	return problem.Package.Name() == name || need == name || problem.Argument == name || strings.HasPrefix(problem.Argument, name+"-") ||
		slices.ContainsFunc(p.ancestry(problem.Move), func(d Decision) bool { return d.Package.Name() == name || d.Old.Name() == name })
}

// Failure tells how a group's step comes to fail. It is empty if it does not.
func (p *Plan) Failure(g *Group, s *Step) []string {
	return p.failure(g, s, func(Problem) bool { return true })
}

func (p *Plan) failure(g *Group, s *Step, chosen func(Problem) bool) []string {
	var chain []string
	for _, problem := range s.Problems {
		if !chosen(problem) {
			continue
		}
		for _, id := range []*MoveID{problem.Rival, problem.Move} {
			if id != nil {
				chain = appendNew(chain, p.Chain(g, *id)...)
			}
		}
		chain = appendNew(chain, problem.Because...)
		chain = appendNew(chain, "The step fails: "+strings.TrimSuffix(problem.Message, ".")+".")
		for _, h := range problem.Hidden {
			chain = appendNew(chain, h.Sentence())
		}
	}
	return chain
}

// appendNew adds the sentences that have not been said yet.
func appendNew(said []string, sentences ...string) []string {
	for _, sentence := range sentences {
		if !slices.Contains(said, sentence) {
			said = append(said, sentence)
		}
	}
	return said
}
