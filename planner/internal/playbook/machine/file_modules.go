package machine

import (
	"cmp"
	"encoding/base64"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/playbook/edit"
)

// copy answers the copy and template modules.
func (m *Machine) copy(c call) Result {
	dest, source := c.text("dest"), c.Source
	switch src := c.text("src"); {
	case !m.matters(m.destination(dest, lastPart(src))) && !isSettings(dest):
		return Guessed()
	case c.has("content"):
		source = map[string]string{"": c.text("content")}
	case c.flag("remote_src"):
		text, exists := m.read(m.resolve(src, true))
		if source = map[string]string{lastPart(src): text}; !exists && m.matters(m.destination(dest, lastPart(src))) {
			return m.lose(c, "it copies %s, which no capture holds", src)
		}
	case source == nil:
		r := Guessed()
		r.WantsSource = true
		return r
	case len(source) == 0:
		return failure("its src cannot be found, or cannot be rendered")
	}
	r := certain(fields{"changed": false})
	for _, name := range slices.Sorted(maps.Keys(source)) {
		file := m.resolve(m.destination(dest, name), c.flag("follow"))
		if _, exists := m.read(file); m.matters(file) && (!exists || !c.has("force") || c.flag("force")) {
			r = both(m.write(c, file, source[name]), r)
		} else if !m.matters(file) {
			r.Vague = append(r.Vague, "changed")
		}
	}
	return r
}

func (m *Machine) file(c call) Result {
	name, state := m.resolve(c.text(pathArgs...), false), c.text("state")
	_, exists := m.read(name)
	switch {
	case !m.matters(name), state == "directory":
		return Guessed()
	case state == "absent" && (exists || m.files.covers(name) || m.files.isDir(name) && !m.files.settings.ReposUnknown):
		return m.remove(c, name)
	case state == "link" || state == "hard":
		return m.lose(c, "it makes %s a link, which is not followed", name)
	case exists, m.files.isDir(name):
		return Guessed()
	case !m.files.covers(name):
		return m.uncaptured(c, name)
	case state == "touch":
		return m.write(c, name, "")
	}
	return failure("%s does not exist", name)
}

// editModule answers lineinfile, replace, blockinfile and ini_file.
func (m *Machine) editModule(c call) Result {
	module := c.Module[strings.LastIndex(c.Module, ".")+1:]
	name := m.resolve(c.text(pathArgs...), module != "ini_file" || c.flag("follow"))
	if !m.matters(name) || name == "/etc/yum.conf" && name != m.state().Manager.Dialect().Conf {
		return Guessed()
	}
	old, exists := m.read(name)
	absent, creates := c.text("state") == "absent", c.flag("create") || module == "ini_file" && !c.has("create")
	switch {
	case exists:
	case !m.files.covers(name):
		return m.uncaptured(c, name)
	case m.unsettled != "":
		return m.lose(c, "%s", m.unsettled)
	case absent && module != "blockinfile":
		return certain(fields{"changed": false})
	case !creates:
		return failure("%s does not exist", name)
	}
	anchor := edit.Anchor{After: c.text("insertafter"), Before: c.text("insertbefore"), First: c.flag("firstmatch")}
	var change interface{ Apply(string) (string, error) }
	switch module {
	case "lineinfile":
		change = edit.Line{
			Line: c.text("line", "value"), Regexp: c.text("regexp", "regex"), Search: c.text("search_string"), Absent: absent, Backrefs: c.flag("backrefs"), Anchor: anchor,
		}
	case "replace":
		change = edit.Replace{Regexp: c.text("regexp"), With: c.text("replace"), After: c.text("after"), Before: c.text("before")}
	case "blockinfile":
		marker := func(arg, mark string) string {
			return strings.ReplaceAll(cmp.Or(c.text("marker"), "# {mark} ANSIBLE MANAGED BLOCK"), "{mark}", cmp.Or(c.text(arg), mark))
		}
		change = edit.Block{Text: map[bool]string{false: c.text("block", "content")}[absent], Begin: marker("marker_begin", "BEGIN"), End: marker("marker_end", "END"), Anchor: anchor}
	default:
		if c.has("values", "section_has_values") || c.has("exclusive") && !c.flag("exclusive") {
			return m.lose(c, "ini_file is followed only where it sets one value")
		}
		change = edit.Option{Section: c.text("section"), Name: c.text("option"), Value: c.text("value"), Absent: absent, Tight: c.flag("no_extra_spaces")}
	}
	text, err := change.Apply(old)
	if err != nil {
		return m.lose(c, "%s", err)
	}
	return m.write(c, name, text)
}

func (m *Machine) stat(c call) Result {
	exists, known := m.exists(c.text(pathArgs...))
	r := Stat(exists)
	r.Guessed = !known
	return r
}

func (m *Machine) slurp(c call) Result {
	name := m.resolve(c.text("src", "path"), true)
	switch text, exists := m.read(name); {
	case exists:
		return certain(fields{"changed": false, "encoding": "base64", "source": name, "content": base64.StdEncoding.EncodeToString([]byte(text))})
	case m.files.covers(name) && m.unsettled == "":
		return failure("%s does not exist", name)
	}
	return Guessed()
}

// find answers a search for .repo files by name.
func (m *Machine) find(c call) Result {
	dirs, patterns := c.list("paths", "path", "name"), c.list("patterns", "pattern")
	for arg := range c.args {
		if !slices.Contains(strings.Fields("paths path name patterns pattern excludes exclude"), arg) {
			return Guessed()
		}
	}
	if len(dirs) != 1 || len(patterns) == 0 || m.unsettled != "" ||
		slices.ContainsFunc(patterns, func(glob string) bool { return !m.files.covers(path.Join(dirs[0], glob)) }) {
		return Guessed()
	}
	found := []fields{}
	for _, name := range slices.Sorted(maps.Keys(m.files.text)) {
		if base := path.Base(name); path.Dir(name) == path.Clean(dirs[0]) && matchesAny(patterns, base) && !matchesAny(c.list("excludes", "exclude"), base) {
			found = append(found, fields{"path": name})
		}
	}
	return certain(fields{"changed": false, "files": found, "matched": len(found)}, "examined")
}
