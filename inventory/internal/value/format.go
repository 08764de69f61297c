package value

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// String returns the value as Jinja prints it: 3.10 unquoted is "3.1", true is "True", null is "None".
func (v Value) String() string {
	switch v.kind {
	case Null:
		return "None"
	case List, Map:
		var b strings.Builder
		writeRepr(&b, v)
		return b.String()
	default:
	}
	return v.text
}

func writeRepr(b *strings.Builder, v Value) {
	switch v.kind {
	case String:
		writeQuoted(b, v.text)
	case List:
		open, end := "[", "]"
		if Is(v, Tuple) {
			if open, end = "(", ")"; len(v.List()) == 1 {
				end = ",)"
			}
		}
		b.WriteString(open)
		for i, item := range v.List() {
			if i > 0 {
				b.WriteString(", ")
			}
			writeRepr(b, item)
		}
		b.WriteString(end)
	case Map:
		b.WriteByte('{')
		for i, e := range Entries(v) {
			if i > 0 {
				b.WriteString(", ")
			}
			writeRepr(b, e.Key)
			b.WriteString(": ")
			writeRepr(b, e.Value)
		}
		b.WriteByte('}')
	default:
		b.WriteString(v.String())
	}
}

func writeQuoted(b *strings.Builder, s string) {
	quote := '\''
	if strings.Contains(s, "'") && !strings.Contains(s, `"`) {
		quote = '"'
	}
	b.WriteRune(quote)
	for _, r := range s {
		switch {
		case r == quote || r == '\\':
			b.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			b.WriteRune(r)
		case r < 0x100 && r != '\n' && r != '\r' && r != '\t':
			fmt.Fprintf(b, `\x%02x`, r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	b.WriteRune(quote)
}

// formatFloat is Python's repr: the shortest digits, with an exponent outside 1e-4 to 1e16.
func formatFloat(f float64) string {
	if size := math.Abs(f); size != 0 && (size < 1e-4 || size >= 1e16) || math.IsNaN(f) {
		return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(f, 'e', -1, 64), "+"))
	}
	s := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(s, ".") {
		s += ".0"
	}
	return s
}

// MarshalJSON encodes the value as ansible-inventory does, with keys in the order written.
// Infinity and NaN, which JSON lacks, become strings.
func (v Value) MarshalJSON() ([]byte, error) { return appendJSON(nil, v), nil }

func appendJSON(out []byte, v Value) []byte {
	switch {
	case v.kind == List:
		out = append(out, '[')
		for i, item := range v.List() {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendJSON(out, item)
		}
		return append(out, ']')
	case v.kind == Map:
		out = append(out, '{')
		for i, e := range Entries(v) {
			if i > 0 {
				out = append(out, ',')
			}
			key := e.Key.text
			if e.Key.kind <= Bool {
				key = string(appendJSON(nil, e.Key))
			}
			out = appendJSON(append(appendString(out, key), ':'), e.Value)
		}
		return append(out, '}')
	case v.kind == Null:
		return append(out, "null"...)
	case Is(v, Vaulted):
		return append(appendString(append(out, `{"__ansible_vault":`...), v.text), '}')
	case Is(v, Unsafe):
		return append(appendString(append(out, `{"__ansible_unsafe":`...), v.text), '}')
	case Is(v, Date):
		return appendString(out, strings.Replace(v.text, " ", "T", 1))
	case v.kind == String, v.kind == Float && strings.Contains(v.text, "n"):
		return appendString(out, v.text)
	}
	return append(out, strings.ToLower(v.text)...)
}

func appendString(out []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // a string always encodes
	return append(out, quoted...)
}
