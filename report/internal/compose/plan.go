package compose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// planView is a plan with what several parts of its report look up.
type planView struct {
	*plan.Plan
	hosts   []string
	groupOf map[string]*plan.Group
	spell   speller
	// held is the plan's holds, by package name.
	held map[string][]plan.Held

	pins    outline.Comparison
	changes []fleetChange
	errata  []erratum
}

func newPlanView(p *plan.Plan) *planView {
	v := &planView{Plan: p, hosts: groupHosts(p.Groups), groupOf: map[string]*plan.Group{}, spell: newSpeller(p), held: map[string][]plan.Held{}}
	for i, g := range p.Groups {
		for _, host := range g.Hosts {
			v.groupOf[host] = &p.Groups[i]
		}
	}
	for _, h := range p.Held {
		v.held[h.Build.Name()] = append(v.held[h.Build.Name()], h)
	}
	v.pins, v.changes, v.errata = v.pinComparison(), v.fleetChanges(), errataOf(p)
	return v
}

// Plan outlines a plan or a simulation.
func Plan(p *plan.Plan) outline.Document {
	v := newPlanView(p)
	d := outline.Document{
		Title:    brief(v.title(), 200),
		Verdict:  verdictBadge(p.Verdict),
		Warnings: len(v.warnings()),
		Meaning:  v.meaning(),
		Tally:    v.tally(),
		Hosts:    v.hosts,
		Lead:     v.lead(),
		Screen:   v.screen(),
		Matrix:   v.matrix(),
		Footer:   inputsFooter(p.Inputs),
	}
	if d.Warnings > 0 && p.Verdict == plan.Clean {
		d.Verdict.Tone = outline.Caution
	}
	outcome := []outline.Section{v.changeSection(), v.imageSection(), nodeSection(p.Nodes), v.stepSection()}
	if p.Simulation != nil {
		d.Trace = p.Trace
		d.Sections = append(d.Sections, v.transactionSection())
		outcome = []outline.Section{traceSection(p.Trace)}
	}
	d.Sections = slices.Concat(d.Sections, []outline.Section{
		findingsWith("Findings", outline.Essential, p.Findings, brief(p.Summary, leadLength), v.stories),
		fixSection(p.Fixes, p.Simulation == nil),
		playbookSection(p.Fixes),
		v.holdSection(),
	}, v.windowSections(), []outline.Section{
		idleWaiverSection(p.IdleWaivers),
		bulletSection("Assumptions", "assumption", outline.Notable, p.Assumptions),
		bulletSection("Not checked", "unmade check", outline.Notable, p.NotChecked),
	}, outcome, []outline.Section{variableSection(p.Variables), inputSection(p.Inputs)})
	return d
}

// PlanCases is Plan with its test cases, which tell a story for each finding and so take longer.
func PlanCases(p *plan.Plan) outline.Document {
	d := Plan(p)
	d.Cases = planCases(p, d, newPlanView(p).stories)
	return d
}

func verdictBadge(v plan.Verdict) outline.Badge {
	var tone outline.Tone
	switch v {
	case plan.Clean:
		tone = outline.Good
	case plan.Unknown:
		tone = outline.Caution
	default:
		tone = outline.Bad
	}
	return outline.Badge{Word: string(v), Tone: tone}
}

func (v *planView) meaning() string {
	var run string
	switch v.Kind {
	case plan.KindUpgrade:
		run = "The upgrade"
	case plan.KindSimulate:
		run = "The command"
	default:
		run = "The run"
	}
	switch {
	case v.Verdict == plan.Fails:
		return run + " would stop with an error."
	case v.Verdict == plan.Drift:
		return run + " would finish, but not on the pinned versions."
	case v.Verdict == plan.Unsafe:
		return run + " would finish, but is not safe as it stands."
	case v.Verdict != plan.Clean:
		return "The answer rests on something missing or uncertain."
	case v.Simulation != nil && v.Outcome == plan.OutcomeNothing:
		return run + " would change nothing."
	case slices.ContainsFunc(v.Findings, func(f plan.Finding) bool { return f.Rule == plan.FloatingPackagePin }):
		return run + " would finish, on that day's newest build."
	case len(v.Pins)+len(v.pins.Groups) == 0:
		return run + " would finish."
	}
	return run + " would finish on the pinned versions."
}

// title names what was planned. A kind that it does not know goes by its own name.
func (v *planView) title() string {
	if v.Kind == plan.KindUpgrade {
		return upgradeTitle(v.Target)
	}
	kind := capital(string(v.Kind))
	if i := slices.IndexFunc(v.Inputs, func(in plan.Input) bool { return string(in.Kind) == string(v.Kind) }); i >= 0 {
		return kind + " " + v.Inputs[i].Name
	}
	stepped := only(v.Groups, func(g plan.Group) bool { return len(g.Steps) > 0 })
	if len(stepped) > 0 && v.Kind != plan.KindRecipe && !slices.ContainsFunc(stepped, func(g plan.Group) bool {
		return len(g.Steps) > 1 || !slices.Equal(g.Steps[0].Command, stepped[0].Steps[0].Command)
	}) {
		return cmp.Or(command(stepped[0].Manager, stepped[0].Steps[0].Command), kind)
	}
	return kind
}

func upgradeTitle(t plan.Target) string {
	title := strings.Join(distinct([]string{"OpenShift", t.From}), " ")
	if to := cmp.Or(strings.TrimPrefix(t.PkgVersion, "-"), t.Version, t.Release); to != "" {
		title += " to " + to
	}
	if t.Playbook != "" && t.Playbook != "upgrade" {
		title += " (" + t.Playbook + " only)"
	}
	return title
}

func (v *planView) tally() string {
	hosts := ""
	if v.Simulation == nil {
		hosts = outline.Count(len(v.hosts), "host")
		if n := len(v.affected()); n > 0 && len(v.hosts) > 1 {
			hosts = fmt.Sprintf("%d of %s affected", n, hosts)
		}
		notes := commas(
			hostsThatAre("assumed", only(v.Groups, func(g plan.Group) bool { return g.Assumed })),
			hostsThatAre("not planned", only(v.Groups, func(g plan.Group) bool { return g.Status == plan.StatusNotPlanned })),
		)
		if notes != "" {
			hosts += " (" + notes + ")"
		}
	}
	return commas(hosts, findingTally(v.Findings, ""), idleWaiverTally(v.IdleWaivers))
}

// affected returns the hosts of the findings that are as grave as the verdict: the errors, or
// else what is unknown, or else the warnings.
func (v *planView) affected() []string {
	grave := only(v.Findings, func(f plan.Finding) bool {
		return f.Severity == plan.Error || f.Rule.Verdict() == v.Verdict
	})
	return only(findingHosts(grave), func(host string) bool { return v.groupOf[host] != nil })
}

func hostsThatAre(what string, groups []plan.Group) string {
	return countedAs(len(groupHosts(groups)), what)
}

func groupHosts(groups []plan.Group) []string {
	return gather(groups, func(g plan.Group) []string { return g.Hosts })
}
