package fetch

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// Masked stands where a credential was.
const Masked = "***"

// Redact returns an address without its user and password, with the tokens in its path
// masked, and likewise its query but for what selects a mirror list's repository.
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
	if server, path, hasPath := strings.Cut(rest, "/"); scheme != "" && server != "" {
		if rest = maskPort(server); hasPath {
			rest += "/" + maskPath(path)
		}
	}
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

// maskPort hides what is left of "user:pass word@host" once it is split at the blank.
func maskPort(server string) string {
	host, port, _ := strings.Cut(server, ":")
	if strings.HasPrefix(server, "[") || strings.HasPrefix(port, "$") || strings.Trim(port, "0123456789") == "" {
		return server
	}
	return host + ":" + Masked
}

var (
	announcesToken = regexp.MustCompile(`(?i)^(priv|(access|auth|api)?[-_]?(token|key)|auth|secret)$`)
	namedToken     = regexp.MustCompile(`(?i)^[\w-]*(token|key|secret|password|sig)=|^(gh[pousr]_|glpat-|gldt-)|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	longWord       = regexp.MustCompile(`[A-Za-z0-9_-]{16,}`)
)

// maskPath hides the segments that look like tokens. Such a segment may as well
// choose the content, so its mask ends in 16 bits of its hash, which tell two apart.
func maskPath(path string) string {
	segments, announced := strings.Split(path, "/"), false
	for i, s := range segments {
		if announced && len(s) >= 8 && !strings.ContainsAny(s[:1], "*$") || isToken(s) {
			segments[i] = fmt.Sprintf("%s%.2x", Masked, sha256.Sum256([]byte(s)))
		}
		announced = announcesToken.MatchString(s)
	}
	return strings.Join(segments, "/")
}

// isToken looks for a long word that switches between digits, capitals and small
// letters more often than a name does.
func isToken(segment string) bool {
	if len(segment) < 12 {
		return false
	}
	for _, word := range longWord.FindAllString(segment, -1) {
		switches := 0
		for i := 1; i < len(word); i++ {
			// A capital followed by small letters is one word of a name.
			if a, b := classOf(word[i-1]), classOf(word[i]); a != b && a != 0 && b != 0 && (a != 'A' || b != 'a') {
				switches++
			}
		}
		if parts := 1 + strings.Count(word, "-") + strings.Count(word, "_"); switches >= 2+2*parts || parts == 1 && len(word) >= 32 {
			return true
		}
	}
	return namedToken.MatchString(segment)
}

func classOf(c byte) byte {
	switch {
	case c == '-' || c == '_':
		return 0
	case c <= '9':
		return '0'
	case c <= 'Z':
		return 'A'
	}
	return 'a'
}

var (
	// A path that was cleaned has one slash left after the scheme.
	login   = regexp.MustCompile(`(?i)\b((?:https?|ftp|socks\w*)://?)[^\s/:@]*:(?:\d*[^\d\s/][^\n]*?|\d*|(?:\d* +[^\s/]+){1,3}?)@(?:[^\s/]*@)?`)
	address = regexp.MustCompile(`(?i)\b(?:https?|ftp|socks\w*)://[^\s"'<>]*[^\s"'<>:;,.)]`)
)

// RedactText applies Redact to the addresses in a message, whose passwords may hold blanks.
func RedactText(text string) string {
	return address.ReplaceAllStringFunc(login.ReplaceAllString(text, "$1"), func(u string) string {
		// The name of a metadata file holds its checksum.
		base, file, ok := strings.Cut(u, "/repodata/")
		if !ok {
			return Redact(u)
		}
		if name, query, ok := strings.Cut(file, "?"); ok {
			file = name + "?" + maskQuery(query)
		}
		return Redact(base) + "/repodata/" + file
	})
}

// Hide puts its variable's name in the place of each secret value. The pairs are of
// a name and a value.
func Hide(text string, secrets []string) string {
	for i := 0; i+1 < len(secrets); i += 2 {
		text = strings.ReplaceAll(text, secrets[i+1], "$"+secrets[i])
	}
	return text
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
