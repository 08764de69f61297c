package repo

import (
	"context"
	"slices"

	"github.com/updrift/updrift/repo/index"
	"github.com/updrift/updrift/repo/internal/fetch"
)

func (s *loader) givenJob(ctx context.Context, g Given, wanted []want) job {
	e := &entry{id: g.ID, origin: fromUser, match: g.Match, open: g.Match == "", unchecked: directory(g.Dir)}
	if g.URL.IsZero() {
		return job{e, func() (*index.Repository, error) { return openNamed(g.ID, g.Dir, s.cache) }}
	}
	d := g.definition(s.servedBy(g, wanted))
	if e.open {
		e.serves = []place{{public: d.place().public}}
	}
	return job{e, func() (*index.Repository, error) {
		r, err := s.load(ctx, d, true)
		return r, inRepository(g.ID, advise(err, d))
	}}
}

// givenFor returns what the user gave in the place of w, if anything. The longest match wins.
func (s *loader) givenFor(w want) (found *Given) {
	for i, g := range s.Given {
		if g.ID == w.ID && (g.Match == "" || w.place.has(g.Match)) && (found == nil || len(g.Match) > len(found.Match)) {
			found = &s.Given[i]
		}
	}
	return found
}

func (s *loader) servedBy(g Given, wanted []want) []want {
	return filter(wanted, func(w want) bool {
		found := s.givenFor(w)
		return found != nil && *found == g
	})
}

// definition returns how to reach g. The hosts that it serves would check its signature
// wherever it is. Their certificates and passwords count only for a server that they name.
func (g Given) definition(served []want) Definition {
	d := Definition{ID: g.ID, BaseURLs: []URL{g.URL}}
	if i := slices.IndexFunc(served, func(w want) bool { return slices.ContainsFunc(w.urls(), g.URL.sameServer) }); i >= 0 {
		d.Access = served[i].Access
		d.Access.Proxy = URL{} // a mirror is often named to get round it
	}
	if i := slices.IndexFunc(served, func(w want) bool { return w.Access.RepoGPGCheck }); i >= 0 {
		a := served[i].Access
		d.Access.RepoGPGCheck, d.Access.GPGKeys, d.Access.keyRoot = true, a.GPGKeys, a.rootOfKeys()
	}
	return d
}

func (u URL) sameServer(other URL) bool {
	a, errA := u.parse()
	b, errB := other.parse()
	return errA == nil && errB == nil && !u.isFile() && fetch.ServerOf(a) == fetch.ServerOf(b)
}
