package fixes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// lock locks the names at which yum leaves the pins, or else all that it moves.
func (d *diagnosis) lock() []remedy {
	if slices.ContainsFunc(d.concerned, func(c *replay.Cohort) bool { return !c.Moment().Start().Config.Plugins }) {
		return nil
	}
	var remedies []remedy
	for _, all := range []bool{false, true} {
		var names []string
		var builds []index.NEVRA
		for _, a := range d.targets {
			if (all || a.turn) && len(a.strays) > 0 && !a.want.Package.IsZero() {
				names, builds = append(names, a.name), append(builds, a.want.Package.NEVRA())
			}
		}
		if len(builds) == 0 {
			continue
		}
		install := d.onEach(func(c *replay.Cohort) []change {
			plugin := dialectOf(c).Versionlock.Package
			if start := c.Moment().Start(); start.Config.Versionlock || len(start.Installed.Named(plugin)) > 0 {
				return nil
			}
			return runOf("install", []string{plugin})
		})
		locks := d.onEach(func(c *replay.Cohort) []change {
			start, dialect := c.Moment().Start(), dialectOf(c)
			add := addLocks{file: lockFile(c)}
			for _, n := range builds {
				add.values = append(add.values, dialect.LockLine(n))
			}
			if !start.Config.Versionlock && len(start.Installed.Named(dialect.Versionlock.Package)) > 0 {
				add.switchOn = dialect.Versionlock.Conf
			}
			return []change{add}
		})
		remedies = append(remedies, remedy{
			byLocking, "lock " + prose.List(names) + " with versionlock", slices.Concat(install, locks),
			[]string{"The locks block the next upgrade of those packages until they are taken out."},
		})
	}
	return remedies
}

func lockFile(c *replay.Cohort) string {
	return cmp.Or(c.Moment().Start().Config.LockFile, dialectOf(c).LockList)
}

// unlock lifts the lines that hide a needed build, or that lock a name in
// symptom at a build off its pin.
func (d *diagnosis) unlock(c *replay.Cohort) []change {
	config := c.Moment().Start().Config
	if !config.Versionlock {
		return nil
	}
	locked := d.withheld(txn.Locked)
	a := liftLocks{file: lockFile(c)}
	for _, line := range config.Locks {
		n, readable := lockedBuild(line.Text)
		pin, pinned := c.Pins.For(n.Name)
		stale := readable && pinned && !pin.Holds(n) && !strings.HasPrefix(line.Text, "!") &&
			(len(locked) > 0 || slices.ContainsFunc(d.targets, func(a target) bool { return a.name == n.Name }))
		if stale || slices.ContainsFunc(locked, func(b txn.Build) bool { return b.Hidden.Pattern.Text == line.Text }) {
			a.values = append(a.values, line.Text)
		}
	}
	return []change{a}
}

// lockedBuild returns the build that a line of the lock list names.
func lockedBuild(line string) (index.NEVRA, bool) {
	n, err := index.ParseNEVRA(strings.TrimPrefix(line, "!"))
	return n, err == nil
}
