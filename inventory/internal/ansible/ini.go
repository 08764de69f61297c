package ansible

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/updrift/updrift/inventory/internal/literal"
	"github.com/updrift/updrift/inventory/internal/value"
	"github.com/updrift/updrift/inventory/internal/yamldoc"
	"github.com/updrift/updrift/repo"
)

const (
	maxLine    = 1 << 20
	maxEntries = 2_000_000
)

var (
	sectionLine = regexp.MustCompile(`^\[([^:\]\s\pZ]+)(?::([\pL\pN_]+))?\][\s\pZ]*(?:#.*)?$`)
	childLine   = regexp.MustCompile(`^([^:\]\s\pZ]+)[\s\pZ]*(?:#.*)?$`)
)

// iniReader never quotes a line in an error, since any line may hold a password.
type iniReader struct {
	inv     *Inventory
	src     source
	at      repo.Position
	group   *group
	section string
	pending map[string]*undeclared
	// Host lines repeat their values, which need typing only once.
	typed map[string]value.Value
}

// undeclared is a group that has been used, and that the file must still declare.
type undeclared struct {
	line    int
	parents []*group // none if it was used by [group:vars]
}

func (inv *Inventory) readINI(src source) error {
	// Each of these marks can start a value, which takes far more memory than its text.
	if strings.Count(src.text, "=")+strings.Count(src.text, ",")+strings.Count(src.text, "[")+strings.Count(src.text, "(") > maxEntries {
		return fmt.Errorf("%s: more than the limit of %d variables and list items", src.name, maxEntries)
	}
	r := &iniReader{
		inv: inv, src: src, at: repo.Position{File: src.name}, group: inv.groups["ungrouped"], section: "hosts",
		pending: map[string]*undeclared{}, typed: map[string]value.Value{},
	}
	for line := range lines(src.text) {
		r.at.Line++
		if err := r.readLine(trim(line)); err != nil {
			return fmt.Errorf("%s: %w", r.at, err)
		}
	}
	return r.firstUndeclared()
}

// lines splits as Python's splitlines does.
func lines(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for s != "" {
			end := strings.IndexFunc(s, func(r rune) bool {
				return '\n' <= r && r <= '\r' || 0x1c <= r && r <= 0x1e || r == 0x85 || r == 0x2028 || r == 0x2029
			})
			if end < 0 {
				end = len(s)
			}
			_, width := utf8.DecodeRuneInString(s[end:])
			if strings.HasPrefix(s[end:], "\r\n") {
				width = 2
			}
			if !yield(s[:end]) {
				return
			}
			s = s[end+width:]
		}
	}
}

func trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || r == 0x1f })
}

func (r *iniReader) readLine(line string) error {
	switch {
	case len(line) > maxLine:
		return fmt.Errorf("the line is longer than the limit of %d MiB", maxLine>>20)
	case line == "" || line[0] == '#' || line[0] == ';':
		return nil
	case strings.Contains(line, "\x00"):
		return errors.New("the file holds NUL bytes, so it is not UTF-8 text; save it as UTF-8")
	case line[0] == '[':
		if m := sectionLine.FindStringSubmatch(line); m != nil {
			return r.openSection(m[1], cmp.Or(m[2], "hosts"))
		}
		if strings.HasSuffix(line, "]") {
			return errors.New("a section must be [GROUP], [GROUP:vars] or [GROUP:children], without spaces")
		}
	}
	switch r.section {
	case "vars":
		return r.readVariable(line)
	case "children":
		return r.readChild(line)
	}
	return r.readHost(line)
}

func (r *iniReader) openSection(name, section string) (err error) {
	if section != "hosts" && section != "vars" && section != "children" {
		return fmt.Errorf("section [%s:%s] is of an unknown kind; use :vars or :children", name, section)
	}
	if section == "vars" && r.inv.groups[name] == nil && r.pending[name] == nil {
		r.pending[name] = &undeclared{line: r.at.Line}
	}
	r.section = section
	if r.group, err = r.inv.addGroup(name); err != nil || section == "vars" {
		return err
	}
	return r.declare(r.group)
}

