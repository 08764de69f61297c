package repo

import (
	"strings"
	"unique"
)

// masked stands where a credential was.
const masked = "***"

// Secret is a password. It is comparable, and its zero value is no password.
// It holds only a pointer, so even reflection in fmt cannot print it.
type Secret struct{ handle unique.Handle[string] }

// NewSecret wraps a password.
func NewSecret(text string) Secret {
	if text == "" {
		return Secret{}
	}
	return Secret{unique.Make(text)}
}

// IsZero reports whether there is no password.
func (s Secret) IsZero() bool { return s == Secret{} }

// Equal reports whether both hold the same password.
func (s Secret) Equal(other Secret) bool { return s == other }

// String returns a mask, or nothing if there is no password.
func (s Secret) String() string {
	if s.IsZero() {
		return ""
	}
	return masked
}

// MarshalText encodes the mask.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

func (s Secret) reveal() string {
	if s.IsZero() {
		return ""
	}
	return s.handle.Value()
}

// URL is an address that may hold credentials, and prints without them.
// It is comparable, and its zero value is no address.
type URL struct{ text Secret }

// NewURL wraps an address as the user typed it. It is checked when it is used.
func NewURL(text string) URL { return URL{NewSecret(strings.TrimSpace(text))} }

// IsZero reports whether there is no address.
func (u URL) IsZero() bool { return u.text.IsZero() }

// Equal reports whether both are the same address, credentials included.
func (u URL) Equal(other URL) bool { return u == other }

// String returns the address without user and password, and with the values
// of its query masked, but for those that select a mirror list's repository.
// It works on text, since a malformed address holds passwords too.
func (u URL) String() string {
	scheme, rest, ok := strings.Cut(u.text.reveal(), "://")
	if ok {
		scheme += "://"
	} else {
		scheme, rest = "", scheme
	}
	// A password typed without escapes may hold any character, so all up to
	// the last @ goes, unless what precedes the path is plainly a host.
	if at := strings.LastIndexByte(rest, '@'); at >= 0 && !startsWithHost(rest) {
		rest = rest[at+1:]
	}
	rest, _, _ = strings.Cut(rest, "#")
	rest, query, ok := strings.Cut(rest, "?")
	if !ok {
		return scheme + rest
	}
	return scheme + rest + "?" + maskQuery(query)
}

// MarshalText encodes what String returns.
func (u URL) MarshalText() ([]byte, error) { return []byte(u.String()), nil }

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
		switch name, _, named := strings.Cut(field, "="); {
		case !named:
			fields[i] = masked
		case !selectsRepository(name):
			fields[i] = name + "=" + masked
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
