package fetch

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Causes that callers tell apart, with errors.Is, to name the way out.
var (
	ErrOffline   = errors.New("no network request is allowed")
	ErrDenied    = errors.New("access is denied")
	ErrUntrusted = errors.New("the server's certificate is not trusted")
	// ErrBadCertificate is for a certificate that no further authority would cure.
	ErrBadCertificate = errors.New("the server's certificate is not valid")
	ErrHandshake      = errors.New("the server wants a client certificate, or offers only TLS before 1.2 or DHE ciphers")
)

var (
	errRedirected = errors.New("redirected")
	errStalled    = errors.New("the reply stalled")
)

// transient marks a failure that another try may cure.
type transient struct {
	error
	wait time.Duration // what the server asked for, if anything
}

func (t transient) Unwrap() error { return t.error }

// hidden keeps a secret out of an error that may quote the server's name.
type hidden struct {
	error
	secrets []string
}

func (h hidden) Error() string { return Hide(h.error.Error(), h.secrets) }
func (h hidden) Unwrap() error { return h.error }

func connectionError(err error) error {
	var request *url.Error
	if errors.As(err, &request) {
		err = request.Err // its own message spells out the address, tokens and all
	}
	var (
		untrusted *tls.CertificateVerificationError
		network   *net.OpError
		lookup    *net.DNSError
	)
	switch {
	case errors.As(err, new(x509.UnknownAuthorityError)):
		return fmt.Errorf("%w: %w", ErrUntrusted, err)
	case errors.As(err, &untrusted):
		return fmt.Errorf("%w: %w", ErrBadCertificate, untrusted.Err)
	case isAlert(err, alertHandshakeFailure), isAlert(err, alertProtocolVersion):
		return fmt.Errorf("%w (%w)", ErrHandshake, err)
	case errors.As(err, &network) && network.Op == "remote error" && strings.Contains(err.Error(), "certificate"),
		err.Error() == http.StatusText(http.StatusProxyAuthRequired): // all that net/http tells of a refused tunnel
		return fmt.Errorf("%w: %w", ErrDenied, err)
	case errors.As(err, &lookup) && lookup.IsNotFound, errors.Is(err, errRedirected):
		return err
	case strings.Contains(err.Error(), "Location header"): // quotes the address
		return fmt.Errorf("%w to an address that is not valid", errRedirected)
	}
	return transient{error: err}
}

// status is an HTTP reply other than 200. The server's own words are left out.
type status int

func (s status) Error() string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", int(s), http.StatusText(int(s))))
}

func (s status) Is(target error) bool {
	switch s {
	case http.StatusNotFound, http.StatusGone:
		return target == fs.ErrNotExist
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired:
		return target == ErrDenied
	}
	return false
}

func statusError(r *http.Response) error {
	code := r.StatusCode
	if code < http.StatusInternalServerError && code != http.StatusTooManyRequests && code != http.StatusRequestTimeout {
		return status(code)
	}
	seconds, _ := strconv.ParseUint(r.Header.Get("Retry-After"), 10, 16)
	return transient{status(code), time.Duration(seconds) * time.Second}
}

// Error says that no mirror gave a file, and how each one failed last.
type Error struct{ failures []error }

func (e *Error) Error() string {
	const shown = 3
	var parts []string
	for _, err := range e.failures[:min(shown, len(e.failures))] {
		parts = append(parts, err.Error())
	}
	if rest := len(e.failures) - shown; rest > 0 {
		parts = append(parts, fmt.Sprintf("and %d more failed", rest))
	}
	return strings.Join(parts, "; ")
}

// Is matches a cause that any mirror gave, except that a file counts as
// absent only if every mirror says so.
func (e *Error) Is(target error) bool {
	matches := 0
	for _, err := range e.failures {
		if errors.Is(err, target) {
			matches++
		}
	}
	if target == fs.ErrNotExist {
		return matches == len(e.failures)
	}
	return matches > 0
}
