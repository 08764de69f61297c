package fixes

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/checks"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// symptom is what the record of a run says is wrong on one cohort.
type symptom struct {
	*replay.Cohort
	pins  *goal.Set
	sight cause.Sight

	// targets are the names for which yum takes a wrong build, or none.
	targets []target
	// withheld are the hidden builds that the run needs.
	withheld []txn.Build
	// leftovers are installed packages that no step names and that stand in the way.
	leftovers []string
	// step is where things go wrong. obsoletes says that an Obsoletes has a part in it.
	step      *replay.Step
	obsoletes bool
}

// symptomsOf returns a symptom for each cohort with drift or a failure.
func symptomsOf(j checks.Judgement) []*symptom {
	var symptoms []*symptom
	for _, c := range j.Known() {
		drifts, failed := cause.Drifts(c), c.FailedStep()
		if len(drifts) == 0 && failed == nil && !has(j, plan.PinMalformed) {
			continue
		}
		t := &symptom{Cohort: c, pins: c.Pins, sight: cause.SightOf(c)}
		for _, d := range drifts {
			t.readDrift(d)
		}
		if failed != nil {
			t.readFailure(failed)
		}
		t.readSteps()
		if steps := c.Moment().Steps(); t.step == nil && len(steps) > 0 {
			t.step = steps[len(steps)-1]
		}
		symptoms = append(symptoms, t)
	}
	return symptoms
}

func (t *symptom) readDrift(d cause.Drift) {
	if d.Step != nil {
		t.step = d.Step
		t.readChain(d.Chain)
	}
	if a := t.wantPin(d.Name(), d.Pin); a.want.Package.IsZero() && d.Step == nil {
		t.addLeftover(d.Name())
	}
}

func (t *symptom) readFailure(step *replay.Step) {
	t.step = step
	for _, b := range cause.Withheld(step) {
		if _, past := t.pastPin(b.Package); !past {
			t.withheld = append(t.withheld, b)
		}
	}
	// An abort or a failure may come from a later release that is merely in sight.
	for _, p := range cause.Judged(t.Moment().State, t.pins) {
		if step.Failure.Kind == replay.Aborted || p.Pin.Behind(p.NEVRA()) {
			t.wantPin(p.Name(), p.Pin)
		}
	}
	if step.Result == nil {
		return
	}
	for _, problem := range step.Result.Problems {
		t.readChain(cause.Chain(step.Result, problem.Decision))
		t.readProblem(step, problem)
	}
}

// readProblem aims at the build that meets a need which yum's own earlier
// choice rules out, or else away from the package that has the problem.
func (t *symptom) readProblem(step *replay.Step, p txn.Problem) {
	if pin, past := t.pastPin(p.Other); past {
		t.wantPin(p.Other.Name(), pin).turn = true
		t.obsoletes = t.obsoletes || len(p.Other.Obsoletes()) > 0
	}
	provider, provided := txn.Build{}, false
	if p.Kind == txn.MissingNeed {
		provider, provided = cause.Newest(cause.Visible(step.View().Providers(p.Need)))
	}
	switch {
	case p.Package.IsZero():
	case step.Before.Installed.Has(p.Package):
		t.addLeftover(p.Package.Name())
	case provided && !t.pinned(provider.Package):
		t.wantBuild(provider).turn = true
		// What asked for the newer build may have to go back too.
		t.readChain(cause.Chain(step.Result, cause.Rival(step.Result, p)))
	case !t.pinned(p.Package):
		t.avoid(p.Package)
	}
}

// readChain notes the turn of a chain, and aims its unpinned links at builds
// that agree with the pins.
func (t *symptom) readChain(chain []txn.Decision) {
	turn := cause.Turn(chain, t.pins)
	if turn.Kind == txn.Dependant {
		t.addLeftover(turn.Old.Name())
	}
	for _, d := range chain {
		t.obsoletes = t.obsoletes || isObsoletion(d)
		if d.Package.IsZero() {
			continue
		}
		name := d.Package.Name()
		if pin, pinned := t.pins.For(name); pinned {
			if !pin.Holds(d.Package.NEVRA()) && d == turn {
				t.wantPin(name, pin).turn = true
			}
		} else if !t.agrees(d.Package) {
			fitting := slices.DeleteFunc(cause.Visible(t.sight.Builds(name)), func(b txn.Build) bool { return !t.agrees(b.Package) })
			if b, ok := cause.Newest(fitting); ok {
				t.wantBuild(b).turn = true
			}
		}
	}
}

// readSteps aims at the pin wherever any step overshoots it, since an early
// step can spoil a later one, and wherever a pinned name is asked for in vain.
func (t *symptom) readSteps() {
	for _, step := range t.Moment().Steps() {
		if step.Result == nil {
			continue
		}
		for _, d := range step.Result.Decisions {
			if pin, past := t.pastPin(d.Package); past {
				t.wantPin(d.Package.Name(), pin)
			}
		}
		for _, spec := range step.Asks() {
			name := step.Before.Spec(spec).Name
			if pin, pinned := t.pins.For(name); pinned && !t.Stopped() && len(t.Installed().Named(name)) == 0 {
				t.obsoletes = t.obsoletes || slices.ContainsFunc(step.Result.Decisions, isObsoletion)
				t.wantPin(name, pin)
			}
		}
	}
}

func isObsoletion(d txn.Decision) bool { return d.Kind == txn.Obsoletes || d.Kind == txn.Successor }

// pastPin returns the pin that a build is too new for, if there is one.
func (t *symptom) pastPin(p index.Package) (goal.Pin, bool) {
	pin, pinned := t.pins.For(p.Name())
	return pin, pinned && !p.IsZero() && pin.Behind(p.NEVRA())
}

func (t *symptom) pinned(p index.Package) bool {
	_, pinned := t.pins.For(p.Name())
	return pinned
}

// addLeftover notes an installed name, unless a step asks for it.
func (t *symptom) addLeftover(name string) {
	asked := slices.ContainsFunc(t.Moment().Steps(), func(step *replay.Step) bool {
		return slices.ContainsFunc(step.Asks(), func(spec string) bool { return step.Before.Spec(spec).Name == name })
	})
	if !asked && !slices.Contains(t.leftovers, name) {
		t.leftovers = append(t.leftovers, name)
	}
}
