package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/updrift/updrift/repo/index"
	"github.com/updrift/updrift/repo/internal/fetch"
)

// Load reads, in parallel, every repository that is given or in the snapshot,
// enabled or not. Without a snapshot it also fetches the other repositories that
// defs enable; defs are the definitions of all hosts, and may repeat.
//
// A repository that is merely lacking is no error: Catalog.Find says why. One
// that is broken or out of reach is, unless every host would skip it. File lists
// are fetched when first needed, so ctx must last as long as the catalog is used.
func Load(ctx context.Context, sources Sources, defs []Definition) (*Catalog, error) {
	s, err := newLoader(sources)
	if err != nil {
		return nil, err
	}
	c := NewCatalog()
	c.places = map[string][]place{}
	wanted := wantedBy(defs)
	for _, w := range wanted {
		c.places[w.ID] = append(c.places[w.ID], w.place)
	}

	var jobs []job
	for _, g := range s.Given {
		jobs = append(jobs, s.givenJob(ctx, g, wanted))
	}
	if s.Snapshot != "" {
		c.absent = "the snapshot lacks it"
		frozen, ignored, err := s.snapshotJobs()
		if err != nil {
			return nil, err
		}
		jobs, c.ignored = append(jobs, frozen...), ignored
	} else {
		c.absent = "it was not given with --repo, and only enabled repositories are fetched"
		jobs = append(jobs, s.hostJobs(ctx, wanted)...)
	}

	err = inParallel(ctx, jobs, func(j job) (err error) {
		j.repository, err = j.load()
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, j := range jobs {
		c.entries[j.id] = append(c.entries[j.id], j.entry)
	}
	c.doubts = map[identity]error{}
	for _, w := range wanted {
		if e, err := c.choose(w.Definition); err == nil && e.unchecked != "" && w.Access.RepoGPGCheck {
			c.doubts[identity{w.ID, w.place}] = s.checkSignature(ctx, e.unchecked, w.Definition)
		}
	}
	return c, nil
}

// job fills one entry of the catalog.
type job struct {
	*entry
	load func() (*index.Repository, error)
}

func (s *loader) hostJobs(ctx context.Context, wanted []want) []job {
	var jobs []job
	for _, w := range wanted {
		if s.givenFor(w) != nil {
			continue
		}
		e := &entry{id: w.ID, origin: fromHosts, serves: []place{w.place}}
		jobs = append(jobs, job{e, func() (*index.Repository, error) {
			if e.reason = s.cannotFetch(w); e.reason != nil {
				return nil, nil
			}
			r, err := s.load(ctx, w.Definition, false)
			if _, unreachable := errors.AsType[*fetch.Error](err); unreachable && s.Offline {
				e.reason, err = errors.New("it was not given with --repo, and its file: URL leads to no usable copy here"), nil
			} else if err != nil {
				e.reason, err = w.excuse(err, "; to plan without it use --offline, or give a copy with --snapshot or --repo")
			}
			return r, err
		}})
	}
	return jobs
}

// cannotFetch says why a definition is not even tried, if it is not.
func (s *loader) cannotFetch(w want) error {
	switch {
	case len(w.urls()) == 0:
		return errors.New("it was not given with --repo, and its definition has no baseurl, mirrorlist or metalink")
	case s.Offline && !slices.ContainsFunc(w.urls(), URL.isFile):
		return errors.New("it was not given with --repo, and --offline rules out fetching it")
	}
	return nil
}

// want is one repository that some host enables, under the definition that is best able to reach it.
type want struct {
	Definition
	place place
}

// excuse turns a failure to fetch into a reason, if every host would skip the
// repository, or else into an error that ends with the ways out.
func (w want) excuse(err error, waysOut string) (reason, failure error) {
	switch err = advise(err, w.Definition); {
	case w.SkipIfUnavailable:
		return fmt.Errorf("it could not be fetched (%w), and skip_if_unavailable is on", err), nil
	case w.At.File != "":
		return nil, fmt.Errorf("repository %s (%s): %w%s", w.ID, w.At, err, waysOut)
	}
	return nil, fmt.Errorf("repository %s: %w%s", w.ID, err, waysOut)
}

// wantedBy merges the enabled definitions that mean the same repository. The
// strictest host decides whether it is checked and whether it may be skipped.
func wantedBy(defs []Definition) []want {
	var wanted []want
	seen := map[identity]int{}
	for _, d := range defs {
		if !d.Enabled {
			continue
		}
		k := identity{d.ID, d.place()}
		i, ok := seen[k]
		if !ok {
			seen[k] = len(wanted)
			wanted = append(wanted, want{d, k.place})
			continue
		}
		w := &wanted[i]
		w.Access.MetalinkOptional = w.Access.MetalinkOptional && d.Access.MetalinkOptional
		w.SkipIfUnavailable = w.SkipIfUnavailable && d.SkipIfUnavailable
		if d.Access.RepoGPGCheck && !w.Access.RepoGPGCheck {
			w.Access.RepoGPGCheck, w.Access.GPGKeys, w.Access.keyRoot = true, d.Access.GPGKeys, d.Access.Root
		}
		if d.Access.Root != w.Access.Root && d.Access.hasKey() && !w.Access.hasKey() {
			w.Access.Root, w.Access.SSLClientCert, w.Access.SSLClientKey = d.Access.Root, d.Access.SSLClientCert, d.Access.SSLClientKey
		}
	}
	slices.SortStableFunc(wanted, func(a, b want) int {
		return cmp.Or(strings.Compare(a.ID, b.ID), strings.Compare(a.place.public, b.place.public), strings.Compare(a.place.hidden.reveal(), b.place.hidden.reveal()))
	})
	return wanted
}

// inParallel does each item, and returns the error of the first that fails in
// their order, so that the message does not depend on timing.
func inParallel[T any](ctx context.Context, items []T, do func(T) error) error {
	const atLeast = 4 // downloads mostly wait
	var group errgroup.Group
	group.SetLimit(max(atLeast, runtime.GOMAXPROCS(0)))
	failures := make([]error, len(items))
	for i, item := range items {
		group.Go(func() error {
			if ctx.Err() == nil {
				failures[i] = do(item)
			}
			return nil
		})
	}
	_ = group.Wait()
	return cmp.Or(ctx.Err(), cmp.Or(failures...))
}
