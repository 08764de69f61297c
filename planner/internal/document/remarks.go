package document

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// mostRemarks keeps a summary to a few lines.
const mostRemarks = 3

// remarks says where yum, though it exits 0, does not do what the user's own
// commands ask. Without a pin none of that is a finding, yet "clean" alone
// would hide it.
func remarks(run *replay.Run) []string {
	var all []string
	say := func(format string, args ...any) {
		if remark := fmt.Sprintf(format, args...); !slices.Contains(all, remark) {
			all = append(all, remark)
		}
	}
	for _, c := range run.Known() {
		for _, step := range c.Moment().Steps() {
			r := step.Result
			for _, d := range r.Decisions {
				if instead, ok := overruled(step, d); ok {
					say("Yum takes %s %s where the command asks for %s; a pin would make that an error.", instead.Name(), instead.EVR().Version, d.Argument)
				}
			}
			for _, change := range step.Applied() {
				_, wasPinned := c.Pins.For(change.From.Name())
				if _, isPinned := c.Pins.For(change.To.Name()); change.Action == txn.Obsolete && wasPinned && !isPinned {
					say("Yum replaces the pinned %s by %s, which no pin judges.", change.From.Name(), change.To.Name())
				}
			}
			if len(r.Unmatched) > 0 {
				say("Yum passes over %s, which %s no package.", prose.List(r.Unmatched), prose.Number(len(r.Unmatched), "matches", "match"))
			}
			for _, u := range r.Unchanged {
				if u.Why == txn.NewerInstalled {
					say("Yum keeps the newer %s %s where the command asks for %s.", u.Package.Name(), u.Package.EVR().Version, u.Spec)
				}
			}
			if len(r.Skipped) > 0 {
				say("Yum skips %s.", prose.Count(len(r.Skipped), "broken package"))
			}
		}
	}
	return all[:min(len(all), mostRemarks)]
}

// overruled returns the build that yum takes in place of one that an argument selects.
func overruled(step *replay.Step, d txn.Decision) (index.Package, bool) {
	if d.Kind != txn.Requested || !d.Undone || d.Package.IsZero() {
		return index.Package{}, false
	}
	for _, c := range step.Result.Changes {
		if c.To.Name() == d.Package.Name() && c.To.EVR() != d.Package.EVR() {
			return c.To, true
		}
	}
	return index.Package{}, false
}
