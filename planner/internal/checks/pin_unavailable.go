package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// unavailable is a pin whose build yum cannot see.
type unavailable struct {
	pin      goal.Pin
	why      string // absent, or the kind of hold
	sentence string
	ground   plan.Ground
	source   *plan.Source
}

// pinUnavailable reports each pin for whose want a step fails or a package
// stays behind.
func pinUnavailable(run *replay.Run) []plan.Finding {
	var findings []plan.Finding
	for _, c := range run.Known() {
		if len(lacking(c)) > 0 {
			continue
		}
		lost := unavailableAtEnd(c, c.Pins)
		if step := c.FailedStep(); step != nil {
			lost = unavailableAt(step, c.Pins)
		}
		for _, u := range lost {
			f := plan.NewFinding(plan.PinUnavailable, u.pin.Packages[0], c.Names, u.sentence)
			f.Ground = u.ground
			f.Expected, f.Actual, f.Cause, f.Source = u.pin.Version, u.why, u.sentence, u.source
			findings = append(findings, f)
		}
	}
	return findings
}

// unavailableAt returns the pins whose builds a failed step asks for in vain.
func unavailableAt(step *replay.Step, pins *goal.Set) []unavailable {
	var lost []unavailable
	for _, spec := range step.Failure.Wanted {
		name := step.Before.Spec(spec).Name
		pin, pinned := pins.For(name)
		if !pinned || slices.ContainsFunc(lost, func(u unavailable) bool { return u.pin.Packages[0] == pin.Packages[0] }) {
			continue
		}
		if u, ok := diagnose(name, viewAt(step).Builds(name), pin); ok {
			lost = append(lost, u)
		}
	}
	return lost
}

// viewAt returns what a failed step saw. A playbook's check for a package looks
// past the exclude line of yum.conf, which is therefore not to blame.
func viewAt(step *replay.Step) txn.View {
	if step.Failure.Kind != replay.Aborted {
		return step.View()
	}
	h := step.Before.Host
	h.Config.Exclude = nil
	return step.Before.With(h).View()
}

// unavailableAtEnd returns the pins that packages miss and that no package
// reaches, since yum never sees a build on them.
func unavailableAtEnd(c *replay.Cohort, pins *goal.Set) []unavailable {
	drifts := cause.Drifts(c)
	if len(drifts) == 0 {
		return nil
	}
	views := cause.ViewsOf(c)
	settled := map[string]bool{}
	for _, p := range cause.Judged(c.Moment().State, pins) {
		if settled[p.Pin.Packages[0]] || p.Holds() || len(cause.Visible(cause.OnPin(views.Builds(p.Name()), p.Pin))) > 0 {
			settled[p.Pin.Packages[0]] = true
		}
	}
	var lost []unavailable
	for _, d := range drifts {
		if settled[d.Pin.Packages[0]] {
			continue
		}
		if u, ok := diagnose(d.Name(), views.Builds(d.Name()), d.Pin); ok {
			settled[d.Pin.Packages[0]] = true
			lost = append(lost, u)
		}
	}
	return lost
}

// diagnose says why none of a name's builds on a pin is visible, unless one is.
func diagnose(name string, builds []txn.Build, pin goal.Pin) (unavailable, bool) {
	u := unavailable{pin: pin, why: "absent", source: pin.Source}
	if best, ok := cause.Best(cause.OnPin(builds, pin)); ok {
		hold := cause.Hold(best)
		u.why, u.sentence = string(hold.Kind), "The pinned build is out of sight: "+hold.Sentence()
		u.ground = plan.Ground{Kind: plan.GroundKind(hold.Kind), Package: hold.Build, Need: hold.Pattern, Repo: hold.Repo}
		return u, cause.Hidden(best)
	}
	u.ground = cause.Cause{Kind: cause.NoSuchBuild, Need: name}.Ground()
	u.sentence = fmt.Sprintf("No repository has %s %s", name, pin.Version)
	var versions []string
	builds = cause.Visible(builds)
	slices.SortFunc(builds, func(a, b txn.Build) int { return a.Package.EVR().Compare(b.Package.EVR()) })
	for _, b := range builds {
		versions = append(versions, pin.Shown(b.Package.NEVRA()))
	}
	if versions = slices.Compact(versions); len(versions) > 0 {
		versions = versions[max(0, len(versions)-3):]
		u.sentence += fmt.Sprintf("; the newest %s %s", prose.Number(len(versions), "is", "are"), strings.Join(versions, ", "))
	}
	u.sentence += "."
	return u, true
}
