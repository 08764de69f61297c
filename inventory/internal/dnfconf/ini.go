package dnfconf

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/updrift/updrift/inventory/internal/conffile"
	"github.com/updrift/updrift/repo"
)

var sectionLine = regexp.MustCompile(`^\s*\[([^]]+)\]\s*([;#].*)?$`)

// parse follows libdnf's IniParser. Unlike yum's, it has no include= and no [DEFAULT], keeps
// the case of names, and takes a comment or an empty line for the end of a value.
// Its errors never quote a line, since it may hold a password.
func (r reader) parse(name string) (*conffile.File, error) {
	f := conffile.NewFile(name, "")
	defer f.Unquote()
	return f, r.EachLine(name, func(line string, at repo.Position) error {
		trimmed := strings.Trim(line, " \t")
		if line == "" || line[0] == '#' || line[0] == ';' {
			f.Unquote()
			return nil
		}
		key, value, isOption := strings.Cut(trimmed, "=")
		switch indented := line[0] == ' ' || line[0] == '\t'; {
		case trimmed == "":
		case trimmed[0] == '[':
			m := sectionLine.FindStringSubmatch(line)
			if m == nil {
				return fmt.Errorf("%s: expected [section]", at)
			}
			f.Unquote()
			f.Open(r.expand(m[1]), at)
		case f.Current == nil:
			return fmt.Errorf("%s: a [section] must come first", at)
		case indented && f.Key == "":
			return fmt.Errorf("%s: an indented line continues no option", at)
		case indented:
			f.Continue(r.expand(trimmed), at)
		case !isOption || key == "":
			return fmt.Errorf("%s: expected [section] or name=value", at)
		default:
			f.Unquote()
			f.Set(strings.Trim(key, " \t"), r.expand(strings.Trim(value, " \t")), at)
		}
		if f.Key != "name" {
			r.CheckBlanks(line, at)
		}
		return nil
	})
}

// variable matches $name, ${name}, ${name:-word} and ${name:+word}.
var variable = regexp.MustCompile(`\$(?:(\w+)|\{(\w+)(?::([-+])((?:[^{}]|\{\w+\})*))?\})`)

// expand leaves an unknown name as it is.
func (r reader) expand(text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	return variable.ReplaceAllStringFunc(text, func(written string) string {
		m := variable.FindStringSubmatch(written)
		value, known := r.vars[m[1]+m[2]]
		switch operator := m[3]; {
		case operator == "-" && value == "" || operator == "+" && value != "":
			return r.expand(m[4])
		case operator == "" && !known || !r.Expanded(value):
			return written
		}
		return value
	})
}
