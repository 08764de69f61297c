package fixes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/lists"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// lock locks all the names that stray, or else those at which the manager
// leaves the pins. A part of a family that is locked does not outlast a new
// release of the rest.
func (d *diagnosis) lock() []remedy {
	lock := func(turnsOnly bool) remedy {
		targets := lists.Filter(d.targets, func(t target) bool {
			return (t.turn || !turnsOnly) && len(t.strays) > 0 && !t.want.Package.IsZero() && !cause.Written(t.want.Package).Assumed()
		})
		install, ok := d.needPlugin(func(s *replay.State) (txn.Plugin, bool) { return s.Manager.Dialect().Versionlock, s.Config.Versionlock })
		if !ok || len(targets) == 0 {
			return remedy{}
		}
		locks := d.onEach(func(_ *replay.Cohort, start *replay.State) []change {
			dialect := start.Manager.Dialect()
			lines := lists.Map(targets, func(t target) string { return dialect.LockLine(t.want.Package.NEVRA()) })
			lines = lists.Filter(lines, func(line string) bool { return !slices.Contains(textsOf(start.Config.Locks), line) })
			return []change{addLocks{lines, lockFile(start), confToSwitch(start, dialect.Versionlock, start.Config.Versionlock)}}
		})
		return remedy{
			approach: byLocking, title: "lock %s with versionlock", subjects: lists.Map(targets, func(t target) string { return t.name }),
			actions: slices.Concat(install, locks), caveat: "The locks block the next upgrade of those packages until they are taken out.",
		}
	}
	return []remedy{lock(false), lock(true)}
}

func lockFile(s *replay.State) string { return cmp.Or(s.Config.LockFile, s.Manager.Dialect().LockList) }

// unlock lifts the lines that hide a needed build, or that lock a target's name
// at a build off its pin.
func (d *diagnosis) unlock(c *replay.Cohort, start *replay.State) []change {
	if !start.Config.Versionlock {
		return nil
	}
	hiding := patternsOf(d.withheld(txn.Locked))
	return []change{liftLocks{lists.Filter(textsOf(start.Config.Locks), func(line string) bool {
		n, err := index.ParseNEVRA(line)
		pin, pinned := c.Pins.For(n.Name)
		stale := err == nil && pinned && !pin.Holds(n) && !strings.HasPrefix(line, "!") &&
			(len(hiding) > 0 || slices.ContainsFunc(d.targets, func(t target) bool { return t.name == n.Name }))
		return (stale || slices.Contains(hiding, line)) && !d.touched(line)
	}), lockFile(start)}}
}
