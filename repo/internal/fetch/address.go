package fetch

import (
	"fmt"
	"net/url"
	"strings"
)

// Parse reads an http, https or file address. Its errors hold no credential.
func Parse(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s is not a valid URL (in a password, write special characters as %%XX)", Redact(address))
	case u.Scheme == "file":
		return u, nil
	case u.Scheme != "http" && u.Scheme != "https":
		return nil, fmt.Errorf("%s is not an http, https or file URL", Redact(address))
	case u.Hostname() == "":
		return nil, fmt.Errorf("%s names no server", Redact(address))
	}
	return u, nil
}

// Below returns the address of a file under base. It keeps base's query,
// which is how some services carry a token.
func Below(base *url.URL, file string) *url.URL {
	if file == "" {
		return base
	}
	return base.JoinPath((&url.URL{Path: file}).EscapedPath())
}

// Server is the scope of a credential: a scheme, a host and a port.
type Server struct{ scheme, host, port string }

// ServerOf returns the server that an address names.
func ServerOf(u *url.URL) Server {
	s := Server{u.Scheme, strings.ToLower(u.Hostname()), u.Port()}
	if s.scheme == "http" && s.port == "80" || s.scheme == "https" && s.port == "443" {
		s.port = ""
	}
	return s
}

// covers reports whether a credential given for s may go to other: the same
// server, or the same host and port once it has redirected from http to https.
func (s Server) covers(other Server) bool {
	return s == other || s.scheme == "http" && other == Server{"https", s.host, s.port}
}
