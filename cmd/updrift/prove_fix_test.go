package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/kballard/go-shellquote"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

const versionlockConf = "[main]\nenabled = 1\nlocklist = /etc/yum/pluginconf.d/versionlock.list\n"

// proveFix carries out a fix, as it is printed and twice over, on a copy of a
// directory with hosts, repos and perhaps inventory.ini. Planning again must give
// the promised verdict. The undo, twice over too, must leave the hosts' files as
// they began. The plan before may be nil, unless a recipe is to be edited.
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
		case a.Kind == plan.FixHoldBack:
			withdraw(t, filepath.Join(scratch, "repos", a.Repo), a.Values)
		case len(a.Edit) > 0 && before != nil && before.Kind == plan.KindRecipe:
			setCommand(t, filepath.Join(scratch, "recipe.yml"), a.Step, a.Edit[0])
		}
	}
	paste := func() map[string]string {
		for _, a := range fix.Actions {
			runOnHosts(t, scratch, a.Hosts, a.Commands)
		}
		return hostFiles(t, scratch)
	}
	if diff := cmp.Diff(paste(), paste()); diff != "" {
		t.Errorf("%s: pasted again, it changes:\n%s", fix.Summary, diff)
	}
	if p := planAgain(scratch); p.Verdict != fix.Verdict {
		t.Fatalf("%s: promised %s, but planning again gives %s: %s", fix.Summary, fix.Verdict, p.Verdict, p.Summary)
	}
	for _, a := range slices.Backward(fix.Actions) {
		runOnHosts(t, scratch, a.Hosts, slices.Repeat(a.Undo, 2))
	}
	irreversible := slices.ContainsFunc(fix.Actions, func(a plan.FixAction) bool { return len(a.Irreversible) > 0 })
	if diff := cmp.Diff(hostFiles(t, dir), hostFiles(t, scratch)); (diff != "") != irreversible {
		t.Errorf("%s: called irreversible: %t; undone, it leaves:\n%s", fix.Summary, irreversible, diff)
	}
}

var listedPackage = regexp.MustCompile(`(?m)^package .*$`)

// hostFiles returns the text of each file of the hosts, or where it links to. Of
// a listing it is the builds, in order.
func hostFiles(t *testing.T, dir string) map[string]string {
	files, root := map[string]string{}, os.DirFS(filepath.Join(dir, "hosts"))
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
		case entry.Type() == fs.ModeSymlink:
			files[name] = "-> " + must(fs.ReadLink(root, name))
		case entry.Name() == "packages.txt":
			files[name] = strings.Join(slices.Sorted(slices.Values(listedPackage.FindAllString(string(must(fs.ReadFile(root, name))), -1))), "\n")
		default:
			files[name] = string(must(fs.ReadFile(root, name)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func withAllFiles(r *index.Repository, p index.Package) index.Header {
	h := p.Header()
	files, _ := r.Files(p) // some repositories have no file lists
	h.Files = slices.Compact(slices.Sorted(slices.Values(append(h.Files, files...))))
	return h
}

// withdraw writes a repository anew, without some builds.
func withdraw(t *testing.T, dir string, builds []string) {
	r := must(repotest.Open("", dir))
	var headers []index.Header
	for p := range r.Index().All() {
		if !slices.Contains(builds, p.String()) {
			headers = append(headers, withAllFiles(r, p))
		}
	}
	files := map[string][]byte{"primary.xml": repotest.Primary(headers), "filelists.xml": repotest.FileLists(headers)}
	if modules, err := os.ReadFile(filepath.Join(dir, "repodata", "modules.yaml")); err == nil {
		files["modules.yaml"] = modules
	}
	removing(dir)(t)
	repotest.WriteFiles(t, dir, files)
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
// host's directory, and stands in for the package manager.
func runOnHosts(t *testing.T, dir string, hosts, commands []string) {
	t.Helper()
	for _, name := range hosts {
		host := filepath.Join(dir, "hosts", name)
		for _, command := range commands {
			switch words := unguarded(host, must(shellquote.Split(command))); words[0] {
			case "true":
			case "yum", "dnf":
				runYum(t, host, filepath.Join(dir, "repos"), words)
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

// unguarded answers the question that a line may first put to rpm, and returns
// what is then run.
func unguarded(host string, words []string) []string {
	at := slices.Index(words, "rpm")
	if at < 0 {
		return words
	}
	or := slices.Index(words, "||")
	listing := regexp.MustCompile(`-\d+:`).ReplaceAllString(string(must(os.ReadFile(filepath.Join(host, "packages.txt")))), "-")
	lacks := slices.ContainsFunc(words[at+3:or], func(build string) bool { return !strings.Contains(listing, "package "+build+"\n") })
	if lacks == (words[0] == "!") {
		return []string{"true"}
	}
	return words[or+1:]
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
	if p.Outcome == plan.OutcomeError {
		t.Fatalf("%s: %s", command, p.Summary)
	}
	applyChanges(t, host, repos, p.Changes)
	for name, m := range p.Modules {
		file := filepath.Join(host, "etc/dnf/modules.d", name+".module")
		if writeFile(t, file, fmt.Sprintf("[%s]\nname=%[1]s\nstream=%s\nstate=%s\n", name, m.Stream, m.State)); m.State == plan.ModuleReset {
			removing(file)(t)
		}
	}
}

func applyChanges(t *testing.T, host, repos string, changes []plan.Change) {
	file := filepath.Join(host, "packages.txt")
	text := string(must(os.ReadFile(file)))
	for _, c := range changes {
		text = regexp.MustCompile(`(?m)^package `+regexp.QuoteMeta(string(c.From))+`\n((source|provides|requires|conflicts|obsoletes|file|buildtime|reason) .*\n)*`).ReplaceAllString(text, "")
		if c.To != "" && !strings.Contains(text, "package "+string(c.To)+"\n") {
			r := must(repotest.Open(c.Repo, filepath.Join(repos, c.Repo)))
			builds := r.Index().Named(c.To.Name())
			text += stanza(withAllFiles(r, builds[slices.IndexFunc(builds, func(p index.Package) bool { return p.String() == string(c.To) })]))
			if strings.Contains(text, "\nreason ") {
				text += "reason user\n"
			}
		}
		for name, content := range pluginFiles[c.To.Name()] {
			writeFile(t, filepath.Join(host, "etc/yum/pluginconf.d", name), content)
		}
		for name := range pluginFiles[c.From.Name()] {
			if err := os.Remove(filepath.Join(host, "etc/yum/pluginconf.d", name)); err != nil {
				t.Fatal(err)
			}
		}
	}
	if text = strings.TrimPrefix(text, "empty\n"); text == "" {
		text = "empty\n"
	}
	writeFile(t, file, text)
}

// pluginFiles holds what the plugins' packages ship.
var pluginFiles = map[string]map[string]string{
	"yum-plugin-versionlock": {"versionlock.conf": versionlockConf, "versionlock.list": ""},
	"yum-plugin-priorities":  {"priorities.conf": "[main]\nenabled = 1\n"},
}
