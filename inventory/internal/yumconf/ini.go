package yumconf

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"
	"unicode"

	"github.com/updrift/updrift/repo"
)

// Limits on one host's configuration.
const (
	maxIncludeDepth = 16
	maxLines        = 500_000
	maxWords        = 500_000
	maxExpansion    = 1 << 20
)

// option is a value, line by line, so that each of its words has a position.
type option []repo.Pattern

func (o option) text() string {
	lines := make([]string, len(o))
	for i, line := range o {
		lines[i] = line.Text
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

type section struct {
	name     string
	at       repo.Position
	options  map[string]option
	defaults *section // the file's [DEFAULT]
}

func (s *section) get(key string) (option, bool) {
	if s == nil {
		return nil, false
	}
	if o, ok := s.options[key]; ok {
		return o, true
	}
	return s.defaults.get(key)
}

// iniFile follows python-iniparse, with which yum reads its files. A section that is
// opened again goes on, and of two options with one name the last counts.
// A library would not do, since none keeps the line of each word.
type iniFile struct {
	sections []*section
	byName   map[string]*section
	current  *section
	key      string // of the option that an indented line continues
	vars     map[string]string
	included map[[2]string]bool // file and section: yum reads each pair once
}

// parse reads a file, and those that it includes, with vars expanded.
func (r *reader) parse(name string, vars map[string]string) (*iniFile, error) {
	f := &iniFile{
		byName:   map[string]*section{"DEFAULT": {name: "DEFAULT", options: map[string]option{}}},
		vars:     vars,
		included: map[[2]string]bool{},
	}
	return f, r.parseInto(f, name, 0)
}

func (r *reader) parseInto(f *iniFile, name string, depth int) error {
	key := [2]string{name, cmp.Or(f.current, &section{}).name}
	if f.included[key] {
		return nil
	}
	f.included[key] = true
	content, err := r.text(name)
	if err != nil {
		return err
	}
	at := repo.Position{File: name}
	for line := range strings.Lines(content) {
		at.Line++
		if r.lines++; r.lines > maxLines {
			return fmt.Errorf("%s: yum's configuration is longer than the limit of %d lines", at, maxLines)
		}
		line, ok := r.expand(strings.TrimRight(line, " \t\r\n"), f.vars)
		if !ok {
			return fmt.Errorf("%s: yum's variables expand to more than the limit of %d MiB", at, maxExpansion>>20)
		}
		if target, ok := includes(line); ok {
			err = r.include(f, target, at, depth)
		} else {
			err = f.add(line, at)
			if f.key != "name" && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, ";") {
				r.checkBlanks(line, at)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkBlanks doubts a line with a no-break space or the like. Yum splits and trims
// bytes, so on the host it is part of a word; but it may only have got into the copy.
func (r *reader) checkBlanks(line string, at repo.Position) {
	if strings.ContainsFunc(line, func(c rune) bool { return c > unicode.MaxASCII && unicode.IsSpace(c) }) {
		r.gap("yum settings", "%s has a no-break or other special space, which yum takes for part of a word; type a plain one", at)
	}
}

func includes(line string) (target string, ok bool) {
	if rest, ok := strings.CutPrefix(strings.TrimSpace(line), "include"); ok {
		target, ok = strings.CutPrefix(strings.TrimSpace(rest), "=")
		return strings.TrimSpace(target), ok
	}
	return "", false
}

func (r *reader) include(f *iniFile, target string, at repo.Position, depth int) error {
	target = strings.TrimPrefix(target, "file://")
	switch {
	case target == "":
		return fmt.Errorf("%s: include= names no file", at)
	case depth >= maxIncludeDepth:
		return fmt.Errorf("%s: include= is nested deeper than the limit of %d", at, maxIncludeDepth)
	case strings.Contains(target, "://"):
		r.gap("include", "%s includes %s, which is not fetched", at, repo.NewURL(target))
		return nil
	case !path.IsAbs(target):
		target = path.Join(path.Dir(at.File), target)
	}
	if !r.exists(target) {
		r.gap("include", "%s includes %s, which was not captured", at, target)
		return nil
	}
	return r.parseInto(f, path.Clean(target), depth+1)
}

var (
	sectionLine = regexp.MustCompile(`^\s*\[([^]]+)\]\s*([;#].*)?$`)
	variable    = regexp.MustCompile(`\$\w+`)
)

// expand replaces $name, in any case, and leaves an unknown name as it is.
func (r *reader) expand(line string, vars map[string]string) (string, bool) {
	if !strings.Contains(line, "$") {
		return line, true
	}
	line = variable.ReplaceAllStringFunc(line, func(name string) string {
		value, ok := vars[strings.ToLower(name[1:])]
		if r.expanded += len(value); !ok || r.expanded > maxExpansion {
			return name
		}
		return value
	})
	return line, r.expanded <= maxExpansion
}

// add takes one line. Its errors never quote it, since it may hold a password.
func (f *iniFile) add(line string, at repo.Position) error {
	trimmed := strings.TrimLeft(line, " \t")
	if trimmed == "" || line[0] == '#' || line[0] == ';' || strings.EqualFold(line[:min(4, len(line))], "rem ") {
		return nil
	}
	if trimmed[0] == '[' {
		if m := sectionLine.FindStringSubmatch(line); m != nil {
			f.open(m[1], at)
			return nil
		}
	}
	separator := strings.IndexAny(line, "=:")
	switch indented := trimmed != line; {
	case f.current == nil:
		return fmt.Errorf("%s: a [section] must come first; yum refuses this file too", at)
	case indented && f.key == "":
		return fmt.Errorf("%s: an indented line continues no option; remove the indent, as yum refuses this file too", at)
	case indented:
		f.current.options[f.key] = append(f.current.options[f.key], repo.Pattern{Text: trimmed, At: at})
	case separator <= 0 || line[0] == '[':
		return fmt.Errorf("%s: expected [section] or name=value; yum refuses this file too", at)
	default:
		f.key = strings.ToLower(strings.TrimSpace(line[:separator]))
		f.current.options[f.key] = option{{Text: withoutComment(strings.TrimSpace(line[separator+1:])), At: at}}
	}
	return nil
}

func (f *iniFile) open(name string, at repo.Position) {
	if f.byName[name] == nil {
		f.byName[name] = &section{name, at, map[string]option{}, f.byName["DEFAULT"]}
		f.sections = append(f.sections, f.byName[name])
	}
	f.current, f.key = f.byName[name], ""
}

// withoutComment cuts at the first semicolon if a blank precedes it. "#" starts no comment here.
func withoutComment(value string) string {
	if i := strings.IndexByte(value, ';'); i > 0 && (value[i-1] == ' ' || value[i-1] == '\t') {
		return strings.TrimSpace(value[:i])
	}
	return value
}
