package fixes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/recipe"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
)

// byUndo splits a run where its hosts, which start from other builds, need
// other commands to go back.
func (a action) byUndo(before, after Scenario) []action {
	if a.kind != plan.FixRun {
		return []action{a}
	}
	var parts []action
	partOfState, partOfUndo := map[*replay.State]int{}, map[string]int{}
	for _, host := range a.hosts {
		start := before.Starts[host]
		if _, seen := partOfState[start]; !seen {
			undo := strings.Join(undoRun(start, after.Starts[host]), "\n")
			if _, seen := partOfUndo[undo]; !seen {
				partOfUndo[undo], parts = len(parts), append(parts, action{kind: a.kind, values: a.values})
			}
			partOfState[start] = partOfUndo[undo]
		}
		part := &parts[partOfState[start]]
		part.hosts = append(part.hosts, host)
	}
	return parts
}

// written returns an action with what to type for it, given the scenario on
// either side of it.
func (a action) written(before, after Scenario, variables []plan.Variable) plan.FixAction {
	w := plan.FixAction{Kind: a.kind, Hosts: a.hosts, Values: a.values}
	list := prose.List(a.values)
	switch a.kind {
	case plan.FixExclude:
		w.Summary = fmt.Sprintf("Add %s to exclude= in %s.", list, a.file)
		w.Commands, w.Undo = a.addWords(), a.removeWords()
	case plan.FixUnexclude:
		w.Summary = fmt.Sprintf("Take %s out of exclude= in %s.", list, a.file)
		w.Commands, w.Undo = a.removeWords(), a.addWords()
	case plan.FixVersionlock:
		w.Summary = "Add the locks to " + a.file + "."
		w.Commands, w.Undo = a.addLines(), a.removeLines()
		if a.switchOn {
			w.Summary = "Switch versionlock on, and add the locks to " + a.file + "."
			w.Commands, w.Undo = append(w.Commands, switchPlugin("1")), append(w.Undo, switchPlugin("0"))
		}
	case plan.FixUnlock:
		w.Summary = "Take the locks out of " + a.file + "."
		w.Commands, w.Undo = a.removeLines(), a.addLines()
	case plan.FixEnableRepo:
		w.Summary, w.Commands, w.Undo = "Enable "+list+".", a.switchRepos("enable"), a.switchRepos("disable")
	case plan.FixDisableRepo:
		w.Summary, w.Commands, w.Undo = "Disable "+list+".", a.switchRepos("disable"), a.switchRepos("enable")
	case plan.FixRun:
		w.Summary = "Run yum " + a.values[0] + " beforehand."
		w.Commands = []string{yumLine(a.values)}
		w.Undo = undoRun(before.Starts[a.hosts[0]], after.Starts[a.hosts[0]])
	case plan.FixSet:
		w.Summary, w.Edit = setSummary(a.values, variables), a.values
	case plan.FixAmend:
		steps := after.Procedure.(recipe.Recipe).Steps
		w.Step, w.Summary = a.step, "Use this command instead; the old one undoes the change."
		if len(steps) > 1 {
			w.Summary = fmt.Sprintf("Use this command in step %d instead; the old one undoes the change.", a.step)
		}
		w.Edit = []string{shell(append([]string{"yum"}, steps[a.step-1].Args...)...)}
	}
	if len(w.Commands) > 0 && !before.Single {
		w.Playbook = playbook(w)
	}
	return w
}

// undoRun returns the commands that lead from one state back to the other.
// Those that bring a build back need a repository that still has it.
func undoRun(before, after *replay.State) []string {
	var older, others, added []string
	for _, p := range difference(before.Installed, after.Installed) {
		if now := after.Installed.Named(p.Name()); len(now) > 0 && now[0].EVR().Compare(p.EVR()) > 0 {
			older = append(older, buildSpec(p))
		} else {
			others = append(others, buildSpec(p))
		}
	}
	for _, p := range difference(after.Installed, before.Installed) {
		if len(before.Installed.Named(p.Name())) == 0 {
			added = append(added, p.Name())
		}
	}
	var commands []string
	add := func(specs []string, verb ...string) {
		if len(specs) > 0 {
			commands = append(commands, yumLine(slices.Concat(verb, specs)))
		}
	}
	add(older, "downgrade", "--disableexcludes=all")
	add(others, "install", "--disableexcludes=all")
	add(added, "remove")
	return commands
}

// setSummary says where each variable stands, and its value to go back to.
func setSummary(assignments []string, variables []plan.Variable) string {
	var places []string
	for _, assignment := range assignments {
		name, _, _ := strings.Cut(assignment, "=")
		known := len(places)
		for _, v := range variables {
			if v.Name == name && v.Source != nil {
				places = append(places, fmt.Sprintf("replace %s=%s at %s", name, v.Value, v.Source))
			}
		}
		if len(places) == known {
			places = append(places, "add "+name+" to [OSEv3:vars]")
		}
	}
	return "In the inventory, " + strings.Join(places, "; ") + "."
}
