package yum

import (
	"slices"

	"github.com/updrift/updrift/planner/internal/lists"
	"github.com/updrift/updrift/repo/index"
)

// distroSync moves each matching name to the pool's newest version, up or down, and
// reports whether it moved any.
func (r *resolver) distroSync(specs []string) (moved bool) {
	tops, why := r.syncTargets(specs)
	r.tablesMade = true
	var replaced, others []*pkg
	for _, top := range tops {
		obsolete := lists.Filter(top.family.installed, func(i *pkg) bool { return len(r.replacementsOf(i)) > 0 })
		if replaced = append(replaced, obsolete...); len(obsolete) == 0 {
			others = append(others, top)
		}
	}
	each(&r.order, "replacements", replaced, func(i *pkg) {
		moved = len(r.update(updating{installed: []*pkg{i}, why: why[i.family]})) > 0 || moved
	})
	each(&r.order, "names", others, func(top *pkg) { moved = r.sync(top, why[top.family]) || moved })
	return moved
}

// syncTargets returns the highest installed match of each name, and what asked for it.
func (r *resolver) syncTargets(specs []string) (tops []*pkg, why map[*family]*cause) {
	why = map[*family]*cause{}
	var matches []*pkg
	ask := func(argument string, pkgs []*pkg) {
		for _, p := range pkgs {
			if why[p.family] == nil {
				why[p.family] = requested(argument)
			}
		}
		matches = append(matches, pkgs...)
	}
	if len(specs) == 0 {
		ask(string(VerbDistroSync), r.hostPackages(func(index.Package) bool { return true }))
	}
	for _, text := range specs {
		pkgs := r.hostMatching(newSpec(text))
		if ask(text, pkgs); len(pkgs) == 0 {
			r.unmatched = append(r.unmatched, text)
		}
	}
	for _, builds := range byName(matches) {
		tops = append(tops, slices.MaxFunc(builds, comparePkgs))
	}
	return tops, why
}

func (r *resolver) sync(top *pkg, why *cause) bool {
	f := top.family
	builds := newest(r.available(f))
	if len(builds) == 0 || builds[0].sameEVR(top) {
		return false
	}
	switch target := builds[0]; {
	case r.installOnly(target):
		moved := false
		for _, i := range f.installed {
			moved = i.newer(target) && r.remove(i, why) != nil || moved
		}
		return !slices.ContainsFunc(f.installed, target.sameEVR) && r.installAll(r.installCandidates(f.name), why) || moved
	case target.newer(top):
		return len(r.updateNamed(f, &target.evr, nil, why)) > 0
	}
	return r.downgrade(builds, why) > 0
}
