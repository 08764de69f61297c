package playbook

import (
	"slices"

	"github.com/updrift/updrift/inventory/playbook"
	"github.com/updrift/updrift/planner/internal/playbook/guess"
)

// handlers are one host's notifications in a play.
type handlers struct {
	notices []notice
	// seen holds, by a handler's id, how many notices there were when it last ran.
	seen map[string]int
}

type notice struct {
	name string
	*guess.Guess
}

func (h *handlers) notify(names []string, g *guess.Guess) {
	for _, name := range names {
		h.notices = append(h.notices, notice{name, g})
	}
}

// run returns the guess for which a handler runs, unless something has notified it for certain.
func (h *handlers) run(t playbook.Task) (g *guess.Guess) {
	if len(t.Handles) == 0 {
		return nil
	}
	if h.seen == nil {
		h.seen = map[string]int{}
	}
	since := h.notices[h.seen[t.ID]:]
	h.seen[t.ID] = len(h.notices)
	for _, n := range since {
		if slices.Contains(t.Handles, n.name) {
			if g = n.Guess; g == nil {
				return nil
			}
		}
	}
	return g
}
