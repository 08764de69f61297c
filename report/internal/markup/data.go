package markup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// Nulls says what a null in a document stands for.
type Nulls bool

// A document that omits its absent values can have a null only for an empty list.
const (
	KeepNulls     Nulls = false
	NullsAreLists Nulls = true
)

// JSON writes a document, indented, with its invisible characters escaped.
func JSON(w io.Writer, document any, nulls Nulls) error {
	e := json.NewEncoder(indenter{w, nulls})
	e.SetEscapeHTML(false)
	return e.Encode(document)
}

// appendEscaped escapes the invisible characters that the encoders let through in quoted strings.
// It escapes U+FFFD too, which encoding/json does only where it stands for a bad byte.
func appendEscaped(out, line []byte) []byte {
	plain := 0
	for plain < len(line) && line[plain] < unicode.MaxASCII {
		plain++
	}
	out = append(out, line[:plain]...)
	for _, r := range string(line[plain:]) {
		if r < unicode.MaxASCII || unicode.IsGraphic(r) && r != utf8.RuneError {
			out = utf8.AppendRune(out, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}

// YAML writes the same data as JSON, with the same names in the same order.
func YAML(w io.Writer, document any, nulls Nulls) error {
	var encoded bytes.Buffer
	if err := JSON(&encoded, document, nulls); err != nil {
		return err
	}
	d := json.NewDecoder(&encoded)
	d.UseNumber()
	root, err := yamlNode(d)
	if err != nil {
		return err
	}
	encoded.Reset()
	e := yaml.NewEncoder(&encoded)
	e.SetIndent(2)
	if err := errors.Join(e.Encode(root), e.Close()); err != nil {
		return err
	}
	_, err = w.Write(appendEscaped(nil, encoded.Bytes()))
	return err
}

var (
	yamlBare = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)
	// Ansible reads YAML 1.1, in which these words are not strings.
	yamlReserved = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
)

func yamlNode(d *json.Decoder) (*yaml.Node, error) {
	token, err := d.Token()
	if err != nil {
		return nil, err
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(token)}
	switch token := token.(type) {
	case nil:
		n.Value = "null"
	case string:
		if n.Tag = "!!str"; !yamlBare.MatchString(token) || yamlReserved.MatchString(token) {
			n.Style = yaml.DoubleQuotedStyle
		}
	case json.Delim:
		if n = (&yaml.Node{Kind: yaml.SequenceNode}); token == '{' {
			n.Kind = yaml.MappingNode
		}
		for d.More() {
			child, err := yamlNode(d)
			if err != nil {
				return nil, err
			}
			n.Content = append(n.Content, child)
		}
		_, err = d.Token()
	}
	return n, err
}
