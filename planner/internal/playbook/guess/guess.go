// Package guess follows the values of a rehearsal that are not known, from the
// task that yields one to the templates that read it.
//
// It goes by names and never by values: whatever a guessed variable holds, all
// that reads it is a guess.
package guess

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/inventory/playbook"
)

// Guess is where a value that is not known comes from. A nil Guess stands for certainty.
type Guess struct {
	// What names it in a phrase, such as "the fact ansible_memtotal_mb".
	What string
	// Supply says how the user can give it, or is empty.
	Supply string
	// Suspect says that the value may name the package manager, or one of its files.
	Suspect bool
}

// Value is a variable of which all, or some fields, are a guess.
type Value struct {
	*Guess
	// Only are the fields that are a guess, such as stat.size. If it is nil, all are but for Known.
	// The empty field stands for whether the variable is defined.
	Only, Known []string
	// Loop says that it is the result of a loop, which has such a result for each item.
	Loop bool
}

// Field returns the guess, if any, in what some keys lead to.
func (v Value) Field(keys ...string) *Guess {
	if v.Loop && len(keys) > 0 && keys[0] == "results" {
		keys = keys[min(2, len(keys)):]
	}
	name := strings.Join(keys, ".") + "."
	overlaps := func(field string) bool { return strings.HasPrefix(name, field+".") || strings.HasPrefix(field, name) }
	if len(keys) > 0 && (slices.Contains(v.Known, keys[0]) || v.Only != nil && !slices.ContainsFunc(v.Only, overlaps)) {
		return nil
	}
	return v.Guess
}

// Decide returns the value with one field resting on a guess, or certain.
func (v Value) Decide(field string, g *Guess) Value {
	if g != nil {
		return v.With(Value{Guess: g, Only: []string{field}})
	}
	v.Known = append(slices.Clone(v.Known), field)
	return v
}

// With returns a value that is a guess wherever either is.
func (v Value) With(other Value) Value {
	if v.Guess == nil || other.Guess == nil {
		if v.Guess == nil {
			return other
		}
		return v
	}
	joined := Value{Guess: v.Guess}
	if v.Only != nil && other.Only != nil {
		joined.Only = slices.Concat(v.Only, other.Only)
	}
	for _, name := range slices.Concat(v.Known, other.Known) {
		if v.Field(name) == nil && other.Field(name) == nil {
			joined.Known = append(joined.Known, name)
		}
	}
	return joined
}

// Ledger holds the guesses of a run.
type Ledger struct {
	extra       []string
	cachedFacts bool
	hosts       map[string]*Host
	groups      []Grouping
	// written are the files on the controller that a task would have written.
	written []written
}

// Host is the guesses among one host's variables.
type Host struct {
	values map[string]Value
	// facts are those that have been supplied, without ansible_. It is nil until facts are gathered.
	facts map[string]bool
	// Any may have set any variable, and Undefined any that is not defined.
	Any, Undefined *Guess
	// OwnModule may have set a variable too, which counts only where a task fails for the lack of one.
	OwnModule *Guess
}

// Grouping says that a host may or may not be in the groups that a glob matches.
type Grouping struct {
	Host, Group string
	*Guess
}

type written struct {
	path string
	*Guess
}

// NewLedger returns a ledger with no guess.
func NewLedger(s playbook.Start) *Ledger {
	return &Ledger{extra: s.ExtraVars, cachedFacts: s.CachedFacts, hosts: map[string]*Host{}}
}

// Host returns a host's part.
func (l *Ledger) Host(name string) *Host {
	if l.hosts[name] == nil {
		l.hosts[name] = &Host{values: map[string]Value{}}
	}
	return l.hosts[name]
}

// Set replaces a variable, which the zero Value makes certain.
func (h *Host) Set(name string, v Value) {
	if old := h.values[name]; v.Guess != nil && old.Guess != nil && old.Suspect {
		// A guess may also have decided whether the old value stays.
		suspect := *v.Guess
		suspect.Suspect, v.Guess = true, &suspect
	}
	h.values[name] = v
}

