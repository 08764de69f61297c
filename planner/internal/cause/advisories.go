package cause

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/errata"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// The kinds of cause for an advisory that stays open, besides Withholds and Uninstallable.
const (
	RunStops  Kind = "run-stops"
	FixAbsent Kind = "fix-absent"
	NotAsked  Kind = "not-asked"
	LeftOut   Kind = "left-out"
)

// Open is an advisory that still applies where a run ends.
type Open struct {
	errata.Entry
	// Step is the last that asks for the advisory. It is nil if none does.
	Step  *replay.Step
	Cause Cause
}

// Errata returns the advisories that count on a state: those of its enabled
// repositories or, if they have none, of those that a step of the run enables.
func Errata(c *replay.Cohort, s *replay.State) (errata.Catalog, error) {
	catalog, err := s.View().Errata()
	for _, step := range c.Moment().Steps() {
		if err == nil && catalog.Empty() && step.Command != nil && step.Command.Filters() {
			catalog, err = s.Manager.View(s.Host, step.Command).Errata()
		}
	}
	return catalog, err
}

// StillOpen returns the advisories that apply to a cohort at the end and that
// pass a test, each once, with what holds it.
func StillOpen(c *replay.Cohort, wanted func(*index.Advisory) bool) ([]Open, error) {
	catalog, err := Errata(c, c.Moment().State)
	if err != nil || catalog.Empty() {
		return nil, err
	}
	var open []Open
	places, steps, views := map[string]int{}, c.Moment().Steps(), ViewsOf(c)
	for p, e := range catalog.Applying(c.Installed()) {
		i, seen := places[e.Advisory.ID]
		if !wanted(e.Advisory) || seen && open[i].Step != nil && open[i].Cause.Kind != LeftOut {
			continue
		}
		o := Open{Entry: e, Step: asking(steps, p, e.Advisory)}
		if seen && o.Step == nil {
			continue
		}
		o.Cause = o.held(c, views)
		o.Cause.Manager = c.Moment().State.Manager.Dialect().Name
		if seen {
			open[i] = o
		} else {
			places[e.Advisory.ID], open = len(open), append(open, o)
		}
	}
	return open, nil
}

// asking returns the last step that asks for an advisory's fix to an installed package.
func asking(steps []*replay.Step, p index.Package, advisory *index.Advisory) *replay.Step {
	for _, step := range slices.Backward(steps) {
		if step.Command == nil || !step.Command.Applies() && !step.Applies() {
			continue
		}
		ask := step.Command.Errata()
		names := func(spec string) bool {
			return slices.ContainsFunc(step.View().Installed(spec), func(q index.Package) bool { return q.Name() == p.Name() })
		}
		if ask.Covers(advisory) && (len(ask.Specs) == 0 || slices.ContainsFunc(ask.Specs, names)) {
			return step
		}
	}
	return nil
}

func (o Open) held(c *replay.Cohort, views Views) Cause {
	if c.Stopped() {
		return Cause{Kind: RunStops}
	}
	if o.Step != nil {
		views = Views{o.Step.View()}
	}
	name := o.Package.Name
	fixed := slices.DeleteFunc(views.Builds(name), func(b txn.Build) bool {
		return b.Package.EVR().Compare(o.Package.EVR) < 0 || b.Package.Arch() != o.Package.Arch && b.Package.Arch() != "noarch"
	})
	best, ok := Best(fixed)
	switch {
	case !ok:
		return Cause{Kind: FixAbsent, Need: name + " " + o.Package.EVR.String()}
	case Hidden(best):
		return Cause{Kind: Withholds, Other: best.Package, Build: best}
	case SkipOf(c, name).Step != nil:
		return Cause{Kind: Uninstallable, Package: best.Package}
	case o.Step == nil:
		return Cause{Kind: NotAsked}
	}
	return Cause{Kind: LeftOut, Package: best.Package}
}

//exhaustive:ignore // Sentence looks in each table
var advisorySentences = map[Kind]sentence{
	RunStops:  func(Cause, []string) string { return "The run stops before it is fixed." },
	NotAsked:  func(Cause, []string) string { return "No step asks for it." },
	FixAbsent: func(c Cause, _ []string) string { return fmt.Sprintf("No repository has %s or a later build.", c.Need) },
	LeftOut: func(c Cause, _ []string) string {
		return fmt.Sprintf("%s has the fix, and %s does not select it; name the package in the command.", Exactly(c.Package), c.Manager)
	},
}
