package plan

import (
	"path"
	"slices"
	"strings"
)

// Unpinned is a package that the old plan pinned, and that has lost its pin and ends off it.
type Unpinned struct {
	Name  string   `json:"name"`
	Hosts []string `json:"hosts"`
	Pin   string   `json:"pin"`
	// Ends is absent where the package is not installed at the end.
	Ends Package `json:"ends,omitempty"`
}

// unpinned takes a pin that has only been widened, as from 3.10.148 to 3.10, for a lost
// one. A pin that names another version is the user's new choice.
func (p *groupPair) unpinned(end []Package, h *hostPairs) []Unpinned {
	if p.newer.Status != StatusCompletes || len(p.older.Pinned) == 0 {
		return nil
	}
	pins := make(map[string]Pinned, len(p.newer.Pinned))
	for _, row := range p.newer.Pinned {
		pins[row.Name] = row
	}
	var lost []Unpinned
	for _, old := range p.older.Pinned {
		row, pinned := pins[old.Name]
		if pinned && (row.Drift || row.Pin == old.Pin || !h.floats && !leads(row.Pin, old.Pin)) {
			continue
		}
		builds := named(end, old.Name)
		switch {
		case len(builds) == 0 && (old.After == "" && !old.Drift || h.newer.pins(old.Name)):
		case slices.ContainsFunc(builds, func(b Package) bool { return leads(old.Pin, b.VersionRelease()+"."+b.Arch()) }):
		case len(builds) == 0:
			lost = append(lost, Unpinned{Name: old.Name, Pin: old.Pin})
		default:
			lost = append(lost, Unpinned{Name: old.Name, Pin: old.Pin, Ends: builds[len(builds)-1]})
		}
	}
	return lost
}

// pins reports whether one of the plan's stated pins covers a name.
func (p *Plan) pins(name string) bool {
	return slices.ContainsFunc(p.Pins, func(pin Pin) bool {
		ok, _ := path.Match(pin.Packages, name) // a malformed glob matches nothing
		return ok
	})
}

// leads reports whether a pin, which may be a glob, is the leading segments of a version.
func leads(pin, version string) bool {
	for i := range len(version) + 1 {
		if i == len(version) || strings.IndexByte("._+-", version[i]) >= 0 {
			if ok, _ := path.Match(pin, version[:i]); ok {
				return true
			}
		}
	}
	return false
}

// named returns the builds of a name in a sorted list.
func named(sorted []Package, name string) (builds []Package) {
	i, _ := slices.BinarySearch(sorted, Package(name+"-"))
	for ; i < len(sorted) && strings.HasPrefix(string(sorted[i]), name+"-"); i++ {
		if sorted[i].Name() == name {
			builds = append(builds, sorted[i])
		}
	}
	return builds
}
