package fixes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/checks"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// approach is a way to cure a run. They are ordered least invasive first, and
// once one remedy of an approach cures, its other remedies are not tried.
type approach int

const (
	byNaming approach = iota + 1
	byCommandOption
	bySharperPin
	byRevealing
	byExcluding
	byExcludingForGood
	byLocking
	byDisabling
	byMovingThePin
	byAligningFirst
	byRemovingFirst
)

// remedy is a candidate for a fix, or for a part of one.
type remedy struct {
	approach approach
	// summary is an imperative clause.
	summary string
	actions []action
	// caveats are side effects that no comparison of packages shows.
	caveats []string
}

// diagnosis is the symptoms of a run, taken together.
type diagnosis struct {
	scenario.Scenario
	checks.Judgement
	symptoms []*symptom
	// concerned are the cohorts with a symptom, and those that the run never
	// reaches, where the same symptom may be waiting.
	concerned []*replay.Cohort
	// targets are those of all symptoms, sorted by name.
	targets []target
}

// remediesFor derives the remedies for a run's errors, least invasive first.
func remediesFor(s scenario.Scenario, j checks.Judgement) []remedy {
	d := &diagnosis{Scenario: s, Judgement: j, symptoms: symptomsOf(j)}
	for _, t := range d.symptoms {
		d.concerned = append(d.concerned, t.Cohort)
		d.addTargets(t.targets)
	}
	for _, c := range j.Known() {
		if c.Covered && c.Status() == plan.StatusCutShort && !slices.Contains(d.concerned, c) {
			d.concerned = append(d.concerned, c)
		}
	}
	slices.SortFunc(d.targets, func(a, b target) int { return strings.Compare(a.name, b.name) })

	remedies := slices.Concat(
		d.amendments(), d.newPins(), d.reveal(), d.exclude(), d.lock(), d.disable(), d.alignFirst(), d.removeFirst(),
	)
	remedies = slices.DeleteFunc(remedies, func(r remedy) bool { return len(r.actions) == 0 })
	slices.SortStableFunc(remedies, func(a, b remedy) int { return cmp.Compare(a.approach, b.approach) })
	return remedies
}

// onEach returns the actions that the concerned cohorts need. Those that ask
// for the same become one action; one with no values is dropped.
func (d *diagnosis) onEach(needs func(*replay.Cohort) []change) []action {
	var actions []action
	places := map[string]int{}
	for _, c := range d.concerned {
		for _, change := range needs(c) {
			if len(change.Values()) == 0 {
				continue
			}
			key := change.Key()
			if _, known := places[key]; !known {
				places[key], actions = len(actions), append(actions, action{change: change})
			}
			actions[places[key]].hosts = append(actions[places[key]].hosts, c.Names...)
		}
	}
	for _, a := range actions {
		slices.Sort(a.hosts)
	}
	return actions
}

func dialectOf(c *replay.Cohort) *txn.Dialect { return c.Moment().State.Manager.Dialect() }

// valuesOf returns the sorted values of all actions, each once.
func valuesOf(actions []action) []string {
	var values []string
	for _, a := range actions {
		values = append(values, a.Values()...)
	}
	return sortedSet(values)
}

func sortedSet(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }
