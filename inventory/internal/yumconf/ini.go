package yumconf

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/updrift/updrift/inventory/internal/conffile"
	"github.com/updrift/updrift/repo"
)

const maxIncludeDepth = 16

// iniFile follows python-iniparse, with which yum reads its files.
type iniFile struct {
	*conffile.File
	included map[[2]string]bool // file and section: yum reads each pair once
}

// parse reads a file, and those that it includes, with the variables expanded.
func (r reader) parse(name string) (*conffile.File, error) {
	f := iniFile{conffile.NewFile(name, "DEFAULT"), map[[2]string]bool{}}
	return f.File, r.parseInto(f, name, 0)
}

func (r reader) parseInto(f iniFile, name string, depth int) error {
	key := [2]string{name, cmp.Or(f.Current, &conffile.Section{}).Name}
	if f.included[key] {
		return nil
	}
	f.included[key] = true
	return r.EachLine(name, func(line string, at repo.Position) error {
		line = r.expand(strings.TrimRight(line, " \t"))
		if target, ok := includes(line); ok {
			return r.include(f, target, at, depth)
		}
		err := f.add(line, at)
		if f.Key != "name" && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, ";") {
			r.CheckBlanks(line, at)
		}
		return err
	})
}

func includes(line string) (target string, ok bool) {
	if rest, ok := strings.CutPrefix(strings.TrimSpace(line), "include"); ok {
		target, ok = strings.CutPrefix(strings.TrimSpace(rest), "=")
		return strings.TrimSpace(target), ok
	}
	return "", false
}

func (r reader) include(f iniFile, target string, at repo.Position, depth int) error {
	target = strings.TrimPrefix(target, "file://")
	switch {
	case target == "":
		return fmt.Errorf("%s: include= names no file", at)
	case depth >= maxIncludeDepth:
		return fmt.Errorf("%s: include= is nested deeper than the limit of %d", at, maxIncludeDepth)
	case strings.Contains(target, "://"):
		var masked repo.Definition
		masked.MirrorList = repo.NewURL(target)
		masked.SetVariables(r.vars)
		r.Gap("include", "Put a copy of that file into the capture, and name it there.", "%s includes %s, which is not fetched", at, masked.MirrorList)
		return nil
	case !path.IsAbs(target):
		target = path.Join(path.Dir(at.File), target)
	}
	if !r.Exists(target) {
		r.Gap("include", conffile.Recollect, "%s includes %s, which was not captured", at, target)
		return nil
	}
	return r.parseInto(f, path.Clean(target), depth+1)
}

var (
	sectionLine = regexp.MustCompile(`^\s*\[([^]]+)\]\s*([;#].*)?$`)
	variable    = regexp.MustCompile(`\$\w+`)
)

// expand replaces $name, in any case, and leaves an unknown name as it is.
func (r reader) expand(line string) string {
	if !strings.Contains(line, "$") {
		return line
	}
	return variable.ReplaceAllStringFunc(line, func(name string) string {
		if value, ok := r.vars[strings.ToLower(name[1:])]; ok && r.Expanded(value) {
			return value
		}
		return name
	})
}

// add takes one line. Its errors never quote it, since it may hold a password.
func (f iniFile) add(line string, at repo.Position) error {
	trimmed := strings.TrimLeft(line, " \t")
	if trimmed == "" || line[0] == '#' || line[0] == ';' || strings.EqualFold(line[:min(4, len(line))], "rem ") {
		return nil
	}
	if trimmed[0] == '[' {
		if m := sectionLine.FindStringSubmatch(line); m != nil {
			f.Open(m[1], at)
			return nil
		}
	}
	separator := strings.IndexAny(line, "=:")
	switch indented := trimmed != line; {
	case f.Current == nil:
		return fmt.Errorf("%s: a [section] must come first; yum refuses this file too", at)
	case indented && f.Key == "":
		return fmt.Errorf("%s: an indented line continues no option; remove the indent, as yum refuses this file too", at)
	case indented:
		f.Continue(trimmed, at)
	case separator <= 0 || line[0] == '[':
		return fmt.Errorf("%s: expected [section] or name=value; yum refuses this file too", at)
	default:
		f.Set(strings.ToLower(strings.TrimSpace(line[:separator])), withoutComment(strings.TrimSpace(line[separator+1:])), at)
	}
	return nil
}

// withoutComment cuts at the first semicolon if a blank precedes it. "#" starts no comment here.
func withoutComment(value string) string {
	if i := strings.IndexByte(value, ';'); i > 0 && (value[i-1] == ' ' || value[i-1] == '\t') {
		return strings.TrimSpace(value[:i])
	}
	return value
}
