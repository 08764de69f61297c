package planner

import (
	"fmt"
	"maps"
	"slices"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/prose"
)

// doubtRepositories takes over what the catalog doubts about a host's repositories, and names what it passed over.
func (f *fleet) doubtRepositories(host string, s *inventory.Settings) {
	for _, d := range s.Repos {
		if err := f.catalog.Doubt(d); err != nil {
			f.doubt(host, "signature of "+d.ID, err.Error())
		}
	}
	if ignored := f.catalog.Ignored(); len(ignored) > 0 {
		f.note(host, fmt.Sprintf("The snapshot has neither metadata nor packages in %s, so that is passed over.", prose.List(ignored)))
	}
	if !s.ReposUnknown {
		return
	}
	unsettled := f.catalog.Unsettled()
	for _, id := range slices.Sorted(maps.Keys(unsettled)) {
		f.doubt(host, "repository "+id, fmt.Sprintf("All repositories given are taken as enabled, but for %s: %v", id, unsettled[id]))
	}
}
