package plan

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"
)

const (
	maxWaiverBytes = 1 << 20
	// maxWaiverHosts bounds the host patterns of a file, which YAML's aliases can multiply.
	maxWaiverHosts = 100_000
)

// ReadWaivers reads a YAML list of waivers, bare or under the key "waivers".
// Errors call the file name, and plans by its last element, so that they hold no path of this machine.
func ReadWaivers(name string, r io.Reader) (*Waivers, error) {
	data, err := readText(r, maxWaiverBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	reader := waiverReader{file: name}
	entries, err := reader.entries(data)
	if err != nil {
		return nil, err
	}
	w := &Waivers{input: Input{Kind: InputWaivers, Name: filepath.Base(name), Checksum: fmt.Sprintf("sha256:%x", sha256.Sum256(data))}}
	for _, entry := range entries {
		waiver, err := reader.waiver(entry)
		if err != nil {
			return nil, err
		}
		if waiver.Actual != "" {
			w.order = append(w.order, len(w.waivers))
		}
		w.waivers = append(w.waivers, waiver)
	}
	for i, waiver := range w.waivers {
		if waiver.Actual == "" {
			w.order = append(w.order, i)
		}
	}
	return w, nil
}

// waiverReader is strict, because a field that is misspelt or left empty would widen a waiver.
type waiverReader struct {
	file  string
	hosts int
}

func (r *waiverReader) errorf(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", r.file, n.Line, fmt.Sprintf(format, args...))
}

// oddBlank matches a line with a blank that YAML does not take for one: a tab that indents, or a special space.
var oddBlank = regexp.MustCompile(`(?m)^[ -]*(\t)[ \t]*[^\s#]|^(?:[ -]*|[^#"'\n]*:)[\x{a0}\x{2000}-\x{200b}\x{202f}\x{3000}]`)

// syntaxError names what the eye cannot see, which the parser's message does not.
func (r *waiverReader) syntaxError(data []byte, err error) error {
	at := oddBlank.FindSubmatchIndex(data)
	if at == nil {
		return fmt.Errorf("%s: %w", r.file, err)
	}
	cause := "the line has a no-break or other special space; type a plain one"
	if at[2] >= 0 {
		cause = "the line is indented with a tab; use spaces"
	}
	return fmt.Errorf("%s:%d: not valid YAML: %s", r.file, 1+bytes.Count(data[:at[0]], []byte("\n")), cause)
}

func (r *waiverReader) entries(data []byte) ([]*yaml.Node, error) {
	var entries []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			return nil, r.syntaxError(data, err)
		}
		list := document.Content[0]
		if list.Kind == yaml.MappingNode && len(list.Content) == 2 && list.Content[0].Value == "waivers" {
			list = list.Content[1]
		}
		if list.Kind != yaml.SequenceNode && list.Tag != "!!null" {
			return nil, r.errorf(list, `expected "waivers:" and under it a list, each entry starting "- key:" or "- rule:"`)
		}
		entries = append(entries, list.Content...)
	}
}

func (r *waiverReader) waiver(n *yaml.Node) (waiver, error) {
	w := waiver{Waived: Waived{Source: Source{filepath.Base(r.file), n.Line}}}
	if n = unalias(n); n.Kind != yaml.MappingNode {
		return w, r.errorf(n, "a waiver needs a key or a rule, and a reason")
	}
	var seen []string
	for pair := range slices.Chunk(n.Content, 2) {
		field := pair[0].Value
		if slices.Contains(seen, field) {
			return w, r.errorf(pair[0], `%q is given twice; start each waiver with "- "`, field)
		}
		seen = append(seen, field)
		if err := r.set(&w, field, unalias(pair[1])); err != nil {
			return w, r.errorf(pair[0], "%v", err)
		}
	}
	switch {
	case w.key == "" && w.rule == "":
		return w, r.errorf(n, "the waiver names no finding; give a key or a rule")
	case w.key != "" && (w.rule != "" || w.subject.text != ""):
		return w, r.errorf(n, "a key already holds the rule and the subject; give one or the other")
	case w.Reason == "":
		return w, r.errorf(n, "the waiver has no reason; say why the finding is accepted")
	}
	return w, nil
}

func (r *waiverReader) set(w *waiver, field string, n *yaml.Node) (err error) {
	if field == "hosts" {
		w.hosts, err = r.hostPatterns(n)
		return err
	}
	if !slices.Contains([]string{"key", "rule", "subject", "actual", "reason", "expires"}, field) {
		return fmt.Errorf("unknown field %q; a waiver has key, rule, subject, actual, hosts, reason and expires", field)
	}
	text := scalarText(n)
	if text == "" {
		return fmt.Errorf("%s needs one value; quote it if it holds a colon or a bracket", field)
	}
	switch field {
	case "key":
		w.key = Key(text)
	case "rule":
		if w.rule = Rule(text); !slices.Contains(Rules(), w.rule) {
			return fmt.Errorf("%q is not a rule; copy it from the report, as in %s", text, PackageDrift)
		}
	case "subject":
		w.subject, err = newGlob(text)
	case "actual":
		w.Actual = text
		w.actual, err = newGlob(text)
	case "reason":
		w.Reason = text
	case "expires":
		w.Expires = text
		if _, err := time.Parse(time.DateOnly, text); err != nil {
			return fmt.Errorf("expires is %q; write a date as YYYY-MM-DD", text)
		}
	}
	return err
}

func (r *waiverReader) hostPatterns(n *yaml.Node) ([]glob, error) {
	items := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode && len(n.Content) > 0 {
		items = n.Content
	}
	if r.hosts += len(items); r.hosts > maxWaiverHosts {
		return nil, fmt.Errorf("more than the limit of %d hosts; use patterns such as node*", maxWaiverHosts)
	}
	var patterns []glob
	for _, item := range items {
		text := scalarText(unalias(item))
		if text == "" {
			return nil, errors.New("hosts needs a list of names; leave it out to mean all hosts")
		}
		pattern, err := newGlob(text)
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

// scalarText returns a scalar as it was typed, so that 3.10 stays 3.10, and "" for anything else.
func scalarText(n *yaml.Node) string {
	if n.Kind != yaml.ScalarNode || n.Tag == "!!null" {
		return ""
	}
	return strings.TrimSpace(n.Value)
}

func unalias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}
