package fixes

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/recipe"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
)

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

func switchPlugin(value string) string {
	return shell("sed", "-i", "-E", `s/^enabled\s*=.*/enabled = `+value+"/", lockConf)
}

// inSection is the sed address of the action's section of its file.
func (a action) inSection() string {
	return `/^\[` + sedLiteral(a.section) + `\]/,/^\[/`
}

func (a action) addWords() []string {
	header, _, _ := strings.Cut(a.inSection(), ",")
	words := strings.NewReplacer(`\`, `\\`, `&`, `\&`, `/`, `\/`).Replace(strings.Join(a.values, " "))
	return []string{
		shell("sed", "-n", "-E", a.inSection()+"p", a.file) + " | " + shell("grep", "-q", `^exclude\s*=`) + " || " +
			shell("sed", "-i", "-E", header+"a exclude=", a.file),
		shell("sed", "-i", "-E", a.inSection()+`s/^exclude\s*=.*/& `+words+"/", a.file),
	}
}

func (a action) removeWords() []string {
	var commands []string
	for _, word := range a.values {
		script := a.inSection() + `{/^(exclude|\s)/s/([=,[:space:]])` + sedLiteral(word) + `([,[:space:]]|$)/\1/g}`
		commands = append(commands, shell("sed", "-i", "-E", script, a.file))
	}
	return commands
}

// addLines starts with an empty line, in case the file's last one is not ended.
func (a action) addLines() []string {
	return []string{shell(append([]string{"printf", `\n%s`}, append(slices.Clone(a.values), "")...)...) + " >> " + shell(a.file)}
}

func (a action) removeLines() []string {
	var commands []string
	for _, line := range a.values {
		commands = append(commands, shell("sed", "-i", "-E", `/^\s*`+sedLiteral(line)+`\s*$/d`, a.file))
	}
	return commands
}

// switchRepos goes through subscription-manager for the file that it owns,
// since it writes that file anew.
func (a action) switchRepos(verb string) []string {
	if path.Base(a.file) != "redhat.repo" {
		return []string{shell(append([]string{"yum-config-manager", "--" + verb}, a.values...)...)}
	}
	words := []string{"subscription-manager", "repos"}
	for _, id := range a.values {
		words = append(words, "--"+verb+"="+id)
	}
	return []string{shell(words...)}
}

func yumLine(args []string) string { return shell(append([]string{"yum", "-y"}, args...)...) }

// undoRun returns the commands that lead from one state back to the other.
// Those that bring a build back need a repository that still has it.
func undoRun(before, after *replay.State) []string {
	var back, added []string
	for _, p := range difference(before.Installed, after.Installed) {
		back = append(back, buildSpec(p))
	}
	verb := "install"
	for _, p := range difference(after.Installed, before.Installed) {
		if was := before.Installed.Named(p.Name()); len(was) == 0 {
			added = append(added, p.Name())
		} else if was[0].EVR().Compare(p.EVR()) < 0 {
			verb = "downgrade"
		}
	}
	var commands []string
	if len(back) > 0 {
		commands = append(commands, yumLine(slices.Concat([]string{verb, "--disableexcludes=main"}, back)))
	}
	if len(added) > 0 {
		commands = append(commands, yumLine(append([]string{"remove"}, added...)))
	}
	return commands
}

func buildSpec(p repo.Package) string {
	return p.Name() + "-" + p.EVR().Version + "-" + p.EVR().Release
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

func sedLiteral(s string) string { return strings.ReplaceAll(regexp.QuoteMeta(s), "/", `\/`) }

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_./:=,+@%-]+$`)

// shell quotes words for a POSIX shell. Single quotes read better in a ticket
// than a backslash before every special character.
func shell(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
