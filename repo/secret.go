package repo

import (
	"strings"
	"unique"

	"github.com/updrift/updrift/repo/internal/fetch"
)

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

// String returns a mask, or nothing if there is no password.
func (s Secret) String() string {
	if s.IsZero() {
		return ""
	}
	return fetch.Masked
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

// String returns the address without user and password, and with the values
// of its query masked, but for those that select a mirror list's repository.
func (u URL) String() string { return fetch.Redact(u.text.reveal()) }

// MarshalText encodes what String returns.
func (u URL) MarshalText() ([]byte, error) { return []byte(u.String()), nil }
