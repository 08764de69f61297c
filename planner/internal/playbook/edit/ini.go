package edit

import (
	"regexp"
	"slices"
	"strings"
)

// section returns the lines that a section takes, with its heading. The unnamed one comes before any heading.
func section(lines []string, name string) (from, to int, found bool) {
	if name != "" {
		if from = slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "["+name+"]") }); from < 0 {
			return len(lines), len(lines), false
		}
		to = from + 1
	}
	for to < len(lines) && !strings.HasPrefix(lines[to], "[") {
		to++
	}
	return from, to, true
}

// Section returns the text with a section's lines replaced, or added at the end. With none, the section goes.
func Section(text, name string, body []string) string {
	lines := split(text)
	from, to, _ := section(lines, name)
	if body != nil {
		body = slices.Concat([]string{"[" + name + "]"}, body, []string{""})
	}
	return join(slices.Replace(lines, from, to, body...), text)
}

// Option is the arguments of ini_file for one option, which it sets once.
type Option struct {
	Section, Name, Value string
	Absent               bool
	// Tight leaves out the blanks around the equals sign.
	Tight bool
}

// Apply returns the edited text. A line that comments the option out is taken for its place.
func (o Option) Apply(text string) (string, error) {
	if o.Name == "" && o.Absent {
		return Section(text, o.Section, nil), nil
	}
	lines := split(text)
	from, to, found := section(lines, o.Section)
	body := slices.Clone(lines[from:to])
	if !found && !o.Absent {
		body = []string{"[" + o.Section + "]"}
	}
	setting := o.Name + " = " + o.Value
	if o.Tight {
		setting = o.Name + "=" + o.Value
	}
	active := regexp.MustCompile(`^[ \t]*` + regexp.QuoteMeta(o.Name) + `[ \t]*(=|$)`)
	mentions := func(line string) bool { return active.MatchString(strings.TrimLeft(line, "#;")) }
	switch at := slices.IndexFunc(body, mentions); {
	case o.Name == "":
	case o.Absent:
		body = slices.DeleteFunc(body, active.MatchString)
	case at >= 0:
		body = slices.Insert(slices.DeleteFunc(body, mentions), at, setting)
	default:
		at = len(body)
		for at > 0 && strings.TrimSpace(body[at-1]) == "" {
			at--
		}
		body = slices.Insert(body, at, setting)
	}
	return join(slices.Replace(lines, from, to, body...), text), nil
}
