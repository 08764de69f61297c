package cause

import (
	"path"
	"slices"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// Removal is a package that goes although no step names it for removal.
type Removal struct {
	index.Package
	Step *replay.Step
	// Chain leads from an argument of the step to the removal.
	Chain []txn.Decision
	Cause Cause
}

// Removals returns the names that a cohort loses unasked, and lacks at the end.
func Removals(c *replay.Cohort) []Removal {
	var removals []Removal
	var named []string
	for _, step := range c.Moment().Steps() {
		if step.Command != nil {
			for _, spec := range step.Command.Drops() {
				named = append(named, step.Before.Spec(spec).Name)
			}
		}
		for _, change := range step.Applied() {
			if change.Action != txn.Remove && change.Action != txn.Obsolete || len(c.Installed().Named(change.From.Name())) > 0 {
				continue
			}
			if d := step.Result.Decisions[change.Decision]; change.Action == txn.Remove && d.Parent < 0 && d.Kind != txn.Unneeded && d.Old == change.From && d.Package.IsZero() {
				named = append(named, change.From.Name())
				continue
			}
			removals = append(removals, removalOf(step, change))
		}
	}
	return slices.DeleteFunc(removals, func(r Removal) bool {
		return slices.ContainsFunc(named, func(glob string) bool { ok, _ := path.Match(glob, r.Name()); return ok })
	})
}

func removalOf(step *replay.Step, change txn.Change) Removal {
	r := Removal{Package: change.From, Step: step, Chain: Chain(step.Result, change.Decision)}
	r.Cause.Manager = step.Before.Manager.Dialect().Name
	last := r.Chain[len(r.Chain)-1]
	switch {
	case change.Action == txn.Obsolete:
		r.Cause.Kind, r.Cause.Other, r.Cause.Repo = Replaced, change.To, repoOf(step, change.To)
	case last.Kind == txn.Unneeded:
		r.Cause.Kind = CleanedUp
	case last.Kind == txn.Erased:
		r.Cause.Kind, r.Cause.Other = Erased, r.Chain[max(0, len(r.Chain)-2)].Subject()
		if i := slices.IndexFunc(r.Chain, func(d txn.Decision) bool { return !d.Package.IsZero() }); r.Cause.Other == r.Package && i >= 0 {
			r.Cause.Other = r.Chain[i].Package
		}
	default:
		r.Cause.Kind, r.Cause.Other = TakenAlong, r.Chain[0].Subject()
		// A chain that starts with an install goes on from the first package that has to go.
		if i := slices.IndexFunc(r.Chain[:len(r.Chain)-1], func(d txn.Decision) bool { return d.Package.IsZero() && !d.Old.IsZero() }); i >= 0 {
			r.Cause.Other = r.Chain[i].Old
		}
	}
	return r
}

// LostPins returns the pinned packages that the user's own steps remove unasked.
func LostPins(c *replay.Cohort) []Removal {
	if !c.Known() || !c.Covered || c.Pins.Empty() {
		return nil
	}
	return slices.DeleteFunc(Removals(c), func(r Removal) bool {
		_, pinned := c.Pins.For(r.Name())
		return !pinned || !r.Step.Task.Own
	})
}

// Skip is a build that a step leaves out, since it cannot be installed.
type Skip struct {
	index.Package
	Step *replay.Step
}

// Skipped returns the skipped builds that a cohort is still short of at the end.
func Skipped(c *replay.Cohort) []Skip {
	var skips []Skip
	for _, step := range c.Moment().Steps() {
		if !step.Applies() {
			continue
		}
		for _, p := range step.Result.Skipped {
			if !slices.ContainsFunc(c.Installed().Named(p.Name()), func(has index.Package) bool { return has.EVR().Compare(p.EVR()) >= 0 }) {
				skips = append(skips, Skip{p, step})
			}
		}
	}
	return skips
}

// Problem returns why the build cannot be installed, if the manager says.
func (s Skip) Problem() (txn.Problem, bool) {
	for _, p := range s.Step.Result.Warnings {
		if p.Package == s.Package || slices.ContainsFunc(p.Because, func(f txn.Fact) bool { return slices.Contains(f.Packages, s.Package) }) {
			return p, true
		}
	}
	return txn.Problem{}, false
}

// SkipOf returns the skipped build of a name, or one with no Step.
func SkipOf(c *replay.Cohort, name string) Skip {
	for _, s := range Skipped(c) {
		if s.Name() == name {
			return s
		}
	}
	return Skip{}
}
