package literal

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/updrift/updrift/inventory/internal/value"
)

const digits = `[0-9](_?[0-9])*`

var (
	integer = regexp.MustCompile(`^(?i:0x(_?[0-9a-f])+|0o(_?[0-7])+|0b(_?[01])+|0(_?0)*|[1-9](_?[0-9])*)$`)
	decimal = regexp.MustCompile(`^(` + digits + `\.?|(` + digits + `)?\.` + digits + `)([eE][-+]?` + digits + `)?$`)
)

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (p *parser) number(sign string) (value.Value, bool) {
	p.skipBlanks()
	end := strings.IndexAny(p.rest, " \t\f\r\n#,:)]}")
	if end < 0 {
		end = len(p.rest)
	}
	word := p.rest[:end]
	p.rest = p.rest[end:]
	// Addresses and versions are the commonest values, and need no regexp.
	if len(word) > value.MaxDigits || strings.Count(word, ".") > 1 {
		return value.Value{}, false
	}
	plain := sign + strings.ReplaceAll(word, "_", "")
	if integer.MatchString(word) {
		n, _ := new(big.Int).SetString(plain, 0)
		return value.OfBig(n), true
	}
	if strings.ContainsAny(word, ".eE") && decimal.MatchString(word) {
		f, _ := strconv.ParseFloat(plain, 64) // out of range is infinite, as in Python
		return value.OfFloat(f), true
	}
	return value.Value{}, false
}

// stringPrefix returns the letters before the quote, if a string comes next.
func (p *parser) stringPrefix() (string, bool) {
	quote := strings.IndexAny(p.rest[:min(3, len(p.rest))], `'"`)
	if quote < 0 {
		return "", false
	}
	switch prefix := strings.ToLower(p.rest[:quote]); prefix {
	case "", "u", "r", "b", "br", "rb":
		return prefix, true
	}
	return "", false
}

func (p *parser) adjacentStrings() (value.Value, bool) {
	var joined strings.Builder
	for {
		prefix, ok := p.stringPrefix()
		if !ok {
			return value.OfString(joined.String()), true
		}
		p.rest = p.rest[len(prefix):]
		body, ok := p.quoted()
		if ok && !strings.Contains(prefix, "r") {
			body, ok = Unescape(body)
		}
		if !ok {
			return value.Value{}, false
		}
		joined.WriteString(body)
		p.skipBlanks()
	}
}

func (p *parser) quoted() (string, bool) {
	quote := p.rest[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(p.rest, triple) {
		quote = triple
	}
	s := p.rest[len(quote):]
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '\\':
			i++
		case s[i] == '\n' && len(quote) == 1:
			return "", false
		case strings.HasPrefix(s[i:], quote):
			p.rest = s[i+len(quote):]
			return s[:i], true
		}
	}
	return "", false
}

// Unescape resolves Python's backslash escapes. An unknown one keeps its backslash, and a malformed one fails.
func Unescape(s string) (string, bool) {
	var out strings.Builder
	for {
		before, after, _ := strings.Cut(s, `\`)
		if after == "" {
			return out.String() + s, true
		}
		text, length := escape(after)
		if length == 0 {
			return "", false
		}
		out.WriteString(before)
		out.WriteString(text)
		s = after[length:]
	}
}

// escape returns what the start of s means after a backslash, and how long that start is.
func escape(s string) (string, int) {
	if i := strings.IndexByte(`\'"abfnrtv`, s[0]); i >= 0 {
		return "\\'\"\a\b\f\n\r\t\v"[i : i+1], 1
	}
	if i := strings.IndexByte("xuU", s[0]); i >= 0 {
		end := 1 + 2<<i
		n, err := strconv.ParseUint(s[1:min(end, len(s))], 16, 32)
		if err != nil || end > len(s) || n > unicode.MaxRune {
			return "", 0
		}
		return string(rune(n)), end
	}
	head := s[:min(3, len(s))]
	if end := len(head) - len(strings.TrimLeft(head, "01234567")); end > 0 {
		n, _ := strconv.ParseUint(s[:end], 8, 32)
		return string(rune(n)), end
	}
	switch s[0] {
	case '\n':
		return "", 1
	case 'N':
		return "", 0
	}
	return `\` + s[:1], 1
}
