package repo

import (
	"crypto/tls"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/updrift/updrift/repo/internal/fetch"
)

var errPlainHTTP = errors.New("plain http is not allowed")

// registryTransport reaches each registry as Docker would.
type registryTransport struct {
	insecure []string
	reach    func(host string, insecure bool) (http.RoundTripper, error)
	byHost   memo[http.RoundTripper]
	// untrusted has the error of each host whose certificate was refused. It speaks https, so http is no way out.
	untrusted sync.Map
}

// RoundTrip keeps the library from falling back to http, and sending the password
// in the clear, as it would for any private address.
func (t *registryTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	insecure := t.isInsecure(r.URL.Host)
	if r.URL.Scheme != "https" && !insecure && !isLoopback(r.URL.Hostname()) {
		return nil, errPlainHTTP
	}
	transport, err := t.byHost.get(r.URL.Host, func() (http.RoundTripper, error) { return t.reach(r.URL.Host, insecure) })
	if err != nil {
		return nil, err
	}
	if refusal, ok := t.untrusted.Load(r.URL.Host); ok {
		return nil, refusal.(error)
	}
	response, err := transport.RoundTrip(r)
	if errors.As(err, new(*tls.CertificateVerificationError)) {
		t.untrusted.Store(r.URL.Host, err)
	}
	return response, err
}

func (t *registryTransport) isInsecure(host string) bool {
	return slices.Contains(t.insecure, host) || slices.Contains(t.insecure, (&url.URL{Host: host}).Hostname())
}

func isLoopback(name string) bool {
	address, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && address.IsLoopback()
}

// reachRegistry trusts, beside the user's authorities, those that Docker and Podman keep for the host.
func (s *loader) reachRegistry(host string, insecure bool) (http.RoundTripper, error) {
	home, _ := os.UserHomeDir()
	var own []byte
	for _, dir := range []string{"/etc/docker", "/etc/containers", filepath.Join(home, ".docker"), filepath.Join(home, ".config/containers")} {
		files, _ := filepath.Glob(filepath.Join(dir, "certs.d", filepath.Base(host), "*.crt"))
		for _, file := range files {
			certificates, _ := readKeyFile(os.Open, file) // without it the server is refused, with advice
			own = append(append(own, certificates...), '\n')
		}
	}
	o := fetch.Options{NoVerify: insecure, Logins: s.logins, Authorities: s.trusting(own)}
	err := s.setProxy(&o, Access{})
	return fetch.NewClient(o).Anonymous(), err
}
