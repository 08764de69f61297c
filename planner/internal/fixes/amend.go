package fixes

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/recipe"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// amendments add arguments to the user's own commands. A stock playbook's
// commands are not the user's to change.
func (d *diagnosis) amendments() []remedy {
	r, ok := d.Procedure.(recipe.Recipe)
	if !ok {
		return nil
	}
	amend := func(how approach, arguments func(*trouble) []string) remedy {
		actions := d.amend(r, arguments)
		return remedy{approach: how, summary: "add " + prose.List(valuesOf(actions)) + " to the command", actions: actions}
	}
	return []remedy{
		amend(byNaming, func(t *trouble) []string { return t.specs(true) }),
		amend(byNaming, func(t *trouble) []string { return t.specs(false) }),
		amend(byCommandOption, func(t *trouble) (options []string) {
			for _, b := range t.withheld {
				options = append(options, revealingOptions(t.step.Before, b)...)
			}
			return options
		}),
		amend(byCommandOption, func(*trouble) (options []string) {
			for _, word := range excludeWords(d.aims, false) {
				options = append(options, "--exclude="+word)
			}
			return options
		}),
		amend(byCommandOption, func(t *trouble) []string {
			if t.obsoletes {
				return []string{"--setopt=obsoletes=0"}
			}
			return nil
		}),
	}
}

// amend returns an action for each step at which things go wrong.
func (d *diagnosis) amend(r recipe.Recipe, arguments func(*trouble) []string) []action {
	var actions []action
	for i, step := range r.Steps {
		var values []string
		for _, t := range d.troubles {
			if t.step != nil && t.step.Task.ID == step.Task.ID && slices.Contains(step.Hosts, t.Name) {
				values = append(values, arguments(t)...)
			}
		}
		values = slices.DeleteFunc(sortedSet(values), func(v string) bool { return slices.Contains(step.Args, v) })
		if len(values) > 0 {
			actions = append(actions, action{kind: plan.FixAmend, hosts: sortedSet(step.Hosts), values: values, step: i + 1})
		}
	}
	return actions
}

// specs names the aims' builds: those at which yum leaves the pins, or all.
// A command with no spec acts on everything, and one would narrow it.
func (t *trouble) specs(turnsOnly bool) []string {
	if len(t.step.Asks()) == 0 {
		return nil
	}
	var specs []string
	for _, a := range t.aims {
		if (a.turn || !turnsOnly) && !a.want.Package.IsZero() && !t.asksFor(a) {
			specs = append(specs, a.spec())
		}
	}
	return specs
}

// asksFor reports whether the troubled command already selects an aim's build.
func (t *trouble) asksFor(a aim) bool {
	return t.step.Result != nil && slices.ContainsFunc(t.step.Result.Decisions, func(d txn.Decision) bool {
		return d.Kind == txn.Requested && d.Package.NEVRA() == a.want.Package.NEVRA()
	})
}
