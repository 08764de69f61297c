package repo

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// ErrNoImage means that the registry answered, and has no such image or tag.
var ErrNoImage = errors.New("no such image in the registry")

// registryTimeout bounds one question, with its login and all its pages.
const registryTimeout = time.Minute

// Registry asks container registries about tags, with the user's Docker or
// Podman credentials. It asks each question once, so that a plan sees one
// answer throughout, and is safe for concurrent use.
type Registry struct {
	puller  func() (*remote.Puller, error)
	digests memo[string]
	tags    memo[[]string]
}

// NewRegistry returns a Registry. It makes no request until it is asked.
func NewRegistry() *Registry {
	return &Registry{puller: sync.OnceValues(func() (*remote.Puller, error) {
		return remote.NewPuller(remote.WithAuthFromKeychain(authn.DefaultKeychain), remote.WithUserAgent("updrift"))
	})}
}

// Digest returns the digest of the manifest that an image such as
// registry.example.com/openshift3/ose-pod:v3.10 names. As for Docker, a name
// with no registry means Docker Hub.
func (r *Registry) Digest(ctx context.Context, image string) (string, error) {
	return r.digests.get(image, func() (string, error) {
		reference, err := name.ParseReference(image)
		if err != nil {
			return "", fmt.Errorf("%s is not an image name", NewURL(image))
		}
		return ask(ctx, r, reference.Context(), image, func(ctx context.Context, puller *remote.Puller) (string, error) {
			head, err := puller.Head(ctx, reference)
			if err == nil {
				return head.Digest.String(), nil
			}
			if statusOf(err) == http.StatusNotFound {
				return "", err
			}
			// Older registries refuse HEAD, or leave the digest out of the reply.
			manifest, err := puller.Get(ctx, reference)
			if err != nil {
				return "", err
			}
			return manifest.Digest.String(), nil
		})
	})
}

// Tags returns the sorted tags of a repository such as registry.example.com/openshift3/ose-pod.
func (r *Registry) Tags(ctx context.Context, repository string) ([]string, error) {
	tags, err := r.tags.get(repository, func() ([]string, error) {
		parsed, err := name.NewRepository(repository)
		if err != nil {
			return nil, fmt.Errorf("%s is not an image name", NewURL(repository))
		}
		return ask(ctx, r, parsed, repository, func(ctx context.Context, puller *remote.Puller) ([]string, error) {
			return puller.List(ctx, parsed)
		})
	})
	return slices.Sorted(slices.Values(tags)), err
}

// ask bounds a question in time, and puts its failure into plain words.
func ask[T any](ctx context.Context, r *Registry, in name.Repository, subject string, question func(context.Context, *remote.Puller) (T, error)) (answer T, err error) {
	puller, err := r.puller()
	if err != nil {
		return answer, err
	}
	ctx, cancel := context.WithTimeout(ctx, registryTimeout)
	defer cancel()
	if answer, err = question(ctx, puller); err == nil {
		return answer, nil
	}
	switch status := statusOf(err); status {
	case 0:
	case http.StatusNotFound:
		err = ErrNoImage
	case http.StatusUnauthorized, http.StatusForbidden:
		err = fmt.Errorf("the registry denies access; run docker login %s", in.RegistryStr())
	default:
		err = fmt.Errorf("the registry answers HTTP %d", status)
	}
	return answer, fmt.Errorf("%s: %w", subject, err)
}

// statusOf returns the HTTP status behind err, or 0. A 404 counts only when it
// is about a manifest or tags: one from the login says nothing of the image.
func statusOf(err error) int {
	var reply *transport.Error
	if !errors.As(err, &reply) {
		return 0
	}
	if reply.StatusCode == http.StatusNotFound && reply.Request != nil {
		if path := reply.Request.URL.Path; !strings.Contains(path, "/manifests/") && !strings.HasSuffix(path, "/tags/list") {
			return 0
		}
	}
	return reply.StatusCode
}

// memo computes the answer for each key once.
type memo[T any] struct{ answers sync.Map }

func (m *memo[T]) get(key string, compute func() (T, error)) (T, error) {
	answer, _ := m.answers.LoadOrStore(key, sync.OnceValues(compute))
	return answer.(func() (T, error))()
}
