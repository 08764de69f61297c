package yamldoc

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/updrift/updrift/inventory/internal/value"
)

// yamlReader types yaml.v3's nodes itself, since that library follows YAML 1.2.
type yamlReader struct {
	name     string
	anchored map[*yaml.Node]anchor
	repeats  []value.Value
	weight   int // of all read so far, with aliases expanded
	aliased  int // the part of weight that aliases added
	deepest  int
}

type anchor struct {
	value          value.Value
	weight, height int
}

func parseYAML(name, source string) (Document, error) {
	// The library builds its whole tree first, so bound that by the marks that can start a value.
	marks := strings.Count(source, "- ") + strings.Count(source, "-\n")
	for _, mark := range []string{",", ":", "[", "{", "?"} {
		marks += strings.Count(source, mark)
	}
	if marks > maxValues/2 {
		return Document{}, Errorf(name, 0, "%w of %d YAML entries; give it as JSON", ErrLimit, maxValues/2)
	}
	decoder := yaml.NewDecoder(strings.NewReader(source))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return Document{}, nil
	} else if err != nil {
		return Document{}, syntaxError(name, source, err)
	}
	if err := decoder.Decode(&second); err == nil {
		return Document{}, Errorf(name, second.Line, "a second YAML document begins here; keep one in a file")
	} else if !errors.Is(err, io.EOF) {
		return Document{}, syntaxError(name, source, err)
	}
	r := &yamlReader{name: name, anchored: map[*yaml.Node]anchor{}}
	root, err := r.read(first.Content[0], 0)
	return Document{Root: root, Repeats: r.repeats}, err
}

var (
	libraryError  = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	unknownAnchor = regexp.MustCompile(`unknown anchor '(.*)' referenced`)
	// For these yaml.v3 counts lines from 0, and names the start of the enclosing block.
	parserProblem = regexp.MustCompile(`^did not find expected (key|node content|'-'|',' or|<document start>)`)
)

func syntaxError(name, source string, err error) error {
	m := libraryError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(m[1])
	cause := m[2]
	if alias := unknownAnchor.FindStringSubmatch(cause); alias != nil {
		// The name is left out: it is often a password that begins with a star.
		before, _, _ := strings.Cut(source, "*"+alias[1])
		line, cause = 1+strings.Count(before, "\n"), "an alias has no anchor; put quotes around a value that begins with *"
	} else if parserProblem.MatchString(cause) {
		line, cause = line+1, cause+", here or in the block that begins here"
	}
	if at, blank := oddBlankNear(source, line); blank != "" {
		line, cause = at, blank
	}
	return Errorf(name, line, "not valid YAML: %s", cause)
}

// A tab may follow a value, but not indent. A no-break space is no blank at all.
var (
	indentingTab = regexp.MustCompile(`^[ -]*\t\s*[^\s#]`)
	falseBlank   = regexp.MustCompile(`^[ -]*[\x{a0}\x{2000}-\x{200b}\x{202f}\x{3000}]|^[^#"']*:[\x{a0}\x{2000}-\x{200b}\x{202f}\x{3000}]`)
)

// oddBlankNear finds what the eye cannot: the blank nearest to a line that YAML does not take for one.
func oddBlankNear(source string, line int) (at int, cause string) {
	number := 0
	for text := range strings.Lines(source) {
		if number++; cause != "" && number-line >= max(line-at, at-line) {
			break
		}
		if indentingTab.MatchString(text) {
			at, cause = number, "the line is indented with a tab; use spaces"
		} else if falseBlank.MatchString(text) {
			at, cause = number, "the line has a no-break or other special space; type a plain one"
		}
	}
	return at, cause
}

