// Package secret recognises passwords, keys and tokens among variables, by name and by look.
package secret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/internal/value"
)

// Hidden stands where a secret was.
const Hidden = "***"

var (
	hints      = []string{"pass", "pw", "secret", "token", "cred", "key", "auth", "vault", "salt", "rhsub_ak"}
	wordStart  = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	secretName = regexp.MustCompile(`passw|passphrase|secret|token|credential|^vault_|(pass|pw|pwd|_creds|_salt|rhsub_ak)(_|\d|$)|.keys?(_id|_data|_contents?)?$|(^|_)auths?$|authorization$`)
	// A name that is about a secret, and does not hold it.
	aboutSecret = regexp.MustCompile(`_(file|filename|path|dir|name|seconds|url|enabled?)$|bypass|(gpg|public|pub|topology|label)_?keys?$`)

	// NAME=x, "NAME": x, "NAME", "value": x and --NAME x.
	assignedName = regexp.MustCompile(`([\w.-]+)\\?["']?(?:\s*,\s*\\?["']value\\?["'])?\s*[:=]\s*[^\s,]|--([\w-]+)\s+[^\s-]`)
	secretText   = regexp.MustCompile(`PRIVATE KEY|\$ANSIBLE_VAULT|\$(apr1|1|2[abxy]|5|6|y)\$|\{S?SHA\}|(?i:\bbearer\s+\S|\bsshpass\s)`)
	// All up to the last @ goes, since a password typed without escapes may hold anything.
	urlUser = regexp.MustCompile(`(://)(?:\S+|[^\s:/@]+(?: [^\s:/@]+)?:[^\s/]*(?: +[^\s/]+){1,8})@`)
	// A signed URL's parameters have any name.
	urlQuery = regexp.MustCompile(`(?i)(https?://[^\s?]*\?)[^\s"'=]*=[^\s"']*`)
	bareUser = regexp.MustCompile(`(^|[\s="'])[^\s:/@="']+:[^\s/]\S*@`)
)

// Named reports whether a variable's or key's name says that it holds a secret.
func Named(name string) bool {
	if !hinted(name) {
		return false
	}
	name = strings.ToLower(wordStart.ReplaceAllString(name, "${1}_$2"))
	name = strings.NewReplacer("-", "_", ".", "_").Replace(name)
	return secretName.MatchString(name) && !aboutSecret.MatchString(name)
}

// hinted spares most names and values the regular expressions.
func hinted(s string) bool {
	s = strings.ToLower(s)
	return slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(s, hint) })
}

// Mask returns v with the secrets in it hidden, and whether there were any.
func Mask(name string, v value.Value) (value.Value, bool) {
	switch {
	case v.Kind() == value.Bool || !v.Truthy():
		return v, false
	case Named(name) || value.Is(v, value.Vaulted):
		return value.OfString(Hidden), true
	case v.Kind() == value.List:
		return maskList(v)
	case v.Kind() == value.Map:
		return maskMap(v)
	}
	if masked := maskText(v.String()); masked != v.String() {
		return value.OfString(masked), true
	}
	return v, false
}

func maskList(v value.Value) (value.Value, bool) {
	items, found := slices.Clone(v.List()), false
	for i := range items {
		var hit bool
		items[i], hit = Mask("", items[i])
		found = found || hit
	}
	if !found {
		return v, false
	}
	return value.OfList(items), true
}

func maskMap(v value.Value) (value.Value, bool) {
	entries, found := slices.Clone(value.Entries(v)), false
	for i, e := range entries {
		name := e.Key.String()
		// In {name: DB_PASSWORD, value: ...} the name is beside the value.
		for _, key := range []string{"name", "key"} {
			if label, _ := v.Get(key); name == "value" && label.Kind() == value.String && Named(label.String()) {
				name = label.String()
			}
		}
		key, inKey := Mask("", e.Key)
		masked, inValue := Mask(name, e.Value)
		entries[i], found = value.Entry{Key: key, Value: masked}, found || inKey || inValue
	}
	if !found {
		return v, false
	}
	return value.OfMap(entries), true
}

// maskText hides a URL's credentials. Text with any other secret in it goes whole,
// since where the secret ends cannot be told: it is often JSON that Ansible left a string.
func maskText(s string) string {
	if !strings.ContainsAny(s, ":=@${ ") {
		return s
	}
	if secretText.MatchString(s) {
		return Hidden
	}
	if strings.Contains(s, "@") && strings.Count(s, "@") > strings.Count(s, "@sha256:") {
		s = bareUser.ReplaceAllString(urlUser.ReplaceAllString(s, "${1}"+Hidden+"@"), "${1}"+Hidden+"@")
	}
	if strings.Contains(s, "?") {
		s = urlQuery.ReplaceAllString(s, "${1}"+Hidden)
	}
	if !hinted(s) {
		return s
	}
	for rest := s; ; {
		m := assignedName.FindStringSubmatchIndex(rest)
		if m == nil {
			return s
		}
		start, end := max(m[2], m[4]), max(m[3], m[5])
		if Named(rest[start:end]) {
			return Hidden
		}
		rest = rest[end:]
	}
}
