package document

import (
	"cmp"
	"slices"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// netChanges folds the steps' changes into one from the start to the end.
func netChanges(steps []plan.Step, moves []plan.Move) []plan.Change {
	most := 0
	for _, step := range steps {
		most += len(step.Moves)
	}
	net := make([]plan.Change, 0, most)
	brought := map[plan.Package]int{} // the place in net of each package that a step brought
	for _, step := range steps {
		for _, id := range step.Moves {
			change := moves[id].Change
			i, again := brought[change.From]
			if again {
				delete(brought, change.From)
				change.From = net[i].From
				net[i] = change
			} else {
				i, net = len(net), append(net, change)
			}
			if change.To != "" && len(steps) > 1 {
				brought[change.To] = i
			}
		}
	}
	if len(steps) > 1 {
		net = rejoin(net)
	}
	if byName := func(a, b plan.Change) int { return cmp.Compare(a.Name(), b.Name()) }; !slices.IsSortedFunc(net, byName) {
		slices.SortStableFunc(net, byName)
	}
	return net
}

// rejoin names each folded change for what it now is, and drops those that
// end where they began.
func rejoin(net []plan.Change) []plan.Change {
	for i := range net {
		c := &net[i]
		if c.From != "" && c.To == "" {
			// Removed in one step and installed again in a later one?
			back := slices.IndexFunc(net, func(o plan.Change) bool { return o.From == "" && o.To == c.From })
			if back >= 0 {
				c.From, net[back].To = "", ""
			}
		}
		switch {
		case c.To == "":
			c.Action = plan.Remove
		case c.From == "":
			c.Action = plan.Install
		case evr(c.To).Compare(evr(c.From)) < 0:
			c.Action = plan.Downgrade
		default:
			c.Action = plan.Update
		}
	}
	return slices.DeleteFunc(net, func(c plan.Change) bool { return c.From == c.To })
}

func evr(p plan.Package) index.EVR { return index.ParseEVR(p.Epoch() + ":" + p.VersionRelease()) }
