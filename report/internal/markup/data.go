package markup

import (
	"bytes"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// JSON writes a document as it is encoded, indented, with its invisible characters escaped.
func JSON(w io.Writer, document any) error {
	return encode(&escaper{w: w}, document, jsontext.WithIndent("  "))
}

// encode follows encoding/json, but it streams, and an empty list is never null.
func encode(w io.Writer, document any, more ...json.Options) error {
	options := json.JoinOptions(jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false),
		json.FormatNilSliceAsNull(false), json.FormatNilMapAsNull(false), json.JoinOptions(more...))
	return json.MarshalEncode(jsontext.NewEncoder(w, options), document)
}

// escaper escapes the invisible characters that the encoders let through in quoted strings.
// It escapes U+FFFD too, so that a bad byte reads the same once the plan has been saved.
type escaper struct {
	w io.Writer
	// rest is the start of a character that the last write cut.
	rest []byte
}

func (e *escaper) Write(p []byte) (int, error) {
	text := p
	if len(e.rest) > 0 {
		text = append(e.rest, p...)
	}
	var out []byte
	for {
		plain := 0
		for plain < len(text) && text[plain] < unicode.MaxASCII {
			plain++
		}
		if plain == len(text) && out == nil {
			out, text = text, nil
			break
		}
		if out, text = append(out, text[:plain]...), text[plain:]; !utf8.FullRune(text) {
			break
		}
		r, size := utf8.DecodeRune(text)
		out, text = appendRune(out, r), text[size:]
	}
	e.rest = bytes.Clone(text)
	_, err := e.w.Write(out)
	return len(p), err
}

func appendRune(out []byte, r rune) []byte {
	if unicode.IsGraphic(r) && r != utf8.RuneError {
		return utf8.AppendRune(out, r)
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		out = fmt.Appendf(out, `\u%04x`, unit)
	}
	return out
}
