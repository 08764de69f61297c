package repo

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/repo/index"
)

// Catalog holds the repositories at hand, and says which one a host's
// definition means. It is read-only, and safe for concurrent use.
type Catalog struct {
	entries map[string][]*entry
	places  map[string][]place // of the hosts' enabled definitions, by id
	absent  string             // why an id without entries is not at hand

	doubts  map[identity]error
	ignored []string
}

// origin is how a repository came into the catalog.
type origin uint8

const (
	fromUser     origin = iota // wins over the others
	fromSnapshot               // stands for what the manifest says, else for what the hosts agree on
	fromHosts                  // stands for the place that it was fetched from
)

type entry struct {
	id      string
	origin  origin
	serves  []place
	variant string // if set, serves holds only for a mirror list with this asker
	hash    string // it is dnf's cache of the definitions with this cacheHash
	match   string // it stands for each place with this text in a URL
	below   bool   // match is only where it lies in its folder, and no word of the user's
	open    bool   // it also stands for any other place, if the hosts agree on that

	repository *index.Repository
	reason     error     // why there is none
	unchecked  directory // where it is, if nothing has checked its signature
}

// identity tells apart what hosts mean by their definitions.
type identity struct {
	id    string
	place place
}

// NewCatalog returns a catalog in which each repository stands for its id.
func NewCatalog(repos ...*index.Repository) *Catalog {
	c := &Catalog{entries: map[string][]*entry{}, absent: "it was not given"}
	for _, r := range repos {
		c.entries[r.ID()] = []*entry{{id: r.ID(), repository: r, open: true}}
	}
	return c
}

// Find returns the repository that a definition means, without any I/O. The
// error is a clause that says why it is not at hand, such as "the snapshot lacks it".
func (c *Catalog) Find(d Definition) (*index.Repository, error) {
	e, err := c.choose(d)
	if err != nil {
		return nil, err
	}
	return e.repository, e.reason
}

// Doubt says why the host's package manager might refuse the repository that Find
// returns, if there is cause. The error is a sentence that ends in what to supply.
func (c *Catalog) Doubt(d Definition) error {
	if !d.Access.RepoGPGCheck {
		return nil
	}
	return c.doubts[identity{d.ID, d.place()}]
}

// Unsettled returns, by id, why All is not the whole answer for a host that uses every repository given.
func (c *Catalog) Unsettled() map[string]error {
	unsettled := map[string]error{}
	for id, entries := range c.entries {
		switch first := entries[0]; {
		case first.origin == fromHosts:
		case len(entries) > 1:
			unsettled[id] = errSeveral
		case first.reason != nil:
			unsettled[id] = first.reason
		}
	}
	return unsettled
}

// Ignored returns the snapshot's folders that hold nothing of a repository, sorted.
func (c *Catalog) Ignored() []string { return c.ignored }

var errSeveral = errors.New("several repositories have that id, and nothing tells which is meant; choose one with --repo")

func (c *Catalog) choose(d Definition) (*entry, error) {
	all := c.entries[d.ID]
	given := filter(all, func(e *entry) bool { return e.origin == fromUser })
	if e, err := c.among(given, d); e != nil || err != nil {
		return e, err
	}
	others := filter(all, func(e *entry) bool { return e.origin != fromUser })
	switch e, err := c.among(others, d); {
	case e != nil || err != nil:
		return e, err
	case len(others) == 0 || others[0].origin == fromHosts:
		return nil, errors.New(c.absent)
	case others[0].below:
		return nil, fmt.Errorf("the snapshot has it only in %s%s, which is no part of %s; choose a copy with --repo", d.ID, others[0].match, d.place())
	}
	return nil, fmt.Errorf("the snapshot's copy was not taken from %s; take a new snapshot with --hosts, or choose a copy with --repo", d.place())
}

// among returns the one of entries that stands for d, or nil if none does.
func (c *Catalog) among(entries []*entry, d Definition) (*entry, error) {
	at := d.place()
	found := filter(entries, func(e *entry) bool {
		if e.hash != "" {
			return e.hash == d.cacheHash()
		}
		// A manifest of format 1.0 has the values of secret variables.
		return (e.listed(at) || e.listed(d.revealed().place())) && (e.variant == "" || e.variant == d.mirrorSource().asker.reveal())
	})
	if len(found) == 0 {
		longest := 0
		for _, e := range entries {
			if at.has(e.match) {
				longest = max(longest, len(e.match))
			}
		}
		found = filter(entries, func(e *entry) bool { return len(e.match) == longest && at.has(e.match) })
	}
	guessed := len(found) == 0 || found[0].below
	if len(found) == 0 {
		found = filter(entries, func(e *entry) bool { return e.open || at.public == "" && (e.origin != fromUser || e.match == "") })
	}
	switch {
	case len(found) == 0:
		return nil, nil
	case len(found) > 1:
		return nil, errSeveral
	case guessed && at.public != "":
		return found[0], c.agreed(found[0], at)
	}
	return found[0], nil
}

// agreed fails if some host means another place by e's id, for which e would stand as well.
func (c *Catalog) agreed(e *entry, at place) error {
	for _, other := range c.places[e.id] {
		// A query may be each host's own token, and the user has named the content.
		same := other == at || e.origin == fromUser && other.public == at.public
		taken := slices.ContainsFunc(c.entries[e.id], func(rival *entry) bool { return rival != e && (rival.listed(other) || other.has(rival.match)) })
		if same || taken || other.public == "" || e.below && !other.has(e.match) {
			continue
		}
		wayOut := "the snapshot does not tell them apart; take one with --hosts, or give a copy for each"
		if e.origin == fromUser {
			wayOut = "--repo gives one copy; give one for each"
		}
		if other.public == at.public {
			return fmt.Errorf("hosts ask %s with different queries, releases or architectures, and the snapshot does not tell them apart; plan them apart with -l, or choose a copy with --repo", at)
		}
		return fmt.Errorf("it means %s on some hosts and %s on others, and %s with --repo %s@TEXT=DIR|URL, where TEXT is a part of that URL",
			min(at.String(), other.String()), max(at.String(), other.String()), wayOut, e.id)
	}
	return nil
}

func (e *entry) listed(at place) bool {
	if e.origin != fromHosts {
		at.hidden = Secret{} // a manifest cannot keep it
	}
	return slices.Contains(e.serves, at)
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// All returns every repository at hand, enabled or not, sorted by id. An id
// recurs if hosts mean different repositories by it.
func (c *Catalog) All() []*index.Repository {
	var all []*index.Repository
	for _, entries := range c.entries {
		for _, e := range entries {
			if e.repository != nil {
				all = append(all, e.repository)
			}
		}
	}
	slices.SortFunc(all, func(a, b *index.Repository) int {
		return cmp.Or(strings.Compare(a.ID(), b.ID()), strings.Compare(a.Checksum().Hex, b.Checksum().Hex))
	})
	return all
}
