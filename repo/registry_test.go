package repo_test

import (
	"crypto/sha256"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/updrift/updrift/repo"
)

const imageManifest = `{"schemaVersion":2}`

// serveRegistry runs a registry that wants a bearer token, pages its tags, and
// leaves the digest header out for the tag "old".
func serveRegistry(t *testing.T) (host string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		user, password, _ := r.BasicAuth()
		switch path := strings.TrimPrefix(r.URL.Path, "/v2/ose/pod/"); {
		case path == "/token" && user == "me" && password == "s3cret":
			fmt.Fprint(w, `{"token":"granted"}`)
		case r.Header.Get("Authorization") != "Bearer granted":
			w.Header().Set("WWW-Authenticate", `Bearer realm="http://`+r.Host+`/token",service="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		case path == "tags/list" && r.FormValue("last") == "":
			w.Header().Set("Link", `</v2/ose/pod/tags/list?last=v3.10>; rel="next"`)
			fmt.Fprint(w, `{"tags":["v3.10"]}`)
		case path == "tags/list":
			fmt.Fprint(w, `{"tags":["old"]}`)
		case path == "manifests/v3.10", path == "manifests/old":
			w.Header().Set("Content-Type", "application/vnd.docker.distribution.manifest.v2+json")
			if path != "manifests/old" {
				w.Header().Set("Docker-Content-Digest", fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(imageManifest))))
			}
			fmt.Fprint(w, imageManifest)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return strings.TrimPrefix(server.URL, "http://"), requests
}

// dockerLogin gives the test a Docker configuration of its own.
func dockerLogin(t *testing.T, host, password string) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("DOCKER_CONFIG", dir)
	config := fmt.Sprintf(`{"auths":{%q:{"username":"me","password":%q}}}`, host, password)
	if err := os.WriteFile(filepath.Join(dir, "config.json"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestRegistryAnswers(t *testing.T) {
	host, requests := serveRegistry(t)
	dockerLogin(t, host, "s3cret")
	r := newRegistry(t, repo.Sources{})
	for _, tag := range []string{"v3.10", "old"} {
		got, err := r.Digest(t.Context(), host+"/ose/pod:"+tag)
		if got != fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(imageManifest))) {
			t.Errorf("%s: got %s, %v", tag, got, err)
		}
	}
	before := requests.Load()
	if _, err := r.Digest(t.Context(), host+"/ose/pod:v3.10"); err != nil || requests.Load() != before {
		t.Errorf("the same question was asked again (%v)", err)
	}
	if tags, err := r.Tags(t.Context(), host+"/ose/pod"); !slices.Equal(tags, []string{"old", "v3.10"}) {
		t.Errorf("got %v, %v", tags, err)
	}
	if _, err := r.Digest(t.Context(), host+"/ose/pod:v9"); !errors.Is(err, repo.ErrNoImage) {
		t.Errorf("missing tag: %v", err)
	}
	if _, err := r.Tags(t.Context(), host+"/ose/other"); !errors.Is(err, repo.ErrNoImage) {
		t.Errorf("missing repository: %v", err)
	}
	if _, err := r.Digest(t.Context(), host+"/ose/${component}:v1"); err == nil || !strings.Contains(err.Error(), "not an image name") {
		t.Errorf("malformed name: %v", err)
	}
}

func TestRegistryRefusalIsNotAMissingImage(t *testing.T) {
	host, _ := serveRegistry(t)
	dockerLogin(t, host, "s3cret-but-wrong")
	_, err := newRegistry(t, repo.Sources{}).Digest(t.Context(), host+"/ose/pod:v3.10")
	if err == nil || errors.Is(err, repo.ErrNoImage) || !strings.Contains(err.Error(), "docker login "+host) || strings.Contains(err.Error(), "s3cret") {
		t.Error(err)
	}
}

func newRegistry(t *testing.T, s repo.Sources) *repo.Registry {
	r, err := repo.NewRegistry(s)
	check(t, err)
	return r
}

func everyImage(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/vnd.docker.distribution.manifest.v2+json")
	fmt.Fprint(w, imageManifest)
}

func TestRegistryUnderAPrivateAuthority(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(everyImage))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	host := strings.TrimPrefix(server.URL, "https://")
	dockerLogin(t, host, "s3cret")
	ask := func(s repo.Sources) error {
		_, err := newRegistry(t, s).Digest(t.Context(), host+"/ose/pod:v1")
		return err
	}
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	wantError(t, ask(repo.Sources{}), "--ca-cert", "certs.d/"+host)
	check(t, ask(repo.Sources{CACert: textFile(t, string(authority))}))
	check(t, ask(repo.Sources{InsecureRegistries: []string{host}}))
	writeTo(t, filepath.Join(os.Getenv("HOME"), ".docker/certs.d", host, "ca.crt"), authority)
	check(t, ask(repo.Sources{}))
}

// plainRegistry stands in memory for a registry that speaks only http. It opens no connection.
type plainRegistry struct{ asked atomic.Int32 }

func (p *plainRegistry) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Scheme == "https" {
		return nil, http.ErrSchemeMismatch
	}
	p.asked.Add(1)
	reply := httptest.NewRecorder()
	everyImage(reply, r)
	response := reply.Result()
	response.Request = r
	return response, nil
}

func TestPlainHTTPOnlyWhereDeclared(t *testing.T) {
	for _, host := range []string{"10.1.2.3:5000", "192.168.0.9", "registry.test:5000"} {
		dockerLogin(t, host, "s3cret")
		mock := new(plainRegistry)
		_, err := repo.RegistryThrough(mock).Digest(t.Context(), host+"/ose/pod:v1")
		if wantError(t, err, "--insecure-registry "+host); mock.asked.Load() > 0 {
			t.Errorf("%s was asked in the clear", host)
		}
		_, err = repo.RegistryThrough(mock, host).Digest(t.Context(), host+"/ose/pod:v1")
		check(t, err)
	}
}
