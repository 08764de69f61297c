package index

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// Modules is what a modules.yaml says that bears on a transaction, in its order.
type Modules struct {
	Builds    []ModuleBuild
	Defaults  []ModuleDefaults
	Obsoletes []ModuleObsoletes
}

// ModuleBuild is one build of a module's stream.
type ModuleBuild struct {
	Name, Stream  string
	Version       uint64
	Context, Arch string
	StaticContext bool
	Requires      []ModuleNeed // all of them; those of one entry of "dependencies" are sorted
	Profiles      []Profile
	Artifacts     []NEVRA
	Demodularized []string
}

// ModuleNeed asks for a module at one of some streams, or at any if it lists none.
// A stream with a dash before it is ruled out.
type ModuleNeed struct {
	Module  string
	Streams []string
}

// Profile is a named set of a module's packages.
type Profile struct {
	Name     string
	Packages []string
}

// ModuleDefaults gives a module's default stream, if it has one, and its default profiles.
type ModuleDefaults struct {
	Module, Stream string
	Modified       uint64
	Profiles       []DefaultProfiles
}

// DefaultProfiles are those of one stream.
type DefaultProfiles struct {
	Stream   string
	Profiles []string
}

// ModuleObsoletes ends a stream, in one context or in any, and may name its successor.
type ModuleObsoletes struct {
	Module, Stream, Context string
	Modified, EndOfLife     string // as in 2020-05-01T00:00Z; the second is empty for "at once"
	Reset                   bool   // it withdraws the earlier ones
	ByModule, ByStream      string
}

// Limits on a modules.yaml. A document's tree takes some 50 times its text.
const (
	maxModules        = 64 << 20
	maxModuleDocument = 4 << 20
)

// ParseModules reads a modules.yaml, or a host's fail-safe or defaults file.
func ParseModules(r io.Reader) (Modules, error) {
	var m Modules
	document := &limited{r: bufio.NewReader(limit(r, maxModules)), max: maxModuleDocument, what: "a document is "}
	for decoder := yaml.NewDecoder(document); ; document.read = 0 {
		var root yaml.Node
		err := decoder.Decode(&root)
		if errors.Is(err, io.EOF) {
			return m, nil
		} else if err == nil && len(root.Content) > 0 {
			err = m.add(node{root.Content[0]})
		}
		if err != nil {
			return Modules{}, err
		}
	}
}

func (m *Modules) add(document node) error {
	var err error
	switch data := document.get("data"); document.get("document").text() {
	case "modulemd":
		var b ModuleBuild
		b, err = readModuleBuild(data)
		m.Builds = append(m.Builds, b)
	case "modulemd-defaults":
		d := ModuleDefaults{Module: data.get("module").text(), Stream: data.get("stream").text()}
		for stream, profiles := range data.get("profiles").pairs() {
			d.Profiles = append(d.Profiles, DefaultProfiles{stream, profiles.texts()})
		}
		d.Modified, err = data.get("modified").number()
		m.Defaults = append(m.Defaults, d)
	case "modulemd-obsoletes":
		m.Obsoletes = append(m.Obsoletes, ModuleObsoletes{
			Module: data.get("module").text(), Stream: data.get("stream").text(), Context: data.get("context").text(),
			Modified: data.get("modified").text(), EndOfLife: data.get("eol_date").text(), Reset: data.get("reset").text() == "true",
			ByModule: data.get("obsoleted_by").get("module").text(), ByStream: data.get("obsoleted_by").get("stream").text(),
		})
	case "":
		if document.Tag != "!!null" {
			err = errors.New(`it lacks the key "document"`)
		}
	}
	if err != nil {
		return fmt.Errorf("the document at line %d: %w", document.Line, err)
	}
	return nil
}

func readModuleBuild(data node) (b ModuleBuild, err error) {
	b = ModuleBuild{
		Name: data.get("name").text(), Stream: data.get("stream").text(),
		Context: data.get("context").text(), Arch: data.get("arch").text(),
		StaticContext: data.get("static_context").text() == "true",
		Demodularized: data.get("demodularized").get("rpms").texts(),
	}
	if b.Name == "" || b.Stream == "" {
		return b, errors.New("the module lacks its name or stream")
	}
	for _, entry := range data.get("dependencies").items() {
		first := len(b.Requires)
		for module, streams := range entry.get("requires").pairs() {
			b.Requires = append(b.Requires, ModuleNeed{module, streams.texts()})
		}
		slices.SortStableFunc(b.Requires[first:], func(x, y ModuleNeed) int { return strings.Compare(x.Module, y.Module) })
	}
	for name, profile := range data.get("profiles").pairs() {
		b.Profiles = append(b.Profiles, Profile{name, profile.get("rpms").texts()})
	}
	for _, text := range data.get("artifacts").get("rpms").texts() {
		artifact, err := ParseNEVRA(text)
		if err != nil {
			return b, err
		}
		b.Artifacts = append(b.Artifacts, artifact)
	}
	b.Version, err = data.get("version").number()
	return b, err
}

// node reads scalars as they are written, since the stream 1.10 is not 1.1.
// What is absent reads as empty, and so does an alias, which libmodulemd does not follow either.
type node struct{ *yaml.Node }

func (n node) is(kind yaml.Kind) bool { return n.Node != nil && n.Kind == kind }

func (n node) pairs() iter.Seq2[string, node] {
	return func(yield func(string, node) bool) {
		for i := 0; n.is(yaml.MappingNode) && i+1 < len(n.Content); i += 2 {
			if !yield(n.Content[i].Value, node{n.Content[i+1]}) {
				return
			}
		}
	}
}

func (n node) get(key string) node {
	for name, value := range n.pairs() {
		if name == key {
			return value
		}
	}
	return node{}
}

// items takes a lone value for a list of one, which is how version 1 of the format wrote dependencies.
func (n node) items() (items []node) {
	if !n.is(yaml.SequenceNode) {
		return []node{n}
	}
	for _, item := range n.Content {
		items = append(items, node{item})
	}
	return items
}

func (n node) text() string {
	if !n.is(yaml.ScalarNode) {
		return ""
	}
	return n.Value
}

func (n node) texts() (texts []string) {
	for _, item := range n.items() {
		if text := item.text(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func (n node) number() (uint64, error) {
	number, err := strconv.ParseUint(n.text(), 10, 64)
	if err != nil && n.text() != "" {
		return 0, fmt.Errorf("%.40q is not a whole number", n.text())
	}
	return number, nil
}
