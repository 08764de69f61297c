package cause

import (
	"regexp"
	"slices"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/yum"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// Sight is what yum sees on a host at the steps of a run, in order. The views
// differ as excludes are switched and as commands enable repositories.
type Sight []*yum.View

// SightOf returns the views of a cohort's steps, or of its start if it has none.
func SightOf(c *replay.Cohort) Sight {
	var sight Sight
	for _, step := range c.Moment().Steps() {
		sight = append(sight, step.View())
	}
	if len(sight) == 0 {
		return Sight{c.Moment().State.Query()}
	}
	return slices.Compact(sight)
}

// Builds returns every build of a name, in any repository of the host. A build
// is visible if any step sees it; otherwise the last step says what hides it.
func (s Sight) Builds(name string) []yum.Build {
	builds := s[len(s)-1].Builds(name)
	for _, view := range s[:len(s)-1] {
		if !slices.ContainsFunc(builds, Hidden) {
			break
		}
		for _, seen := range view.Builds(name) {
			i := slices.IndexFunc(builds, func(b yum.Build) bool { return b.Package == seen.Package && b.Repo == seen.Repo })
			if i >= 0 && !Hidden(seen) {
				builds[i] = seen
			}
		}
	}
	return builds
}

// Hidden reports whether yum cannot see a build.
func Hidden(b yum.Build) bool { return b.Hidden.Kind != yum.Visible }

// Usable drops the builds that no setting could bring into play: those of
// another architecture, and dearer copies.
func Usable(builds []yum.Build) []yum.Build { return slices.DeleteFunc(slices.Clone(builds), Unusable) }

// Unusable reports whether Usable drops a build.
func Unusable(b yum.Build) bool { return b.Hidden.Kind == yum.Arch || b.Hidden.Kind == yum.Cost }

// OnPin keeps the usable builds that are on a pin.
func OnPin(builds []yum.Build, pin replay.Pin) []yum.Build {
	return slices.DeleteFunc(Usable(builds), func(b yum.Build) bool { return !pin.Holds(b.Package.NEVRA()) })
}

// Newest returns the newest usable build. Among copies, a visible one wins,
// then one in an enabled repository.
func Newest(builds []yum.Build) (yum.Build, bool) {
	builds = Usable(builds)
	if len(builds) == 0 {
		return yum.Build{}, false
	}
	nearness := map[yum.HidingKind]int{yum.Visible: 1, yum.Disabled: -1}
	return slices.MaxFunc(builds, func(a, b yum.Build) int {
		if order := a.Package.EVR().Compare(b.Package.EVR()); order != 0 {
			return order
		}
		return nearness[a.Hidden.Kind] - nearness[b.Hidden.Kind]
	}), true
}

// Visible keeps the builds that yum can see.
func Visible(builds []yum.Build) []yum.Build {
	return slices.DeleteFunc(slices.Clone(builds), Hidden)
}

// Best returns the newest visible build, or else the newest hidden one.
func Best(builds []yum.Build) (yum.Build, bool) {
	if b, ok := Newest(Visible(builds)); ok {
		return b, true
	}
	return Newest(builds)
}

// Withheld returns the hidden builds that a failed step needed: for each spec
// or requirement that nothing visible meets, the newest that would.
func Withheld(step *replay.Step) []yum.Build {
	var withheld []yum.Build
	for _, spec := range step.Failure.Wanted {
		withheld = append(withheld, hiddenBest(step.View().Matching(spec))...)
	}
	if step.Result != nil {
		for _, problem := range step.Result.Problems {
			withheld = append(withheld, WithheldFrom(step, problem)...)
		}
	}
	return withheld
}

// WithheldFrom returns the hidden build, if any, that would meet a problem's need.
func WithheldFrom(step *replay.Step, p yum.Problem) []yum.Build {
	if p.Kind != yum.MissingNeed {
		return nil
	}
	return hiddenBest(step.View().Providers(p.Need))
}

func hiddenBest(builds []yum.Build) []yum.Build {
	if b, ok := Best(builds); ok && Hidden(b) {
		return []yum.Build{b}
	}
	return nil
}

// Hold says, for the document, why a build is not taken.
func Hold(b yum.Build) plan.Hold {
	kinds := map[yum.HidingKind]plan.HoldKind{
		yum.Visible:     plan.HoldNotAsked,
		yum.Disabled:    plan.HoldDisabled,
		yum.Excluded:    plan.HoldExcluded,
		yum.NotIncluded: plan.HoldNotIncluded,
		yum.Locked:      plan.HoldLocked,
		yum.Priority:    plan.HoldPriority,
	}
	return plan.Hold{
		Kind:    kinds[b.Hidden.Kind],
		Build:   Written(b.Package),
		Repo:    b.Repo,
		Pattern: b.Hidden.Pattern.Text,
		Source:  Source(b.Hidden.Pattern.At),
	}
}

// Written returns a package as the document writes it, and "" for none.
func Written(p index.Package) plan.Package {
	if p.IsZero() {
		return ""
	}
	return plan.Package(p.String())
}

// Source returns a position as the document writes it, and nil for none.
func Source(at repo.Position) *plan.Source {
	if at.File == "" {
		return nil
	}
	return &plan.Source{File: at.File, Line: at.Line}
}

// NameIn returns the package name in a spec such as name-1.2*: what comes
// before a trailing star, or before the last dashes that lead into digits.
func NameIn(spec string) string {
	if at := versionTail.FindStringIndex(spec); at != nil {
		return spec[:at[0]]
	}
	return spec
}

var versionTail = regexp.MustCompile(`(-[0-9][^-]*){0,2}\**$`)
