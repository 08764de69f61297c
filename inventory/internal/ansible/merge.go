package ansible

import (
	"slices"
	"sync"

	"github.com/updrift/updrift/inventory/internal/value"
)

// merger lays one definition over another, as hash_behaviour says.
type merger struct {
	on     bool
	merged sync.Map // by pair, so that hosts go on sharing definitions
}

// over returns what counts where later follows earlier. Either may be nil.
func (m *merger) over(earlier, later *Definition) *Definition {
	switch {
	case later == nil:
		return earlier
	case !m.on || earlier == nil || earlier.Value.Kind() != value.Map || later.Value.Kind() != value.Map:
		return later
	}
	pair := [2]*Definition{earlier, later}
	d, ok := m.merged.Load(pair)
	if !ok {
		d, _ = m.merged.LoadOrStore(pair, &Definition{
			Name: later.Name, Value: mergeMaps(earlier.Value, later.Value), At: later.At, Extra: later.Extra, Vaulted: earlier.Vaulted || later.Vaulted,
		})
	}
	return d.(*Definition)
}

// mergeMaps goes down into mappings, and replaces everything else, lists too.
func mergeMaps(earlier, later value.Value) value.Value {
	entries := slices.Clone(value.Entries(later))
	for i, e := range entries {
		if old, _ := earlier.Get(e.Key.String()); old.Kind() == value.Map && e.Value.Kind() == value.Map {
			entries[i].Value = mergeMaps(old, e.Value)
		}
	}
	return value.OfMap(slices.Concat(value.Entries(earlier), entries))
}

func (m *merger) set(vs variables, defs ...*Definition) {
	for _, d := range defs {
		vs[d.Name] = m.over(vs[d.Name], d)
	}
}

// find returns the definition of a name in sets, of which the last wins, laid over d.
func (m *merger) find(d *Definition, sets []variables, name string) *Definition {
	for _, set := range sets {
		d = m.over(d, set[name])
	}
	return d
}
