package replay

import (
	"sync"

	"github.com/updrift/updrift/planner/internal/txn"
)

// Each does something on some hosts that has no bearing on any other host. Those that share a
// manager take turns, in order, since they share its memory. The others go on at the same time.
func (all Hosts) Each(names []string, do func(*Host)) {
	queues := map[txn.Manager][]*Host{}
	for _, name := range names {
		if h := all[name]; h.Known() {
			queues[h.at.State.Manager] = append(queues[h.at.State.Manager], h)
		} else {
			do(h)
		}
	}
	var running sync.WaitGroup
	for _, queue := range queues {
		work := func() {
			for _, h := range queue {
				do(h)
			}
		}
		if len(queues) == 1 {
			work()
		} else {
			running.Go(work)
		}
	}
	running.Wait()
}
