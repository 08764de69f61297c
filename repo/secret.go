package repo

import (
	"maps"
	"regexp"
	"slices"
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
type URL struct {
	text    Secret
	secrets Secret // names and values of variables, a line each
	// asker is set in the address of a mirror list, whose lines may hold $basearch and
	// $releasever: to hosts that differ in those, it is not the same address.
	asker Secret
}

// NewURL wraps an address as the user typed it. It is checked when it is used.
func NewURL(text string) URL { return URL{text: NewSecret(strings.TrimSpace(text))} }

// IsZero reports whether there is no address.
func (u URL) IsZero() bool { return u.text.IsZero() }

// String returns the address without user and password, and with its tokens, its
// secret variables and its query masked, but for what selects a mirror list's repository.
func (u URL) String() string { return fetch.Redact(fetch.Hide(u.text.reveal(), u.secrets.lines())) }

// MarshalText encodes what String returns.
func (u URL) MarshalText() ([]byte, error) { return []byte(u.String()), nil }

func (s Secret) lines() []string { return strings.Split(s.reveal(), "\n") }

// MaskSecrets returns a message with its addresses as URL.String gives them.
func MaskSecrets(message string) string { return fetch.RedactText(message) }

// secretName matches the variables that the collector withholds.
var secretName = regexp.MustCompile(`(?i)pass|pwd|token|secret|key|auth|cred|user`)

// shortestSecret keeps a value such as "1" from being hidden wherever it happens to occur.
const shortestSecret = 4

// SetVariables gives d, whose addresses are set, the host's variables. Wherever the value
// of one with a name such as "token" is in an address, that prints as "$token".
func (d *Definition) SetVariables(variables map[string]string) {
	d.Access.Variables = map[string]Secret{}
	var secrets []string
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		value := variables[name]
		if d.Access.Variables[name] = NewSecret(value); secretName.MatchString(name) && len(value) >= shortestSecret {
			secrets = append(secrets, name, value)
		}
	}
	d.Access.secrets = NewSecret(strings.Join(secrets, "\n"))
	for _, u := range []*URL{&d.MirrorList, &d.Metalink, &d.Access.Proxy} {
		u.hide(secrets)
	}
	for _, list := range []*URL{&d.MirrorList, &d.Metalink} {
		if !list.IsZero() {
			list.asker = NewSecret(variables["basearch"] + " " + variables["releasever"])
		}
	}
	for _, list := range [][]URL{d.BaseURLs, d.Access.GPGKeys} {
		for i := range list {
			list[i].hide(secrets)
		}
	}
}

// hide leaves an address without secrets as it is, so that hosts with other variables share it.
func (u *URL) hide(secrets []string) {
	if text := u.text.reveal(); fetch.Hide(text, secrets) != text {
		u.secrets = NewSecret(strings.Join(secrets, "\n"))
	}
}
