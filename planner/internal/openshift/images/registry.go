package images

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// Registry answers for container registries. Each Check asks a question once;
// an implementation that remembers its answers, as repo.Registry does, makes
// that hold across the replays of a plan. It must be safe for concurrent use.
type Registry interface {
	// Digest returns an error that wraps repo.ErrNoImage if there is no such image.
	Digest(ctx context.Context, image string) (string, error)
	Tags(ctx context.Context, repository string) ([]string, error)
}

const (
	parallelQuestions = 8
	// maxCandidates bounds the search for a moving tag's build, newest first.
	maxCandidates = 40
)

// answer is what the registry says of one image.
type answer struct {
	missing  bool
	resolves string // the exact tag that a moving one points to
	err      error  // the registry did not say
}

type answers map[reference]answer

// ask looks up every image of the run. An image that follows the build behind a
// moving tag gets its true name here, once that build is known.
func (m *Model) ask(ctx context.Context, registry Registry, classes []*class) answers {
	known := answers{}
	if registry == nil {
		return known
	}
	m.askAll(ctx, registry, classes, known)
	for _, c := range classes {
		for at, i := range c.after {
			if !i.awaitsBuild() {
				continue
			}
			parent, _ := find(c.after, i.from.name)
			if build := buildOf(known[parent.name].resolves); build != "" {
				repository, _ := i.name.split()
				c.after[at].name = reference(repository + ":v" + build)
			}
		}
	}
	m.askAll(ctx, registry, classes, known)
	return known
}

// awaitsBuild reports whether the tag only stands in for a build that is not known.
func (i image) awaitsBuild() bool { return i.from.kind == byImage && buildOf(i.name.tag()) == "" }

func (m *Model) askAll(ctx context.Context, registry Registry, classes []*class, known answers) {
	var names []reference
	for _, c := range classes {
		for _, i := range c.after {
			if _, asked := known[i.name]; !asked && !i.awaitsBuild() && !slices.Contains(names, i.name) {
				names = append(names, i.name)
			}
		}
	}
	results := make([]answer, len(names))
	var group errgroup.Group
	group.SetLimit(parallelQuestions)
	for at, name := range names {
		group.Go(func() error {
			results[at] = m.search(ctx, registry, name)
			return nil
		})
	}
	_ = group.Wait() // failures are in the results
	for at, name := range names {
		known[name] = results[at]
	}
}

// search tries a name without a host in the registries that the hosts' Docker would.
func (m *Model) search(ctx context.Context, registry Registry, name reference) answer {
	if name.host() != "" {
		return lookUp(ctx, registry, name)
	}
	for _, host := range m.settings.search {
		if a := lookUp(ctx, registry, reference(host)+"/"+name); !a.missing {
			return a
		}
	}
	return answer{missing: true}
}

func lookUp(ctx context.Context, registry Registry, name reference) answer {
	digest, err := registry.Digest(ctx, string(name))
	if errors.Is(err, repo.ErrNoImage) {
		return answer{missing: true}
	}
	repository, tag := name.split()
	if err != nil || !movingTag.MatchString(tag) {
		return answer{err: err}
	}
	tags, err := registry.Tags(ctx, repository)
	if err != nil {
		return answer{err: err}
	}
	for _, candidate := range candidates(tags, tag) {
		other, err := registry.Digest(ctx, repository+":"+candidate)
		switch {
		case err == nil && other == digest:
			return answer{resolves: candidate}
		case err != nil && !errors.Is(err, repo.ErrNoImage):
			return answer{err: err}
		}
	}
	return answer{}
}

// candidates returns the exact tags that a moving tag may point to: the newest
// build first, and its plain tag before those with a suffix.
func candidates(tags []string, moving string) []string {
	tags = slices.DeleteFunc(slices.Clone(tags), func(tag string) bool {
		return buildOf(tag) == "" || moving != "latest" && !strings.HasPrefix(tag, moving+".")
	})
	slices.SortFunc(tags, func(a, b string) int {
		return cmp.Or(index.CompareVersions(buildOf(b), buildOf(a)), cmp.Compare(len(a), len(b)), cmp.Compare(b, a))
	})
	return tags[:min(len(tags), maxCandidates)]
}
