package fixes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/checks"
	"github.com/updrift/updrift/planner/internal/replay"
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

// diagnosis is the troubles of a run, taken together.
type diagnosis struct {
	Scenario
	checks.Judgement
	troubles []*trouble
	// concerned are the cohorts with a trouble, and those that the run never
	// reaches, where the same trouble may be waiting.
	concerned []*replay.Cohort
	// aims are those of all troubles, sorted by name.
	aims []aim
}

// remediesFor derives the remedies for a run's errors, least invasive first.
func remediesFor(s Scenario, j checks.Judgement) []remedy {
	d := &diagnosis{Scenario: s, Judgement: j, troubles: troublesOf(j)}
	for _, t := range d.troubles {
		d.concerned = append(d.concerned, t.Cohort)
		d.addAims(t.aims)
	}
	for _, c := range j.Known() {
		if c.Covered && c.Status() == plan.StatusCutShort && !slices.Contains(d.concerned, c) {
			d.concerned = append(d.concerned, c)
		}
	}
	slices.SortFunc(d.aims, func(a, b aim) int { return strings.Compare(a.name, b.name) })

	remedies := slices.Concat(
		d.amendments(), d.newPins(), d.reveal(), d.exclude(), d.lock(), d.disable(), d.alignFirst(), d.removeFirst(),
	)
	remedies = slices.DeleteFunc(remedies, func(r remedy) bool { return len(r.actions) == 0 })
	slices.SortStableFunc(remedies, func(a, b remedy) int { return cmp.Compare(a.approach, b.approach) })
	return remedies
}

// onEach returns the actions that the concerned cohorts need. Those that ask
// for the same become one action; one with no values is dropped.
func (d *diagnosis) onEach(needs func(*replay.Cohort) []action) []action {
	var actions []action
	for _, c := range d.concerned {
		for _, a := range needs(c) {
			if len(a.values) == 0 {
				continue
			}
			i := slices.IndexFunc(actions, func(o action) bool {
				return o.kind == a.kind && o.file == a.file && o.section == a.section && o.switchOn == a.switchOn && slices.Equal(o.values, a.values)
			})
			if i < 0 {
				i, actions = len(actions), append(actions, a)
			}
			actions[i].hosts = append(actions[i].hosts, c.Names...)
		}
	}
	for _, a := range actions {
		slices.Sort(a.hosts)
	}
	return actions
}

// valuesOf returns the sorted values of all actions, each once.
func valuesOf(actions []action) []string {
	var values []string
	for _, a := range actions {
		values = append(values, a.values...)
	}
	return sortedSet(values)
}

func sortedSet(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }
