package streams

import (
	"time"

	"github.com/updrift/updrift/repo/index"
)

// Ending returns the notice that has ended a build's stream by some time, if there is one.
func (c *Catalog) Ending(b *Build, now time.Time) (ending index.ModuleObsoletes, ended bool) {
	today := now.UTC().Format("2006-01-02T15:04Z")
	for _, o := range c.obsoletes {
		today = max(today, o.Modified)
	}
	for _, o := range c.obsoletes {
		if o.Module == b.Name && o.Stream == b.Stream && (o.Context == "" || o.Context == b.Context) && o.EndOfLife <= today && o.Modified > ending.Modified {
			ending = o
		}
	}
	return ending, ending.Module != "" && !ending.Reset
}