func (r *yamlReader) read(n *yaml.Node, depth int) (value.Value, error) {
	if n.Kind == yaml.AliasNode {
		return r.alias(n, depth)
	}
	if depth > value.MaxDepth {
		return value.Value{}, tooDeep(r.name, n.Line)
	}
	// Valid YAML, but never what was meant: the space becomes part of a key or a value.
	if n.Kind == yaml.ScalarNode && n.Style == 0 && strings.IndexFunc(n.Value, func(c rune) bool { return c >= 0xa0 }) >= 0 && falseBlank.MatchString(n.Value) {
		return value.Value{}, Errorf(r.name, n.Line, "the line has a no-break or other special space; type a plain one")
	}
	weight, deepest := r.weight, r.deepest
	r.weight, r.deepest = weight+8+len(n.Value), depth
	v, err := r.build(n, depth)
	if n.Anchor != "" {
		r.anchored[n] = anchor{v, r.weight - weight, r.deepest - depth}
	}
	r.deepest = max(r.deepest, deepest)
	return v, err
}

func (r *yamlReader) alias(n *yaml.Node, depth int) (value.Value, error) {
	a, ok := r.anchored[n.Alias]
	r.weight, r.aliased, r.deepest = r.weight+a.weight, r.aliased+a.weight, max(r.deepest, depth+a.height)
	switch {
	case !ok:
		return a.value, Errorf(r.name, n.Line, "an alias is inside its own anchor")
	case r.aliased > maxAliasBytes:
		return a.value, Errorf(r.name, n.Line, "aliases expand %w of %d MiB", ErrLimit, maxAliasBytes>>20)
	case r.deepest > value.MaxDepth:
		return a.value, tooDeep(r.name, n.Line)
	}
	return a.value, nil
}

func (r *yamlReader) build(n *yaml.Node, depth int) (v value.Value, err error) {
	switch {
	case n.Kind == yaml.ScalarNode:
		if v, err = scalar(n); err != nil {
			return v, Errorf(r.name, n.Line, "%w", err)
		}
		return value.Written(v, n.Line, typed(n)), nil
	case !slices.Contains([]string{"!!map", "!!seq", "!!set", "!!python/dict", "!unsafe"}, n.Tag):
		return v, Errorf(r.name, n.Line, "%w", errTag)
	case n.Kind == yaml.MappingNode:
		v, err = r.mapping(n, depth+1)
	default:
		items := make([]value.Value, len(n.Content))
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = r.read(n.Content[i], depth+1)
		}
		v = value.OfList(items)
	}
	if n.Tag == "!unsafe" {
		v = value.MarkedUnsafe(v)
	}
	return value.Written(v, n.Line, ""), err
}

func (r *yamlReader) mapping(n *yaml.Node, depth int) (value.Value, error) {
	var merged []value.Entry
	own := make([]value.Entry, 0, len(n.Content)/2)
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		if pair[0].Tag == "!!merge" {
			entries, err := r.merge(pair[1], depth)
			if err != nil {
				return value.Value{}, err
			}
			merged = append(merged, entries...)
			continue
		}
		key, err := r.read(pair[0], depth)
		if err != nil {
			return key, err
		}
		if key.Kind() >= value.List {
			return key, Errorf(r.name, pair[0].Line, "a list or mapping is used as a key; put quotes around a value that begins with {{")
		}
		v, err := r.read(pair[1], depth)
		if err != nil {
			return v, err
		}
		if seen[key.String()] {
			r.repeats = append(r.repeats, key)
		}
		seen[key.String()] = true
		own = append(own, value.Entry{Key: key, Value: v})
	}
	return value.OfMap(append(merged, own...)), nil
}

// merge returns the entries that "<<" brings in, the winning ones last.
func (r *yamlReader) merge(n *yaml.Node, depth int) ([]value.Entry, error) {
	v, err := r.read(n, depth)
	if err != nil {
		return nil, err
	}
	sources := v.List()
	if v.Kind() != value.List {
		sources = []value.Value{v}
	}
	var entries []value.Entry
	for _, source := range slices.Backward(sources) {
		if source.Kind() != value.Map {
			return nil, Errorf(r.name, n.Line, "<< takes a mapping or a list of mappings")
		}
		entries = append(entries, value.Entries(source)...)
	}
	return entries, nil
}

func typed(n *yaml.Node) string {
	switch {
	case n.Style&yaml.DoubleQuotedStyle != 0:
		return strconv.Quote(n.Value)
	case n.Style&yaml.SingleQuotedStyle != 0:
		return "'" + strings.ReplaceAll(n.Value, "'", "''") + "'"
	}
	return n.Value
}
