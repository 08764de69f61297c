// Package window adds to a plan what a change board asks about a patch window:
// the advisories that the run closes and leaves open, who must reboot, commands
// that name every build, and the way back. Each is a function of the replayed
// run, whatever procedure and package manager made it.
package window

import (
	"context"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
)

// Options ask for the parts that take planning again.
type Options struct{ Exact, Backout bool }

// Annex fills in the window of each planned group.
func Annex(ctx context.Context, p *plan.Plan, run *replay.Run, o Options) error {
	cohorts := map[string]*replay.Cohort{}
	for _, c := range run.Known() {
		cohorts[c.Name] = c
	}
	list := newErrataList()
	for i := range p.Groups {
		g := &p.Groups[i]
		c := cohorts[g.Hosts[0]]
		if c == nil || g.Status == plan.StatusNotPlanned {
			continue
		}
		g.Reboot, g.RebootDue = reboot(c, g), rebootDue(c.Moment().Start())
		if g.Assumed {
			continue // its builds are made up
		}
		var err error
		if g.Advisories, err = list.add(c, g.ID); err != nil {
			return err
		}
		if o.Exact && g.Status == plan.StatusCompletes {
			if g.Exact, err = exact(ctx, c); err != nil {
				return err
			}
		}
		if o.Backout {
			if g.Backout, err = backout(ctx, c); err != nil {
				return err
			}
		}
	}
	p.Errata, p.NotChecked = list.sorted(), append(p.NotChecked, list.unread...)
	if p.Simulation != nil {
		p.Window = p.Groups[0].Window
	}
	return nil
}
