package fixes

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
)

// prioritize ranks the strays' repositories below all others, or raises one
// whose needed build is outranked.
func (d *diagnosis) prioritize() []remedy {
	rank := func(title string, ids []string, priority func(*replay.State, txn.Repo) int) remedy {
		install, ok := d.needPlugin(func(s *replay.State) (txn.Plugin, bool) { return s.Manager.Dialect().Priorities, s.Config.Priorities })
		ranks := d.onEach(func(_ *replay.Cohort, start *replay.State) (changes []change) {
			for _, r := range defined(start, ids) {
				conf := confToSwitch(start, start.Manager.Dialect().Priorities, start.Config.Priorities)
				changes = append(changes, setPriority{r.ID, r.At.File, r.Priority, priority(start, r), conf})
			}
			return changes
		})
		if !ok || len(ranks) == 0 {
			return remedy{}
		}
		return remedy{
			approach: byPriority, title: title, subjects: ids, actions: slices.Concat(install, ranks),
			caveat: "Of every name that several repositories have, only the builds of the one with the lowest priority= are seen.",
		}
	}
	strays, outranked := d.strayRepos(), d.withheld(txn.Priority)
	return []remedy{
		rank("rank %s below the other repositories", strays, func(s *replay.State, _ txn.Repo) (last int) {
			for _, other := range txn.Enabled(s.Repos) {
				if !slices.Contains(strays, other.ID) {
					last = max(last, other.Priority)
				}
			}
			return last + 1
		}),
		rank("raise the priority of %s", reposOf(outranked), func(s *replay.State, r txn.Repo) int {
			for _, other := range s.Repos {
				if slices.ContainsFunc(outranked, func(b txn.Build) bool { return b.Repo == r.ID && b.Hidden.By == other.ID }) {
					r.Priority = min(r.Priority, other.Priority)
				}
			}
			return r.Priority
		}),
	}
}

// needPlugin returns the actions that install a plugin where it is neither on
// nor installed. It is false if some host loads no plugins.
func (d *diagnosis) needPlugin(plugin func(*replay.State) (p txn.Plugin, on bool)) ([]action, bool) {
	possible := true
	actions := d.onEach(func(_ *replay.Cohort, start *replay.State) []change {
		p, on := plugin(start)
		if on || p.Package == "" {
			return nil
		}
		if possible = possible && start.Config.Plugins; len(start.Installed.Named(p.Package)) > 0 {
			return nil
		}
		return runOf([]string{"install"}, []string{p.Package})
	})
	return actions, possible
}

// confToSwitch returns the file of a plugin that is installed but off, or else "".
func confToSwitch(s *replay.State, p txn.Plugin, on bool) string {
	if on || len(s.Installed.Named(p.Package)) == 0 {
		return ""
	}
	return p.Conf
}
