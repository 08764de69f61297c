package fetch

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

// transport speaks TLS as curl does for yum and dnf, where Go is stricter by default.
type transport struct {
	usual *http.Transport
	// byCommonName holds an *http.Transport for each host whose certificate names it only so.
	byCommonName sync.Map
}

func newTransport(proxy func(*http.Request) (*url.URL, error), o Options, certificate *tls.Certificate) *transport {
	config := &tls.Config{RootCAs: o.Authorities, InsecureSkipVerify: o.NoVerify}
	for _, suite := range tls.CipherSuites() {
		config.CipherSuites = append(config.CipherSuites, suite.ID)
	}
	// Go ranks these last. A server of the RHEL 6 years may have no other in common with it.
	config.CipherSuites = append(config.CipherSuites, tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384,
		tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA)
	if certificate != nil {
		// Offer the certificate whichever authorities the server names, and let a
		// server ask for it only once it has seen the path, as Satellite does.
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return certificate, nil }
		config.Renegotiation = tls.RenegotiateFreelyAsClient
	}
	return &transport{usual: &http.Transport{
		Proxy: proxy, TLSClientConfig: config, IdleConnTimeout: 10 * time.Second,
		// Checksums are of the bytes as stored, and some servers label a .gz as encoded.
		DisableCompression: true,
	}}
}

// RoundTrip matches the host against the Common Name of a certificate that has no other name.
func (t *transport) RoundTrip(r *http.Request) (*http.Response, error) {
	host := r.URL.Hostname()
	legacy, known := t.byCommonName.Load(host)
	if !known {
		response, err := t.usual.RoundTrip(r)
		if wrong, ok := errors.AsType[x509.HostnameError](err); !ok || !hasCommonName(wrong.Certificate, host) || r.Body != nil && r.Body != http.NoBody {
			return response, err
		}
		legacy, _ = t.byCommonName.LoadOrStore(host, t.trustingCommonName(host))
	}
	return legacy.(*http.Transport).RoundTrip(r)
}

// trustingCommonName replaces Go's check of the name, and keeps that of the chain.
func (t *transport) trustingCommonName(host string) *http.Transport {
	legacy := t.usual.Clone()
	config := legacy.TLSClientConfig
	config.InsecureSkipVerify = true
	config.VerifyConnection = func(state tls.ConnectionState) error {
		leaf := state.PeerCertificates[0]
		options := x509.VerifyOptions{Roots: config.RootCAs, Intermediates: x509.NewCertPool()}
		for _, c := range state.PeerCertificates[1:] {
			options.Intermediates.AddCert(c)
		}
		// The peer may be an https proxy. An IP address is not sent as a name.
		if name := cmp.Or(state.ServerName, host); !hasCommonName(leaf, name) {
			options.DNSName = name
		}
		if _, err := leaf.Verify(options); err != nil {
			return &tls.CertificateVerificationError{UnverifiedCertificates: state.PeerCertificates, Err: err}
		}
		return nil
	}
	return legacy
}

func hasCommonName(c *x509.Certificate, host string) bool {
	if len(c.DNSNames)+len(c.IPAddresses) > 0 {
		return false
	}
	named := x509.Certificate{DNSNames: []string{c.Subject.CommonName}}
	return strings.EqualFold(c.Subject.CommonName, host) || named.VerifyHostname(host) == nil
}

// The alerts of a server that finds no way to talk (RFC 5246, section 7.2).
const (
	alertHandshakeFailure tls.AlertError = 40
	alertProtocolVersion  tls.AlertError = 70
)

// isAlert compares by text, since crypto/tls does not export the type of an alert that it receives.
func isAlert(err error, alert tls.AlertError) bool {
	network, ok := errors.AsType[*net.OpError](err)
	return ok && network.Op == "remote error" && network.Err.Error() == alert.Error()
}
