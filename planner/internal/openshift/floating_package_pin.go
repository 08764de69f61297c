package openshift

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// noteCandidates records, at the first host to install the packages, the builds
// that the pin leaves yum to choose from.
func noteCandidates(r *run, h *host, _ string) {
	if r.candidates != nil || r.saved != nil || !h.sim.Known() || h.Atomic {
		return
	}
	r.candidates = versionsOf(r.visible(h, r.service+h.pkg.value))
}

func versionsOf(builds []index.NEVRA) []string {
	list := []string{}
	for _, n := range builds {
		list = append(list, n.Version)
	}
	return slices.Compact(list)
}

// floatingPackagePin reports a run whose result the repositories decide.
func floatingPackagePin(r *run, pkg setting) []plan.Finding {
	takesRPMs := func(h *host) bool { return !h.Atomic && (r.Target >= facts.R310 || !h.Containerized) }
	if r.unknown(pkgVar) || r.unknown(versionVar) || !slices.ContainsFunc(r.where(r.covers), takesRPMs) {
		return nil
	}
	candidates := r.candidates
	if _, known := r.witness(r.first); !known && pkg.set {
		candidates = versionsOf(r.offered(r.service + pkg.value))
	}
	newest := r.Target.String() + ".Z"
	if len(candidates) > 0 {
		newest = candidates[len(candidates)-1]
	}
	message := "No package version is pinned, so it depends on the day of the run."
	switch pinned := pkg.from(pkgVar) || pkg.given != nil && isBuild(pkg.value) || isBuild(r.first.given.version.value); {
	case pinned && len(candidates) <= 1:
		return nil
	case pinned:
		message = fmt.Sprintf("%s matches %s. Each host takes the newest that it sees when its turn comes, now %s.",
			pkg.explain(pkgVar), several(candidates), newest)
	case len(candidates) > 0:
		message += " Today it is " + newest + "."
	}
	if release := r.first.given.release; r.Target == facts.R310 && pkg.given == nil && isBuild(release.value) {
		message += " The 3.10 upgrade overwrites " + release.explain(releaseVar) + ", which therefore pins nothing."
	}
	f := plan.NewFinding(plan.FloatingPackagePin, pkgVar, nil, message)
	f.Actual, f.Source = pkg.value, orNil(pkg.source())
	f.Advice = fmt.Sprintf("Set %s=-%s and %s=v%[2]s.", pkgVar, newest, tagVar)
	return []plan.Finding{f}
}

func several(versions []string) string {
	if len(versions) > 3 {
		return fmt.Sprintf("%d builds, from %s to %s", len(versions), versions[0], versions[len(versions)-1])
	}
	return prose.List(versions)
}