// Group notes a membership that is a guess.
func (l *Ledger) Group(g Grouping) { l.groups = append(l.groups, g) }

// Members returns the hosts that may be in the groups that a term of a host pattern names.
func (l *Ledger) Members(term string) []Grouping {
	term, _, _ = strings.Cut(term, "[")
	return slices.DeleteFunc(slices.Clone(l.groups), func(g Grouping) bool {
		forward, _ := path.Match(g.Group, term)
		backward, _ := path.Match(term, g.Group)
		return term == "all" || !forward && !backward && !strings.HasPrefix(term, "~")
	})
}

// Write notes a file or directory on the controller whose content is a guess.
func (l *Ledger) Write(name string, g *Guess) {
	if w := (written{path.Clean(name), g}); !slices.ContainsFunc(l.written, func(old written) bool { return old.path == w.path }) {
		l.written = append(l.written, w)
	}
}

// Of returns the first guess among some reads.
func (l *Ledger) Of(reads []playbook.Read) *Guess {
	var first *Guess
	for _, r := range reads {
		g := l.of(r)
		if g != nil && g.Suspect {
			return g
		}
		first = cmp.Or(first, g)
	}
	return first
}

func (l *Ledger) of(r playbook.Read) *Guess {
	name := r.Path[0]
	switch r.Kind {
	case playbook.Unrun:
		return &Guess{What: "the lookup " + name + ", which is not run", Supply: "put it in a variable, and give that with -e"}
	case playbook.Refused:
		return &Guess{What: "a plugin that would use " + name + ", which it may not", Supply: "put it in a variable, and give that with -e"}
	case playbook.File:
		for _, w := range l.written {
			if path.Base(name) == path.Base(w.path) || strings.Contains("/"+name, "/"+strings.TrimPrefix(w.path, "/")+"/") {
				return w.Guess
			}
		}
		return nil
	default:
		if slices.Contains(l.extra, name) {
			return nil
		}
		return l.variable(r)
	}
}

func (l *Ledger) variable(r playbook.Read) *Guess {
	h, name, keys := l.Host(r.Host), r.Path[0], r.Path[1:]
	if v := h.values[name]; v.Guess != nil {
		return named(v.Field(keys...), name)
	}
	switch {
	case name == "now":
		return &Guess{What: "the time of the run"}
	case name == "|random":
		return &Guess{What: "a random choice", Supply: "give the filter a seed"}
	case name == "groups", name == "group_names":
		return l.membership(r.Host, name == "groups", keys)
	case name == "vars":
		for _, name := range slices.Sorted(maps.Keys(h.values)) {
			if g := h.values[name].Guess; g != nil && !slices.Contains(l.extra, name) {
				return g
			}
		}
	case name == "ansible_facts" || strings.HasPrefix(name, "ansible_") && r.Kind != playbook.Variable:
		return l.fact(h, r.Path)
	case r.Kind == playbook.Undefined && h.Undefined != nil && !builtIn(name):
		return named(h.Undefined, name)
	}
	if _, set := h.values[name]; set || builtIn(name) {
		return nil
	}
	return h.Any
}

// builtIn reports whether Ansible or Jinja sets a name, or a loop does.
func builtIn(name string) bool {
	return strings.HasPrefix(name, "ansible_") || strings.HasPrefix(name, "inventory_") ||
		slices.Contains(strings.Fields("item omit lookup query q range dict loop undef role_path role_name playbook_dir play_hosts"), name)
}

// named advises to give the variable that is nearest to the task, since that is the simplest.
func named(g *Guess, variable string) *Guess {
	if g == nil {
		return nil
	}
	return &Guess{What: g.What, Suspect: g.Suspect, Supply: "give " + variable + " with -e"}
}

func (l *Ledger) membership(host string, ofAll bool, keys []string) *Guess {
	candidates := l.groups
	if len(keys) > 0 {
		if _, err := strconv.Atoi(keys[0]); err != nil {
			candidates = l.Members(keys[0])
		}
	}
	for _, g := range candidates {
		if ofAll || g.Host == host {
			return g.Guess
		}
	}
	return nil
}
