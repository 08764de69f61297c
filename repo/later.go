package repo

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/updrift/updrift/repo/index"
)

const maxRepoFile = 1 << 20

// Later brings the repositories and .repo files that a run names on its way,
// each once. Its errors are clauses that say why something is not at hand.
// It is for one goroutine.
type Later struct {
	loader  *loader
	catalog *Catalog

	repositories map[place]*entry
	files        map[URL]fetched
}

type fetched struct {
	text string
	err  error
}

// NewLater returns a Later that looks in a catalog, loaded from the same sources, before it fetches.
func NewLater(sources Sources, c *Catalog) (*Later, error) {
	s, err := newLoader(sources)
	return &Later{loader: s, catalog: c, repositories: map[place]*entry{}, files: map[URL]fetched{}}, err
}

// Repository goes by a definition's address, since a run often points an id at the next release.
// A copy that is known by its id alone serves only if no host means another address by that id.
func (l *Later) Repository(ctx context.Context, d Definition) (*index.Repository, error) {
	at := d.place()
	if r, err := l.catalog.Find(d); err == nil {
		return r, nil
	}
	if r := l.taken(at); r != nil {
		return r, nil
	}
	if l.loader.Snapshot != "" {
		return nil, fmt.Errorf("the snapshot has no copy of %s; add it with updrift snapshot --repo NAME=URL, or give it with --repo %s@TEXT=DIR, where TEXT is a part of that URL", at, d.ID)
	}
	if l.repositories[at] == nil {
		e := &entry{id: d.ID, origin: fromHosts, serves: []place{at}, reason: l.loader.cannotFetch(want{d, at})}
		if e.reason == nil {
			if e.repository, e.reason = l.loader.load(ctx, d, false); e.reason != nil {
				e.reason = fmt.Errorf("it could not be fetched (%w)", advise(e.reason, d))
			}
		}
		l.repositories[at] = e
	}
	return l.repositories[at].repository, l.repositories[at].reason
}

// Catalog returns the first catalog with the repositories that have been fetched since.
func (l *Later) Catalog() *Catalog {
	c := *l.catalog
	c.entries = maps.Clone(c.entries)
	for _, e := range l.repositories {
		c.entries[e.id] = append(slices.Clone(c.entries[e.id]), e)
	}
	return &c
}

// taken returns the catalog's copy of an address, under any id.
func (l *Later) taken(at place) *index.Repository {
	for _, id := range slices.Sorted(maps.Keys(l.catalog.entries)) {
		for _, e := range l.catalog.entries[id] {
			if at.public != "" && e.repository != nil && e.listed(at) {
				return e.repository
			}
		}
	}
	return nil
}

// RepoFile returns the text of a .repo file. A snapshot holds it at its top, under the URL's last part.
func (l *Later) RepoFile(ctx context.Context, u URL, access Access) (string, error) {
	if _, done := l.files[u]; !done {
		text, err := l.repoFile(ctx, u, access)
		l.files[u] = fetched{string(text), err}
	}
	return l.files[u].text, l.files[u].err
}

func (l *Later) repoFile(ctx context.Context, u URL, access Access) ([]byte, error) {
	address, err := u.parse()
	switch {
	case err != nil:
		return nil, err
	case u.isFile():
		return nil, errors.New("no capture holds that file")
	case l.loader.Snapshot != "":
		name := path.Base(address.Path)
		text, err := os.ReadFile(filepath.Join(l.loader.Snapshot, name))
		if err != nil {
			return nil, fmt.Errorf("the snapshot lacks it; save it there as %s", name)
		}
		return text, nil
	case l.loader.Offline:
		return nil, errors.New("--offline rules out fetching it")
	}
	d := Definition{BaseURLs: []URL{u}, Access: access}
	client, err := l.loader.client(d, false)
	if err != nil {
		return nil, err
	}
	text, err := client.Bytes(ctx, address, maxRepoFile)
	if err != nil {
		return nil, fmt.Errorf("it could not be fetched (%w)", advise(err, d))
	}
	return text, nil
}
