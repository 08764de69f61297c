package fixes

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
)

// amendments add arguments to the user's own commands. A stock playbook's
// commands are not the user's to change.
func (d *diagnosis) amendments() []remedy {
	if _, ok := d.Procedure.(replay.Amender); !ok {
		return nil
	}
	amend := func(how approach, arguments func(*symptom) []string) remedy {
		actions := d.amend(arguments)
		return remedy{approach: how, summary: "add " + prose.List(valuesOf(actions)) + " to the command", actions: actions}
	}
	return []remedy{
		amend(byNaming, func(t *symptom) []string { return t.specs(true) }),
		amend(byNaming, func(t *symptom) []string { return t.specs(false) }),
		amend(byCommandOption, func(t *symptom) (options []string) {
			for _, b := range t.withheld {
				options = append(options, revealing(t.step.Before, b)...)
			}
			return options
		}),
		amend(byCommandOption, func(*symptom) (options []string) {
			for _, word := range excludeWords(d.targets, false) {
				options = append(options, "--exclude="+word)
			}
			return options
		}),
		amend(byCommandOption, func(t *symptom) []string {
			if t.obsoletes {
				return []string{"--setopt=obsoletes=0"}
			}
			return nil
		}),
	}
}

// amend returns an action for each task at which things go wrong.
func (d *diagnosis) amend(arguments func(*symptom) []string) []action {
	var ids []string
	added := map[string][]string{}
	for _, t := range d.symptoms {
		if t.step == nil {
			continue
		}
		for _, argument := range arguments(t) {
			if id := t.step.Task.ID; !slices.Contains(t.step.Args(), argument) {
				ids, added[id] = append(ids, id), append(added[id], argument)
			}
		}
	}
	var actions []action
	for _, id := range sortedSet(ids) {
		actions = append(actions, action{change: addArguments{sortedSet(added[id]), id}})
	}
	return actions
}

// specs names the targets' builds: those at which yum leaves the pins, or all.
// A command with no spec acts on everything, and one would narrow it.
func (t *symptom) specs(turnsOnly bool) []string {
	if len(t.step.Asks()) == 0 {
		return nil
	}
	var specs []string
	for _, a := range t.targets {
		if (a.turn || !turnsOnly) && !a.want.Package.IsZero() && !t.asksFor(a) {
			specs = append(specs, a.spec())
		}
	}
	return specs
}

// asksFor reports whether the failing command already selects a target's build.
func (t *symptom) asksFor(a target) bool {
	return t.step.Result != nil && slices.ContainsFunc(t.step.Result.Decisions, func(d txn.Decision) bool {
		return d.Kind == txn.Requested && d.Package.NEVRA() == a.want.Package.NEVRA()
	})
}
