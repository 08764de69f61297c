package openshift

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
	"github.com/updrift/updrift/planner/internal/openshift/playbooks"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/plan"
)

// floatingPackagePin reports a run whose result the repositories decide.
func (u *Upgrade) floatingPackagePin(end playbooks.End) []plan.Finding {
	pkg, candidates, given := end.Settled.Pkg, end.Candidates, pins.Read(u.Vars, u.FirstMaster())
	takesRPMs := func(h playbooks.HostEnd) bool {
		return h.Replayed.Covered && !h.Atomic && (u.Target >= facts.R310 || !h.Containerized)
	}
	if u.Unknown(pins.PkgVar) || u.Unknown(pins.VersionVar) || !slices.ContainsFunc(end.Hosts, takesRPMs) {
		return nil
	}
	newest := u.Target.String() + ".Z"
	if len(candidates) > 0 {
		newest = candidates[len(candidates)-1]
	}
	message := "No package version is pinned, so it depends on the day of the run."
	switch pinned := pkg.From(pins.PkgVar) || pkg.Given != nil && pins.IsBuild(pkg.Value) || pins.IsBuild(given.Version.Value); {
	case pinned && len(candidates) <= 1:
		return nil
	case pinned:
		message = fmt.Sprintf("%s matches %s. Each host takes the newest that it sees when its turn comes, now %s.",
			pkg.Explain(pins.PkgVar), several(candidates), newest)
	case len(candidates) > 0:
		message += " Today it is " + newest + "."
	}
	if release := given.Release; u.Target == facts.R310 && pkg.Given == nil && pins.IsBuild(release.Value) {
		message += " The 3.10 upgrade overwrites " + release.Explain(pins.ReleaseVar) + ", which therefore pins nothing."
	}
	f := plan.NewFinding(plan.FloatingPackagePin, pins.PkgVar, nil, message)
	f.Actual, f.Source = pkg.Value, pkg.Source()
	f.Advice = fmt.Sprintf("Set %s=-%s and %s=v%[2]s.", pins.PkgVar, newest, pins.TagVar)
	return []plan.Finding{f}
}

func several(versions []string) string {
	if len(versions) > 3 {
		return fmt.Sprintf("%d builds, from %s to %s", len(versions), versions[0], versions[len(versions)-1])
	}
	return prose.List(versions)
}
