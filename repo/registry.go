package repo

import (
	"context"
	"crypto/tls"
	"crypto/x509"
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
	puller    *remote.Puller
	transport *registryTransport
	digests   memo[string]
	tags      memo[[]string]
}

// NewRegistry returns a Registry that goes by the proxy, the authorities and the insecure
// registries of sources. It makes no request until it is asked.
func NewRegistry(sources Sources) (*Registry, error) {
	s, err := newLoader(sources)
	if err != nil {
		return nil, err
	}
	return newRegistry(&registryTransport{insecure: sources.InsecureRegistries, reach: s.reachRegistry})
}

func newRegistry(t *registryTransport) (*Registry, error) {
	puller, err := remote.NewPuller(remote.WithAuthFromKeychain(authn.DefaultKeychain), remote.WithUserAgent("updrift"), remote.WithTransport(t))
	return &Registry{puller: puller, transport: t}, err
}

// options lets the library try plain http for a registry that is declared insecure.
func (r *Registry) options(image string) []name.Option {
	if host, _, _ := strings.Cut(image, "/"); r.transport.isInsecure(host) {
		return []name.Option{name.Insecure}
	}
	return nil
}

// Digest returns the digest of the manifest that an image such as
// registry.example.com/openshift3/ose-pod:v3.10 names. As for Docker, a name
// with no registry means Docker Hub.
func (r *Registry) Digest(ctx context.Context, image string) (string, error) {
	return r.digests.get(image, func() (string, error) {
		reference, err := name.ParseReference(image, r.options(image)...)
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
		parsed, err := name.NewRepository(repository, r.options(repository)...)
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
	ctx, cancel := context.WithTimeout(ctx, registryTimeout)
	defer cancel()
	if answer, err = question(ctx, r.puller); err == nil {
		return answer, nil
	}
	switch status := statusOf(err); status {
	case 0:
		if errors.As(err, new(x509.UnknownAuthorityError)) {
			err = fmt.Errorf("its certificate is of an unknown authority; name that with --ca-cert, or put it into /etc/docker/certs.d/%s/ca.crt", in.RegistryStr())
		} else if errors.As(err, new(tls.RecordHeaderError)) || errors.Is(err, http.ErrSchemeMismatch) {
			err = fmt.Errorf("it does not speak https; to ask it over plain http, with your password in the clear, give --insecure-registry %s", in.RegistryStr())
		}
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
