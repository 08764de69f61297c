package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

const versionlockConf = "[main]\nenabled = 1\nlocklist = /etc/yum/pluginconf.d/versionlock.list\n"

// proveFix carries out a fix, as it is printed, on a copy of a directory with
// inventory.ini, hosts and repos. Planning again must give the promised verdict.
// If the plan before is given, the printed undo must lead back to its findings.
func proveFix(t *testing.T, dir string, before *plan.Plan, fix plan.Fix, planAgain func(dir string) *plan.Plan) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the printed commands need GNU sed")
	}
	scratch := t.TempDir()
	if err := os.CopyFS(scratch, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	for _, a := range fix.Actions {
		switch {
		case a.Kind == plan.FixSet:
			setVariables(t, filepath.Join(scratch, "inventory.ini"), a.Edit)
		case a.Kind == plan.FixAmend && before != nil && before.Kind == plan.KindRecipe:
			setCommand(t, filepath.Join(scratch, "recipe.yml"), a.Step, a.Edit[0])
		}
		runOnHosts(t, scratch, a.Hosts, a.Commands)
	}
	if p := planAgain(scratch); p.Verdict != fix.Verdict {
		t.Fatalf("%s: promised %s, but planning again gives %s: %s", fix.Summary, fix.Verdict, p.Verdict, p.Summary)
	}

	// Going back to a build needs a repository that has it, which there may not be.
	if before == nil || slices.ContainsFunc(fix.Actions, func(a plan.FixAction) bool {
		return len(a.Undo) == 0 || a.Kind == plan.FixRun && a.Values[1] != "yum-plugin-versionlock"
	}) {
		return
	}
	for _, a := range slices.Backward(fix.Actions) {
		runOnHosts(t, scratch, a.Hosts, a.Undo)
	}
	if p := planAgain(scratch); p.Verdict != before.Verdict || !slices.EqualFunc(p.Findings, before.Findings, func(a, b plan.Finding) bool { return a.Key == b.Key }) {
		t.Errorf("%s: undone, the plan says %s: %s", fix.Summary, p.Verdict, p.Summary)
	}
}

func setVariables(t *testing.T, inventory string, lines []string) {
	text := string(must(os.ReadFile(inventory)))
	for _, line := range lines {
		name, _, _ := strings.Cut(line, "=")
		text = regexp.MustCompile(`(?m)^`+name+`=.*\n`).ReplaceAllString(text, "")
		text = strings.Replace(text, "[OSEv3:vars]\n", "[OSEv3:vars]\n"+line+"\n", 1)
	}
	writeFile(t, inventory, text)
}

// setCommand rewrites a step of a sketch's recipe, which has a line for each.
func setCommand(t *testing.T, recipe string, step int, command string) {
	lines := strings.Split(string(must(os.ReadFile(recipe))), "\n")
	lines[1+step] = fmt.Sprintf("- {hosts: all, yum: %q}", command)
	writeFile(t, recipe, strings.Join(lines, "\n"))
}

// runOnHosts gives edits of files to a real shell, with /etc moved into the
// host's directory, and stands in for the programs that only EL7 has.
func runOnHosts(t *testing.T, dir string, hosts, commands []string) {
	t.Helper()
	for _, name := range hosts {
		host := filepath.Join(dir, "hosts", name)
		for _, command := range commands {
			switch words := must(shellquote.Split(command)); words[0] {
			case "yum":
				runYum(t, host, filepath.Join(dir, "repos"), words)
			case "yum-config-manager":
				for _, id := range words[2:] {
					switchRepo(t, host, words[1], id)
				}
			case "subscription-manager":
				for _, word := range words[2:] {
					verb, id, _ := strings.Cut(word, "=")
					switchRepo(t, host, verb, id)
				}
			default:
				sh := exec.Command("sh", "-ec", strings.ReplaceAll(command, " /etc/", " etc/"))
				sh.Dir = host
				if out, err := sh.CombinedOutput(); err != nil {
					t.Fatalf("%s: %v: %s", command, err, out)
				}
			}
		}
	}
}

func switchRepo(t *testing.T, host, option, id string) {
	enabled := regexp.MustCompile(`(?s)(\[` + regexp.QuoteMeta(id) + `\].*?\nenabled ?= ?)\w+`)
	for _, file := range glob(t, filepath.Join(host, "etc/yum.repos.d/*.repo")) {
		value := map[string]string{"--enable": "1", "--disable": "0"}[option]
		writeFile(t, file, enabled.ReplaceAllString(string(must(os.ReadFile(file))), "${1}"+value))
	}
}

// runYum makes a simulated command's changes to a host's packages.txt.
func runYum(t *testing.T, host, repos string, command []string) {
	t.Helper()
	p, _ := planOf(t, "simulate", slices.Concat([]string{"--no-cache", "--no-fixes", "--host", host, "--snapshot", repos, "--"}, command)...)
	if p.Outcome != plan.OutcomeChanges {
		t.Fatalf("%s: %s", command, p.Summary)
	}
	applyChanges(t, host, repos, p.Changes)
}

func applyChanges(t *testing.T, host, repos string, changes []plan.Change) {
	file := filepath.Join(host, "packages.txt")
	text := string(must(os.ReadFile(file)))
	for _, c := range changes {
		text = regexp.MustCompile(`(?m)^package `+regexp.QuoteMeta(string(c.From))+`\n((source|provides|requires|conflicts|obsoletes|file) .*\n)*`).ReplaceAllString(text, "")
		if c.To != "" {
			builds := must(repotest.Open(c.Repo, filepath.Join(repos, c.Repo))).Index().Named(c.To.Name())
			text += stanza(builds[slices.IndexFunc(builds, func(p index.Package) bool { return p.String() == string(c.To) })].Header())
		}
		if c.To.Name() == "yum-plugin-versionlock" {
			writeFile(t, filepath.Join(host, "etc/yum/pluginconf.d/versionlock.conf"), versionlockConf)
		}
	}
	writeFile(t, file, text)
}
