package markup

import (
	"bytes"
	"errors"
	"io"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"
	"gopkg.in/yaml.v3"
)

// YAMLHead tells updrift's YAML from a file of variables.
const YAMLHead = "# Written by updrift.\n"

// YAML writes the same data as JSON, with the same names in the same order. The document is an object.
func YAML(w io.Writer, document any) error {
	encoded, encoder := io.Pipe()
	defer func() { _ = encoded.Close() }()
	go func() { encoder.CloseWithError(encode(encoder, document)) }()

	d, out := jsontext.NewDecoder(encoded), &escaper{w: w}
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	_, err := io.WriteString(w, YAMLHead)
	for err == nil && d.PeekKind() != '}' {
		err = yamlField(out, d)
	}
	return err
}

// yamlField writes a field of the document one member at a time, since the library
// holds all that it is given at many times its size.
func yamlField(w io.Writer, d *jsontext.Decoder) error {
	name, err := yamlNode(d)
	if err != nil {
		return err
	}
	value, err := yamlStart(d)
	if err != nil {
		return err
	}
	nodesOfMember := 1
	if value.Kind == yaml.MappingNode {
		nodesOfMember = 2
	}
	more := func() bool { return value.Kind != yaml.ScalarNode && !atEnd(d) }
	for first := true; first || more(); first = false {
		for value.Content = nil; len(value.Content) < nodesOfMember && more(); {
			child, err := yamlNode(d)
			if err != nil {
				return err
			}
			value.Content = append(value.Content, child)
		}
		text, err := yamlText(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{name, value}})
		if err != nil {
			return err
		}
		if !first { // the field's name is written already
			_, text, _ = bytes.Cut(text, []byte("\n"))
		}
		if _, err := w.Write(text); err != nil {
			return err
		}
	}
	if value.Kind != yaml.ScalarNode {
		_, err = d.ReadToken()
	}
	return err
}

func yamlText(n *yaml.Node) ([]byte, error) {
	var text bytes.Buffer
	e := yaml.NewEncoder(&text)
	e.SetIndent(2)
	err := errors.Join(e.Encode(n), e.Close())
	return text.Bytes(), err
}

var (
	yamlBare = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)
	// Ansible reads YAML 1.1, in which these words are not strings.
	yamlReserved = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
)

// yamlStart reads a scalar, or the opening of a collection.
func yamlStart(d *jsontext.Decoder) (*yaml.Node, error) {
	token, err := d.ReadToken()
	switch {
	case err != nil:
		return nil, err
	case token.Kind() == '{':
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	case token.Kind() == '[':
		return &yaml.Node{Kind: yaml.SequenceNode}, nil
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: token.String()}
	if token.Kind() == '"' {
		if n.Tag = "!!str"; !yamlBare.MatchString(n.Value) || yamlReserved.MatchString(n.Value) {
			n.Style = yaml.DoubleQuotedStyle
		}
	}
	return n, nil
}

func yamlNode(d *jsontext.Decoder) (*yaml.Node, error) {
	n, err := yamlStart(d)
	if err != nil || n.Kind == yaml.ScalarNode {
		return n, err
	}
	for !atEnd(d) {
		child, err := yamlNode(d)
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, child)
	}
	_, err = d.ReadToken()
	return n, err
}

func atEnd(d *jsontext.Decoder) bool { return d.PeekKind() == '}' || d.PeekKind() == ']' }
