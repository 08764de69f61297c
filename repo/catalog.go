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
}

// origin is how a repository came into the catalog.
type origin uint8

const (
	fromUser     origin = iota // stands for its id, wherever the hosts point
	fromSnapshot               // stands for what the manifest says, else for what the hosts agree on
	fromHosts                  // stands for the place that it was fetched from
)

type entry struct {
	id     string
	origin origin
	serves []place
	open   bool // it may also stand for a place that is not in serves

	repository *index.Repository
	reason     error // why there is none
}

// NewCatalog returns a catalog in which each repository stands for its id.
func NewCatalog(repos ...*index.Repository) *Catalog {
	c := &Catalog{entries: map[string][]*entry{}, absent: "it was not given"}
	for _, r := range repos {
		c.entries[r.ID()] = []*entry{{id: r.ID(), repository: r}}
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

func (c *Catalog) choose(d Definition) (*entry, error) {
	entries := c.entries[d.ID]
	if len(entries) == 0 {
		return nil, errors.New(c.absent)
	}
	first := entries[0]
	if first.origin == fromUser {
		return first, nil
	}
	at := d.place()
	matches := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return !e.standsFor(at) })
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1, at.public == "" && len(entries) > 1:
		return nil, errors.New("several repositories have that id, and nothing tells which is meant; choose one with --repo")
	case at.public == "":
		return first, nil
	case first.origin == fromHosts:
		return nil, errors.New(c.absent)
	case !first.open || len(entries) > 1:
		return nil, fmt.Errorf("the snapshot's copy was not taken from %s; take a new snapshot with --hosts, or choose a copy with --repo", at)
	}
	if other, ok := c.rival(d.ID, at); ok {
		return nil, fmt.Errorf("it means %s on some hosts and %s on others, and the snapshot does not tell them apart; take one with --hosts, or choose a copy with --repo",
			min(at.String(), other.String()), max(at.String(), other.String()))
	}
	return first, nil
}

func (e *entry) standsFor(at place) bool {
	if e.origin == fromSnapshot {
		at.hidden = Secret{} // a manifest cannot keep it
	}
	return slices.Contains(e.serves, at)
}

// rival returns another place that some host means by the same id.
func (c *Catalog) rival(id string, at place) (place, bool) {
	for _, other := range c.places[id] {
		if other != at && other.public != "" {
			return other, true
		}
	}
	return place{}, false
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
