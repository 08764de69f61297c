package openshift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/plan"
)

// noteCandidates records, at the first host to install the packages, the builds
// that the pin leaves yum to choose from.
func noteCandidates(r *run, h *host, _ string) {
	if r.candidates != nil || r.saved != nil || !h.sim.Known() || h.Atomic {
		return
	}
	r.candidates = []string{}
	for _, n := range r.visible(h, r.service+h.pkg.value) {
		r.candidates = append(r.candidates, n.Version)
	}
	r.candidates = slices.Compact(r.candidates)
}

// floatingPackagePin reports a run whose result the repositories decide.
func floatingPackagePin(r *run) []plan.Finding {
	pkg, count := r.first.pkg, len(r.candidates)
	if count == 0 || r.Vars.Defined(r.first.Name, pkgVar) && pkg.given == nil {
		return nil
	}
	newest := r.candidates[count-1]
	var message string
	switch pinned := pkg.from(pkgVar) || pkg.given != nil && isBuild(pkg.value); {
	case pinned && count == 1:
		return nil
	case pinned:
		message = fmt.Sprintf("%s matches %s. Each host takes the newest that it sees when its turn comes, now %s.",
			pkg.explain(pkgVar), several(r.candidates), newest)
	default:
		message = fmt.Sprintf("No package version is pinned, so it depends on the day of the run. Today it is %s.", newest)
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
	return strings.Join(versions[:len(versions)-1], ", ") + " and " + versions[len(versions)-1]
}
