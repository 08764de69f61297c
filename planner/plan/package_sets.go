package plan

import (
	"slices"
	"strings"
)

// PackageDiff holds the builds of one name that only the old set has, and only the new.
type PackageDiff struct {
	Name string    `json:"name"`
	Old  []Package `json:"old,omitempty"`
	New  []Package `json:"new,omitempty"`
}

// ComparePackages returns, by name, what differs between two sets. It is linear for sorted ones.
func ComparePackages(older, newer []Package) []PackageDiff {
	older, newer = sortedSet(older), sortedSet(newer)
	diffs, at := []PackageDiff{}, map[string]int{}
	of := func(p Package) *PackageDiff {
		if _, seen := at[p.Name()]; !seen {
			at[p.Name()], diffs = len(diffs), append(diffs, PackageDiff{Name: p.Name()})
		}
		return &diffs[at[p.Name()]]
	}
	for len(older)+len(newer) > 0 {
		switch {
		case len(newer) == 0 || len(older) > 0 && older[0] < newer[0]:
			d := of(older[0])
			d.Old, older = append(d.Old, older[0]), older[1:]
		case len(older) == 0 || newer[0] < older[0]:
			d := of(newer[0])
			d.New, newer = append(d.New, newer[0]), newer[1:]
		default:
			older, newer = older[1:], newer[1:]
		}
	}
	slices.SortFunc(diffs, func(a, b PackageDiff) int { return strings.Compare(a.Name, b.Name) })
	return diffs
}

func sortedSet(pkgs []Package) []Package {
	for i := 1; i < len(pkgs); i++ {
		if pkgs[i-1] >= pkgs[i] {
			return slices.Compact(slices.Sorted(slices.Values(pkgs)))
		}
	}
	return pkgs
}

// Starts returns what Start does for every group, by id, in one pass over the plan.
func (p *Plan) Starts() map[GroupID][]Package {
	owners := map[Package][]GroupID{}
	var all []Package
	for _, stock := range p.Installed {
		for _, pkg := range stock.Packages {
			owners[pkg], all = stock.Groups, append(all, pkg)
		}
	}
	starts := make(map[GroupID][]Package, len(p.Groups))
	for _, pkg := range sortedSet(all) {
		for _, id := range owners[pkg] {
			starts[id] = append(starts[id], pkg)
		}
	}
	return starts
}

// EndFrom returns a group's packages where the run ends, sorted, given those of its start.
func (g *Group) EndFrom(start []Package) []Package {
	leaving := make(map[Package]bool, len(g.Changes))
	end := make([]Package, 0, len(start)+len(g.Changes))
	for _, c := range g.Changes {
		if leaving[c.From] = true; c.To != "" {
			end = append(end, c.To)
		}
	}
	for _, pkg := range start {
		if !leaving[pkg] {
			end = append(end, pkg)
		}
	}
	slices.Sort(end)
	return slices.Compact(end)
}
