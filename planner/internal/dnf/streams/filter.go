package streams

import (
	"maps"
	"slices"

	"github.com/updrift/updrift/planner/internal/dnf/solv"
	"github.com/updrift/updrift/repo/index"
)

// Hides returns the available packages that modular filtering hides, by number,
// each with the build to blame: an inactive one that lists it, or an active one
// that has its name or a name that it provides.
func (a *Active) Hides(packages *solv.Catalog) map[int]*Build {
	hidden := map[int]*Build{}
	hide := func(n int, claimant *Build) {
		listing := a.Listing(packages.Package(n).NEVRA())
		switch {
		case slices.ContainsFunc(listing, a.Has):
		case len(listing) > 0:
			hidden[n] = listing[0]
		case claimant != nil && hidden[n] == nil:
			hidden[n] = claimant
		}
	}
	claims := a.claims()
	for _, name := range slices.Sorted(maps.Keys(a.names)) {
		for _, n := range packages.Named(name) {
			hide(n, claims[name])
		}
		if claims[name] != nil {
			for _, n := range packages.Collect(func(r *index.Repository) []index.Package { return r.Index().Providing(name) }) {
				hide(n, claims[name])
			}
		}
	}
	return hidden
}

// claims returns the names that active streams keep for themselves: those of
// their artifacts, less what their newest builds have handed back.
func (a *Active) claims() map[string]*Build {
	active := a.Among(a.Builds)
	byStream := map[string][]*Build{}
	for _, b := range active {
		byStream[b.NameStream()] = append(byStream[b.NameStream()], b)
	}
	claims := map[string]*Build{}
	for _, b := range active {
		handedBack := Latest(byStream[b.NameStream()]).Demodularized
		for _, name := range b.Names() {
			if !slices.Contains(handedBack, name) {
				claims[name] = b
			}
		}
	}
	return claims
}
