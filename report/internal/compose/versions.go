package compose

import "github.com/updrift/updrift/planner/plan"

// detail is how much of a version is written.
type detail uint8

const (
	versionOnly detail = iota
	withRelease
	withEpoch
)

// speller writes each build with as much of its version as tells it from every other in a plan.
type speller map[[2]string]detail

func newSpeller(p *plan.Plan) speller {
	s, first := speller{}, map[[2]string]plan.Package{}
	seen := map[plan.Package]bool{"": true}
	note := func(pkg plan.Package) {
		if seen[pkg] || pkg.Assumed() {
			return
		}
		seen[pkg] = true
		key := [2]string{pkg.Name(), pkg.Version()}
		switch other, ok := first[key]; {
		case !ok:
			first[key] = pkg
		case other.Epoch() != pkg.Epoch():
			s[key] = withEpoch
		case other.VersionRelease() != pkg.VersionRelease():
			s[key] = max(s[key], withRelease)
		}
	}
	for _, stock := range p.Installed {
		for _, pkg := range stock.Packages {
			note(pkg)
		}
	}
	for _, g := range p.Groups {
		for _, c := range g.Changes {
			note(c.From)
			note(c.To)
		}
	}
	return s
}

// pair spells the two ends of a change on a group's hosts. What an assumed host starts with
// is known only by its version.
func (s speller) pair(g *plan.Group, from, to plan.Package, least detail) (before, after string) {
	if from != "" && to != "" && from != to && !from.Assumed() && !to.Assumed() {
		if from.Epoch() != to.Epoch() && !g.EpochsUnknown && !g.Assumed {
			least = withEpoch
		} else if from.Version() == to.Version() {
			least = max(least, withRelease)
		}
	}
	before, after = s.version(from, least), s.version(to, least)
	switch {
	case g.Assumed && from == to:
		return bareVersion(from), bareVersion(from)
	case g.Assumed:
		return bareVersion(from), after
	case before == after && from.Arch() != to.Arch():
		return before + "." + from.Arch(), after + "." + to.Arch()
	}
	return before, after
}

func (s speller) version(p plan.Package, least detail) string {
	if p.Assumed() {
		return bareVersion(p)
	}
	switch max(least, s[[2]string{p.Name(), p.Version()}]) {
	case withEpoch:
		return fullVersion(p)
	case withRelease:
		return p.VersionRelease()
	default:
		return bareVersion(p)
	}
}

// bareVersion shows no version for a stand-in that was given none.
func bareVersion(p plan.Package) string {
	if p.Assumed() && p.Version() == "0" {
		return plan.AssumedRelease
	}
	return p.Version()
}

// versions spells two builds with no more detail than it takes to tell them apart.
func versions(from, to plan.Package, release bool) (before, after string) {
	least := versionOnly
	if release {
		least = withRelease
	}
	return speller{}.pair(&plan.Group{}, from, to, least)
}

// fullVersion is as yum prints it: with the epoch unless that is 0.
func fullVersion(p plan.Package) string {
	if p.Assumed() {
		return bareVersion(p)
	}
	if p.Epoch() == "0" || p.Epoch() == "" {
		return p.VersionRelease()
	}
	return p.Epoch() + ":" + p.VersionRelease()
}
