package plan

import "slices"

// Failed reports whether a finding that is not waived has the given severity or a worse one.
func (p *Plan) Failed(atLeast Severity) bool { return failed(p.Findings, atLeast) }

// Undecided reports whether the plan rests on something unknown that is not waived, or
// stops. What lies behind a stop was not planned, so no waiver can accept it.
func (p *Plan) Undecided() bool { return undecided(p.Findings) }

func failed(findings []Finding, atLeast Severity) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool {
		return f.Waived == nil && (f.Severity == Error || atLeast == Warning)
	})
}

func undecided(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Stops() || f.Rule.Unknown() && f.Waived == nil })
}

// Stops reports whether the finding is a step or a check that stops the run.
func (f Finding) Stops() bool { return f.Rule.Verdict() == Fails }
