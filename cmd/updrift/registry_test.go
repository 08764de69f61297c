package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestRegistryScripts runs the scripts that need $REGISTRY, a container registry on loopback.
func TestRegistryScripts(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(serveImageTags))
	t.Cleanup(server.Close)
	params := scriptParams(t, "testdata/registry")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("REGISTRY", server.Listener.Addr().String())
		return setup(env)
	}
	testscript.Run(t, params)
}

func serveImageTags(w http.ResponseWriter, r *http.Request) {
	builds := map[string]string{"v3.10": "149", "v3.10.148": "148", "v3.10.149": "149", "3.2.22": "etcd"}
	build, known := builds[path.Base(r.URL.Path)]
	switch {
	case r.URL.Path == "/v2/":
	case strings.HasPrefix(r.URL.Path, "/v2/private/"):
		w.WriteHeader(http.StatusForbidden)
	case strings.HasSuffix(r.URL.Path, "/tags/list"):
		fmt.Fprint(w, `{"tags": ["v3.10", "v3.10.148", "v3.10.149"]}`)
	case !known || strings.HasPrefix(r.URL.Path, "/v2/partial/ose-pod/"):
		w.WriteHeader(http.StatusNotFound)
	default:
		w.Header().Set("Content-Type", "application/vnd.docker.distribution.manifest.v2+json")
		w.Header().Set("Docker-Content-Digest", fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(build))))
		fmt.Fprint(w, build)
	}
}
