package playbook

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/playbook"
	"github.com/updrift/updrift/planner/internal/playbook/guess"
	"github.com/updrift/updrift/planner/internal/playbook/machine"
	"github.com/updrift/updrift/planner/internal/shell"
)

var includes = []string{"include", "include_tasks", "include_role"}

// managerVariable matches the environment variables that yum and dnf put into their settings.
var managerVariable = regexp.MustCompile(`\b((YUM|DNF)[0-9]|DNF_VAR_\w+)=`)

func (s *stage) Enter(host string, e playbook.Entry) bool {
	a := s.actor(host)
	t := &a.turn
	condition := s.guessOf(a, e.Condition)
	t.entry, t.result, t.control = e, nil, cmp.Or(condition, t.loop.Guess, t.inherited)
	switch module := t.module(); {
	case module == "meta":
		return s.enterMeta(a, condition)
	case slices.Contains(includes, module):
		return s.enterInclude(a)
	case (module == "group_by" || module == "add_host") && s.argGuess(a, namesMember) != nil:
		// Ansible ends the whole run on an empty name.
		s.setVariables(a, playbook.Outcome{}, t.control)
		return false
	case isCheck(t.Module) && t.control != nil:
		s.leaveUnchecked(a, "The check %s is taken to pass, as it rests on %s", t, t.control.What)
	case s.touches(a):
		s.enterPackageTask(a)
	}
	return true
}

func namesMember(arg string) bool {
	return slices.Contains([]string{"key", "name", "hostname", "host"}, arg)
}

// touches also counts a task whose command or path is a guess that may name the package manager.
func (s *stage) touches(a *actor) bool {
	t := a.turn
	for name, arg := range t.entry.Args {
		if g := s.guessOf(a, arg.Reads); g != nil && machine.Steers(t.Module, name) && (g.Suspect || shell.Mentions(arg.Sources) || machine.HoldsAll(t.Module, name)) {
			return true
		}
	}
	return machine.Touches(t.Module, t.entry.Args)
}

func (s *stage) enterPackageTask(a *actor) {
	t := &a.turn
	switch argument, keyword := s.argGuess(a, machine.Bears), s.guessOf(a, slices.Concat(t.entry.Delegate.Reads, t.entry.Keywords.Reads)); {
	case t.control != nil:
		s.lose(a, "whether it runs rests on", t.control)
	case argument != nil:
		s.lose(a, "its arguments rest on", argument)
	case keyword != nil:
		s.lose(a, "where and how it runs rests on", keyword)
	case managerVariable.MatchString(t.entry.Environment):
		s.lose(a, "its repositories rest on", &guess.Guess{What: "a variable of its environment, which is not modelled"})
	}
}

// argGuess returns the first guess among the arguments that count.
func (s *stage) argGuess(a *actor, counts func(name string) bool) *guess.Guess {
	for _, name := range slices.Sorted(maps.Keys(a.turn.entry.Args)) {
		if g := s.guessOf(a, a.turn.entry.Args[name].Reads); g != nil && counts(name) {
			return g
		}
	}
	return nil
}

// enterMeta lets a play go on where a guess would end it, and makes all that follows rest on that guess.
func (s *stage) enterMeta(a *actor, condition *guess.Guess) bool {
	switch t := a.turn; {
	case t.control == nil:
		return true
	case !strings.HasPrefix(t.entry.Args["_raw_params"].Text, "end_"):
		return condition == nil
	case slices.Contains([]string{"end_host", "end_role"}, t.entry.Args["_raw_params"].Text):
		s.casting[a.name] = t.control
	default:
		s.casting[""] = t.control
	}
	return false
}

func (s *stage) enterInclude(a *actor) bool {
	t := &a.turn
	named := s.argGuess(a, func(name string) bool {
		return slices.Contains([]string{"_raw_params", "file", "name", "role"}, name) || strings.HasSuffix(name, "_from")
	})
	switch {
	case named != nil:
		s.lose(a, "which tasks it includes rests on", named)
		return false
	case t.control == nil:
		return true
	}
	a.includes[t.ID] = branch{Guess: t.control, loop: t.loop.loop, variable: t.loop.variable}
	// A file that includes itself until a guess holds has shown all its tasks by now.
	return !t.entry.Recursive
}
