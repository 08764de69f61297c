package document

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/plan"
)

// aboutAMove are the rules whose subject is a package that some step moves, or fails to.
var aboutAMove = []plan.Rule{plan.PackageDrift, plan.CollateralRemoval, plan.SiblingDrift}

// explain gives findings the short form of what `updrift why` would say.
func explain(p *plan.Plan) {
	for i := range p.Findings {
		f := &p.Findings[i]
		if len(f.Chain) > 0 || f.Rule != plan.TransactionFails && !slices.Contains(aboutAMove, f.Rule) {
			continue
		}
		g := firstGroup(p, f.Hosts)
		if f.Rule != plan.TransactionFails {
			f.Chain = packageChain(p, g, f.Subject)
			continue
		}
		// The first problem tells the story; the rest mostly follow from it.
		step := *g.FailedStep()
		step.Problems = step.Problems[:min(len(step.Problems), 1)]
		f.Chain = p.Failure(g, &step)
	}
}

// firstGroup returns the first group that has one of the sorted hosts.
func firstGroup(p *plan.Plan, hosts []string) *plan.Group {
	return &p.Groups[slices.IndexFunc(p.Groups, func(g plan.Group) bool {
		return slices.ContainsFunc(g.Hosts, func(host string) bool {
			_, found := slices.BinarySearch(hosts, host)
			return found
		})
	})]
}

func packageChain(p *plan.Plan, g *plan.Group, name string) []string {
	var chain []string
	for _, step := range g.Steps {
		for _, id := range step.Moves {
			if p.Moves[id].Name() == name {
				chain = p.Chain(g, id)
			}
		}
	}
	for _, h := range p.Held {
		if h.Build.Name() == name && slices.Contains(h.Groups, g.ID) {
			chain = append(chain, h.Sentence())
		}
	}
	return chain
}

// summary gives the cause of the verdict, which is that of the worst finding.
func summary(p *plan.Plan) string {
	if p.Verdict == plan.Clean {
		return cleanSummary(p)
	}
	f := p.Findings[max(0, slices.IndexFunc(p.Findings, func(f plan.Finding) bool { return f.Rule.Verdict() == p.Verdict }))]
	if f.Rule == plan.TransactionFails && f.Cause != "" && p.Kind != plan.KindSimulate {
		return fmt.Sprintf("The run stops at %q. %s", f.Task, f.Cause)
	}
	if first := p.Findings[0]; f.Rule == plan.PackageDrift && first.Rule == plan.PinUnavailable {
		return f.Cause + " " + first.Cause
	}
	return cmp.Or(f.Cause, f.Message)
}

func cleanSummary(p *plan.Plan) string {
	pinned := slices.ContainsFunc(p.Groups, func(g plan.Group) bool { return len(g.Pinned) > 0 })
	ignores := slices.ContainsFunc(p.Groups, func(g plan.Group) bool {
		return slices.ContainsFunc(g.Steps, func(s plan.Step) bool { return s.Ignored })
	})
	switch {
	case ignores:
		return "The run finishes, and nothing ends off its pin."
	case p.Kind == plan.KindSimulate && p.Outcome == plan.OutcomeNothing && pinned:
		return "There is nothing to do, and every pinned package is on its pin."
	case p.Kind == plan.KindSimulate && p.Outcome == plan.OutcomeNothing:
		return "There is nothing to do."
	case p.Kind == plan.KindSimulate && !pinned:
		return "The transaction resolves."
	case len(p.Pins) == 0:
		return "Every step succeeds."
	case !pinned:
		return "Every step succeeds. No pinned package is installed."
	}
	return "Every step succeeds, and every pinned package that the run covers ends on its pin."
}