func (r *iniReader) declare(g *group) error {
	use := r.pending[g.name]
	if use == nil {
		return nil
	}
	delete(r.pending, g.name)
	for _, parent := range use.parents {
		if err := parent.adopt(g); err != nil {
			return err
		}
	}
	return nil
}

func (r *iniReader) firstUndeclared() error {
	var name string
	var first *undeclared
	for n, use := range r.pending {
		if first == nil || use.line < first.line {
			name, first = n, use
		}
	}
	switch {
	case first == nil:
		return nil
	case first.parents == nil:
		return yamldoc.Errorf(r.src.name, first.line, "[%s:vars] is for a group that is not defined; add a [%[1]s] section", name)
	case strings.Contains(name, "="):
		return yamldoc.Errorf(r.src.name, first.line, "a variable is set in [%s:children]; move it to [%[1]s:vars]", first.parents[0].name)
	}
	return yamldoc.Errorf(r.src.name, first.line, "[%s:children] names the group %q, which is not defined; add a [%[2]s] section", first.parents[0].name, name)
}

func (r *iniReader) readChild(line string) error {
	m := childLine.FindStringSubmatch(line)
	if m == nil {
		return fmt.Errorf("expected one group name in [%s:children]", r.group.name)
	}
	if child := r.inv.groups[m[1]]; child != nil {
		return r.group.adopt(child)
	}
	use := cmp.Or(r.pending[m[1]], &undeclared{line: r.at.Line})
	r.pending[m[1]], use.parents = use, append(use.parents, r.group)
	return nil
}

func (r *iniReader) readVariable(line string) error {
	name, text, ok := strings.Cut(line, "=")
	if !ok {
		return fmt.Errorf("expected KEY=VALUE in [%s:vars]; a value cannot go on over several lines", r.group.name)
	}
	d, err := r.define(trim(name), trim(text))
	if err != nil {
		return err
	}
	return r.group.set(d)
}

func (r *iniReader) define(name, text string) (*Definition, error) {
	v, ok := r.typed[text]
	if !ok {
		var err error
		if v, err = literal.Parse(text); err != nil {
			return nil, err
		}
		r.typed[text] = v
	}
	return r.src.define(name, value.Written(v, r.at.Line, text), r.at.Line), nil
}

func (r *iniReader) readHost(line string) error {
	words, err := splitWords(line)
	switch {
	case err != nil:
		return err
	case words[0] == "---" || strings.HasSuffix(words[0], ":"):
		return errors.New("this looks like YAML, and a host's name cannot be --- or end in a colon; name a YAML inventory *.yml")
	}
	vars := make([]*Definition, len(words)-1)
	for i, word := range words[1:] {
		name, text, ok := strings.Cut(word, "=")
		if !ok {
			return fmt.Errorf("word %d of the host line is not KEY=VALUE; put quotes around a value that has spaces", i+2)
		}
		if vars[i], err = r.define(name, text); err != nil {
			return err
		}
	}
	return r.inv.addHosts(r.group, words[0], vars, r.at)
}

// splitWords splits as Python's shlex does. Unlike in a shell, # starts a comment
// even inside a word, and within double quotes a backslash escapes only " and itself.
func splitWords(line string) ([]string, error) {
	var words []string
	word := make([]byte, 0, len(line))
	var quote byte
	started := false
	for i := 0; i < len(line) && (quote != 0 || line[i] != '#'); i++ {
		switch c := line[i]; {
		case c == '\\' && quote != '\'':
			if i++; i == len(line) {
				return nil, errors.New("the line ends in a backslash; a host line cannot go on over several lines")
			}
			if quote != 0 && line[i] != '"' && line[i] != '\\' {
				word = append(word, c)
			}
			word, started = append(word, line[i]), true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, started = c, true
		case quote != 0 || c != ' ' && c != '\t':
			word, started = append(word, c), true
		case started:
			words, word, started = append(words, string(word)), word[:0], false
		}
	}
	if quote != 0 {
		return nil, errors.New("a quotation mark is not closed")
	}
	if started {
		words = append(words, string(word))
	}
	return words, nil
}
