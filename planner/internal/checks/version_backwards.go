package checks

import (
	"fmt"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// versionBackwards reports each update that lowers the version, because the epoch rises.
func versionBackwards(run *replay.Run) []plan.Finding {
	var findings []plan.Finding
	for _, c := range run.Known() {
		for _, change := range arrivals(c) {
			if change.Action != txn.Update || change.From.EVR().Epoch == change.To.EVR().Epoch || !cause.Outranks(change.To, change.From) {
				continue
			}
			if pin, pinned := c.Pins.For(change.To.Name()); pinned && pin.Holds(change.To.NEVRA()) {
				continue
			}
			from, to := change.From.EVR(), change.To.EVR()
			f := plan.NewFinding(plan.VersionBackwards, change.To.Name(), c.Names,
				fmt.Sprintf("%s is updated from %s back to %s: the build in repository %s has the higher epoch %s.",
					change.To.Name(), from.Version, to.Version, change.Repo, to.Epoch))
			f.Expected, f.Actual = from.Version, to.Version
			f.Ground = cause.Cause{Kind: cause.LaterEpoch, Package: change.To, Repo: change.Repo}.Ground()
			f.Advice = fmt.Sprintf("To keep %s, exclude %s from repository %s.", from.Version, f.Subject, change.Repo)
			findings = append(findings, f)
		}
	}
	return findings
}
