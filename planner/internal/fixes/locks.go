package fixes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

const (
	lockPlugin      = "yum-plugin-versionlock"
	lockConf        = "/etc/yum/pluginconf.d/versionlock.conf"
	defaultLockFile = "/etc/yum/pluginconf.d/versionlock.list"
)

// lock locks the names at which yum leaves the pins, or else all that it moves.
func (d *diagnosis) lock() []remedy {
	if slices.ContainsFunc(d.concerned, func(c *replay.Cohort) bool { return !d.Settings[c.Name].Plugins }) {
		return nil
	}
	var remedies []remedy
	for _, all := range []bool{false, true} {
		var names, lines []string
		for _, a := range d.aims {
			if (all || a.turn) && len(a.strays) > 0 && !a.want.Package.IsZero() {
				names, lines = append(names, a.name), append(lines, lockLine(a.want.Package))
			}
		}
		if len(lines) == 0 {
			continue
		}
		install := d.onEach(func(c *replay.Cohort) []action {
			if start := c.Moment().Start(); start.Config.Versionlock || len(start.Installed.Named(lockPlugin)) > 0 {
				return nil
			}
			return []action{{kind: plan.FixRun, values: []string{"install", lockPlugin}}}
		})
		locks := d.onEach(func(c *replay.Cohort) []action {
			start := c.Moment().Start()
			off := !start.Config.Versionlock && len(start.Installed.Named(lockPlugin)) > 0
			return []action{{kind: plan.FixVersionlock, values: lines, file: d.lockFile(c), switchOn: off}}
		})
		remedies = append(remedies, remedy{
			byLocking, "lock " + prose.List(names) + " with versionlock", slices.Concat(install, locks),
			[]string{"The locks block the next upgrade of those packages until they are taken out."},
		})
	}
	return remedies
}

func (d *diagnosis) lockFile(c *replay.Cohort) string {
	return cmp.Or(d.Settings[c.Name].LockFile, defaultLockFile)
}

// unlock lifts the lines that hide a needed build, or that lock a name in
// trouble at a build off its pin.
func (d *diagnosis) unlock(c *replay.Cohort) []action {
	config := c.Moment().Start().Config
	if !config.Versionlock {
		return nil
	}
	locked := d.withheld(txn.Locked)
	a := action{kind: plan.FixUnlock, file: d.lockFile(c)}
	for _, line := range config.Locks {
		n, readable := lockedBuild(line.Text)
		pin, pinned := c.Pins.For(n.Name)
		stale := readable && pinned && !pin.Holds(n) && !strings.HasPrefix(line.Text, "!") &&
			(len(locked) > 0 || slices.ContainsFunc(d.aims, func(a aim) bool { return a.name == n.Name }))
		if stale || slices.ContainsFunc(locked, func(b txn.Build) bool { return b.Hidden.Pattern.Text == line.Text }) {
			a.values = append(a.values, line.Text)
		}
	}
	return []action{a}
}

// lockLine is the line that `yum versionlock add` writes for a build.
func lockLine(p index.Package) string {
	return p.EVR().Epoch + ":" + buildSpec(p) + ".*"
}

// lockedBuild returns the build that a line of the lock list names.
func lockedBuild(line string) (index.NEVRA, bool) {
	n, err := index.ParseNEVRA(strings.TrimPrefix(line, "!"))
	return n, err == nil
}
