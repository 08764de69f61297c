package fetch

import (
	"fmt"
	"net/url"
	"strings"
)

// Masked stands where a credential was.
const Masked = "***"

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

// Redact returns an address without its user and password, and with the values
// of its query masked, but for those that select a mirror list's repository.
// It works on text, since a malformed address holds passwords too.
func Redact(address string) string {
	scheme, rest, ok := strings.Cut(address, "://")
	if ok {
		scheme += "://"
	} else {
		scheme, rest = "", scheme
	}
	// A password typed without escapes may hold any character, so all up to
	// each @ goes, until what is left plainly starts with a host.
	for strings.Contains(rest, "@") && !startsWithHost(rest) {
		_, rest, _ = strings.Cut(rest, "@")
	}
	rest, _, _ = strings.Cut(rest, "#")
	rest, query, ok := strings.Cut(rest, "?")
	if !ok {
		return scheme + rest
	}
	return scheme + rest + "?" + maskQuery(query)
}

// startsWithHost reports whether s opens with a host, an optional port and
// then a path or query, as opposed to a user and password.
func startsWithHost(s string) bool {
	end := strings.IndexAny(s, "/?")
	if end < 0 || strings.Contains(s[:end], "@") {
		return false
	}
	_, port, hasPort := strings.Cut(s[:end], ":")
	return !hasPort || port != "" && strings.Trim(port, "0123456789") == ""
}

func maskQuery(query string) string {
	fields := strings.Split(query, "&")
	for i, field := range fields {
		switch name, value, _ := strings.Cut(field, "="); {
		case selectsRepository(name):
		case strings.Trim(value, "=") == "": // a bare token, perhaps with base64's padding
			fields[i] = Masked
		default:
			fields[i] = name + "=" + Masked
		}
	}
	return strings.Join(fields, "&")
}

// selectsRepository knows the parameters of CentOS's and Fedora's mirror services.
func selectsRepository(parameter string) bool {
	switch parameter {
	case "repo", "release", "arch", "infra", "content", "path", "country", "cc", "protocol":
		return true
	}
	return false
}
