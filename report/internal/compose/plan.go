package compose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// Plan outlines a plan or a simulation.
func Plan(p *plan.Plan) outline.Document {
	d := outline.Document{
		Title:   brief(planTitle(p), 200),
		Verdict: verdictBadge(p.Verdict),
		Meaning: meaning(p),
		Tally:   planTally(p),
		Lead:    planLead(p),
		Matrix:  matrix(p),
		Footer:  inputsFooter(p.Inputs),
	}
	outcome := []outline.Section{groupSection(p), nodeSection(p.Nodes), stepSection(p)}
	if p.Simulation != nil {
		d.Trace = p.Trace
		d.Sections = append(d.Sections, transactionSection(p))
		outcome = []outline.Section{traceSection(p.Trace)}
	}
	d.Sections = slices.Concat(d.Sections, []outline.Section{
		findingSection("Findings", outline.Essential, p.Findings, brief(p.Summary, leadLength)),
		fixSection(p.Fixes, p.Simulation == nil),
		playbookSection(p.Fixes),
		idleWaiverSection(p.IdleWaivers),
		bulletSection("Assumptions", "assumption", outline.Notable, p.Assumptions),
		bulletSection("Not checked", "unmade check", outline.Notable, p.NotChecked),
	}, outcome, []outline.Section{variableSection(p.Variables), inputSection(p.Inputs)})
	d.Cases = planCases(p, d)
	return d
}

func verdictBadge(v plan.Verdict) outline.Badge {
	tone := outline.Bad
	switch v {
	case plan.Clean:
		tone = outline.Good
	case plan.Unknown:
		tone = outline.Caution
	}
	return outline.Badge{Word: string(v), Tone: tone}
}

func meaning(p *plan.Plan) string {
	run := "The run"
	switch p.Kind {
	case plan.KindUpgrade:
		run = "The upgrade"
	case plan.KindSimulate:
		run = "The command"
	}
	switch p.Verdict {
	case plan.Fails:
		return run + " would stop with an error."
	case plan.Drift:
		return run + " would finish, but not on the pinned versions."
	case plan.Unsafe:
		return run + " would finish, but is not safe to run as it stands."
	case plan.Clean:
		if p.Simulation != nil && p.Outcome == plan.OutcomeNothing {
			return run + " would change nothing."
		}
		if slices.ContainsFunc(p.Findings, func(f plan.Finding) bool { return f.Rule == plan.FloatingPackagePin }) {
			return run + " would finish, on whichever build is newest that day."
		}
		if len(p.Pins) == 0 {
			return run + " would finish."
		}
		return run + " would finish on the pinned versions."
	}
	return "The answer rests on something missing or uncertain."
}

func planTitle(p *plan.Plan) string {
	switch p.Kind {
	case plan.KindSimulate:
		if len(p.Groups) > 0 && len(p.Groups[0].Steps) > 0 {
			return yumCommand(p.Groups[0].Steps[0].Command)
		}
		return "yum"
	case plan.KindRecipe:
		for _, in := range p.Inputs {
			if in.Kind == plan.InputRecipe {
				return "Recipe " + in.Name
			}
		}
		return "Recipe"
	}
	t := p.Target
	to := cmp.Or(strings.TrimPrefix(t.PkgVersion, "-"), t.Version, t.Release)
	title := strings.Join(distinct([]string{"OpenShift", t.From}), " ")
	if to != "" {
		title += " to " + to
	}
	if t.Playbook != "" && t.Playbook != "upgrade" {
		title += " (" + t.Playbook + " only)"
	}
	return title
}

func planTally(p *plan.Plan) string {
	hosts := ""
	if p.Simulation == nil {
		hosts = outline.Count(len(groupHosts(p.Groups)), "host")
		notes := commas(
			hostsThatAre("assumed", only(p.Groups, func(g plan.Group) bool { return g.Assumed })),
			hostsThatAre("not planned", only(p.Groups, func(g plan.Group) bool { return g.Status == plan.StatusNotPlanned })),
		)
		if notes != "" {
			hosts += " (" + notes + ")"
		}
	}
	return commas(hosts, findingTally(p.Findings, ""), idleWaiverTally(p.IdleWaivers))
}

func hostsThatAre(what string, groups []plan.Group) string {
	return countedAs(len(groupHosts(groups)), what)
}

func groupHosts(groups []plan.Group) []string {
	return gather(groups, func(g plan.Group) []string { return g.Hosts })
}

// planLead is the first screen: the cause, the packages or the place of failure, and the way out.
func planLead(p *plan.Plan) []outline.Block {
	var lead blocks
	label := "Cause"
	if p.Verdict == plan.Clean {
		label = ""
	}
	lead.field(label, brief(p.Summary, leadLength))

	var worst plan.Finding
	if len(p.Findings) > 0 && p.Verdict != plan.Clean {
		worst = p.Findings[0]
	}
	// After a failure the versions are only those at which the run happened to stop.
	c := pinComparison(p)
	compared := len(c.Groups) > 0 && p.Verdict != plan.Fails
	if p.Simulation == nil && p.Verdict != plan.Drift {
		if !compared || !slices.Equal(slices.Sorted(slices.Values(worst.Hosts)), slices.Sorted(slices.Values(c.Groups[0].Hosts))) {
			lead.hosts(worst.Hosts)
		}
		lead.field("Stops at", brief(stopsAt(worst, p.Summary), leadLength))
	}
	if compared {
		lead.add(c)
	}
	lead.add(firstFix(p.Fixes)...)
	if len(p.Fixes) == 0 {
		lead.field("Fix", noFix(p.FixSearch))
		lead.field("Advice", brief(worst.Advice, leadLength))
	}
	return lead
}

func noFix(search plan.FixSearch) string {
	switch search {
	case plan.FixesNoneFound:
		return "None could be proved."
	case plan.FixesSkipped:
		return "None was looked for. Plan again without --no-fixes."
	}
	return ""
}
