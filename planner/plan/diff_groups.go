package plan

import (
	"fmt"
	"slices"
)

// GroupDiff is the hosts whose end state differs in the same way.
type GroupDiff struct {
	Hosts []string `json:"hosts"`
	// OldStatus or NewStatus is absent where that plan does not have the hosts.
	OldStatus Status `json:"old_status,omitempty"`
	NewStatus Status `json:"new_status,omitempty"`
	// Packages holds, by name, the builds that only one plan ends with.
	Packages []PackageDiff `json:"packages"`
	// Images holds the images that differ, by component.
	Images []Pair `json:"images,omitempty"`
}

// PackageDiff holds the builds of one name that only the old plan ends with, and only the new.
type PackageDiff struct {
	Name string    `json:"name"`
	Old  []Package `json:"old,omitempty"`
	New  []Package `json:"new,omitempty"`
}

func groupsByHost(p *Plan) map[string]*Group {
	groups := map[string]*Group{}
	for i := range p.Groups {
		for _, host := range p.Groups[i].Hosts {
			groups[host] = &p.Groups[i]
		}
	}
	return groups
}

// groupPair is the hosts that share a group in each plan. A plan that lacks them has nil.
type groupPair struct {
	older, newer *Group
	hosts        []string
}

func pairGroups(older, newer *Plan) []groupPair {
	oldGroups, newGroups := groupsByHost(older), groupsByHost(newer)
	var pairs []groupPair
	index := map[[2]*Group]int{}
	done := map[string]bool{}
	for _, g := range slices.Concat(newer.Groups, older.Groups) {
		for _, host := range g.Hosts {
			if done[host] {
				continue
			}
			done[host] = true
			key := [2]*Group{oldGroups[host], newGroups[host]}
			if _, ok := index[key]; !ok {
				index[key] = len(pairs)
				pairs = append(pairs, groupPair{older: key[0], newer: key[1]})
			}
			pairs[index[key]].hosts = append(pairs[index[key]].hosts, host)
		}
	}
	return pairs
}

func compareGroups(older, newer *Plan) []GroupDiff {
	diffs := []GroupDiff{}
	index := map[string]int{}
	for _, pair := range pairGroups(older, newer) {
		d := pair.compare(older, newer)
		if d.OldStatus == d.NewStatus && len(d.Packages)+len(d.Images) == 0 {
			continue
		}
		key := fmt.Sprintf("%q", d)
		if _, ok := index[key]; !ok {
			index[key] = len(diffs)
			diffs = append(diffs, d)
		}
		diffs[index[key]].Hosts = append(diffs[index[key]].Hosts, pair.hosts...)
	}
	return diffs
}

// compare returns the pair's difference, without its hosts.
func (pair groupPair) compare(older, newer *Plan) GroupDiff {
	d := GroupDiff{Packages: []PackageDiff{}}
	if pair.older != nil {
		d.OldStatus = pair.older.Status
	}
	if pair.newer != nil {
		d.NewStatus = pair.newer.Status
	}
	if pair.older == nil || pair.newer == nil || d.OldStatus == StatusNotPlanned || d.NewStatus == StatusNotPlanned {
		return d
	}
	d.Packages = comparePackages(older.End(pair.older), newer.End(pair.newer))
	d.Images = changedPairs(imageNames(pair.older), imageNames(pair.newer))
	return d
}

// comparePackages takes two sorted lists.
func comparePackages(older, newer []Package) []PackageDiff {
	oldOnly, newOnly := missingByName(older, newer), missingByName(newer, older)
	var names []string
	for _, only := range []map[string][]Package{oldOnly, newOnly} {
		for name := range only {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	diffs := []PackageDiff{}
	for _, name := range slices.Compact(names) {
		diffs = append(diffs, PackageDiff{name, oldOnly[name], newOnly[name]})
	}
	return diffs
}

func missingByName(pkgs, from []Package) map[string][]Package {
	missing := map[string][]Package{}
	for _, pkg := range pkgs {
		if _, found := slices.BinarySearch(from, pkg); !found {
			missing[pkg.Name()] = append(missing[pkg.Name()], pkg)
		}
	}
	return missing
}

func imageNames(g *Group) namedValues {
	values := namedValues{}
	for _, image := range g.Images {
		if image.Resolves != "" {
			image.Image += " (" + image.Resolves + ")"
		}
		values.add(image.Component, image.Image)
	}
	return values
}
