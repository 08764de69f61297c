package main

import (
	"bytes"
	"flag"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
)

// stdoutOf returns the standard output of a command line that must succeed.
func stdoutOf(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if code := run(t.Context(), append([]string{"updrift"}, args...), &stdout, &stderr); code != statusOK || stderr.Len() > 0 {
		t.Fatalf("updrift %s: exit status %d: %s", strings.Join(args, " "), code, &stderr)
	}
	return stdout.String()
}

// toolOutput runs another program, or skips the test for the lack of it.
func toolOutput(t *testing.T, program string, args ...string) string {
	t.Helper()
	repotest.Need(t, program)
	out, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out)
}

func TestHelp(t *testing.T) {
	topics := [][]string{nil}
	for _, c := range commands() {
		topics = append(topics, []string{c.Name})
	}
	for _, topic := range topics {
		name := strings.Join(append([]string{"updrift"}, topic...), " ")
		help := stdoutOf(t, append(topic, "--help")...)
		if other := stdoutOf(t, append([]string{"help"}, topic...)...); other != help {
			t.Errorf("%s: the help command prints another text than --help:\n%s", name, other)
		}
		if !regexp.MustCompile(`\nExamples?:\n  ` + name + `\b`).MatchString(help) {
			t.Errorf("%s: the help has no example", name)
		}
		if !regexp.MustCompile(`\nExit status:\n  0  .+\n  1  .+\n  2  .+\n`).MatchString(help) {
			t.Errorf("%s: the help lacks the exit statuses", name)
		}
		for line := range strings.SplitSeq(help, "\n") {
			if len(line) > 80 {
				t.Errorf("%s: a line of the help is wider than 80 columns: %s", name, line)
			}
		}
	}
}

func TestHelpLeadsWithTheNetworkAndTheCommonFlags(t *testing.T) {
	top := strings.Join(strings.Fields(strings.Join(strings.Split(stdoutOf(t, "plan", "--help"), "\n")[:34], " ")), " ")
	if !regexp.MustCompile(`Network: it fetches .*--check-registry.* -i, --inventory .*--hosts .*--snapshot .*-o, --output .*--verbose`).MatchString(top) {
		t.Errorf("the help starts: %s", top)
	}
	if strings.Contains(stdoutOf(t, "show", "--help"), "Network") {
		t.Error("show speaks of the network")
	}
}

func TestHelpExamplesParse(t *testing.T) {
	example := regexp.MustCompile(`(?m)^  updrift ([^>&\n]+)`)
	for _, c := range commands() {
		for _, line := range example.FindAllStringSubmatch(strings.ReplaceAll(c.Description, "\\\n", ""), -1) {
			app := newApp(io.Discard, io.Discard)
			args := must(flagsFirst(app, append([]string{"updrift"}, must(shellquote.Split(line[1]))...)))
			set := flag.NewFlagSet(args[1], flag.ContinueOnError)
			set.SetOutput(io.Discard)
			for _, f := range app.Command(args[1]).Flags {
				if err := f.Apply(set); err != nil {
					t.Fatal(err)
				}
			}
			if err := set.Parse(args[2:]); err != nil {
				t.Errorf("updrift %s: %v", line[1], err)
			}
		}
	}
}

func TestVersionOfModule(t *testing.T) {
	for module, want := range map[string]string{
		"(devel)":                            release,
		"":                                   release,
		"v1.2.3":                             "1.2.3",
		"v1.3.0-rc1":                         "1.3.0-rc1",
		"v0.0.0-20310102030405-0123456789ab": release + "+0123456789ab",
		"v1.2.4-0.20310102030405-0123456789ab+dirty": release + "+0123456789ab.dirty",
	} {
		if got := versionOfModule(module); got != want {
			t.Errorf("versionOfModule(%q) = %q, want %q", module, got, want)
		}
	}
}

func TestManPage(t *testing.T) {
	page := filepath.Join(t.TempDir(), "updrift.1")
	writeFile(t, page, stdoutOf(t, "man"))
	if warnings := toolOutput(t, "groff", "-man", "-Tascii", "-ww", "-z", page); warnings != "" {
		t.Errorf("groff warns:\n%s", warnings)
	}
	words := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	text := words(toolOutput(t, "groff", "-man", "-Tascii", "-P-cbou", page))
	for _, c := range commands() {
		want := []string{synopsis(c), c.Description}
		for _, group := range optionGroups(c.Flags) {
			for _, o := range group.options {
				want = append(want, o.label()+" "+o.Usage)
			}
		}
		for _, part := range want {
			if !strings.Contains(text, words(part)) {
				t.Errorf("the man page lacks, for %s: %s", c.Name, part)
			}
		}
	}
}

// Each driver loads the script in its first argument, and prints what the
// shell offers at the end of the line in its second.
const (
	bashDriver = `source "$1"; read -ra COMP_WORDS <<<"$2"
COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _updrift; printf '%s\n' "${COMPREPLY[@]}"`

	fishDriver = `source $argv[1]; complete -C $argv[2] | cut -f1`

	// zsh completes only at a terminal, where a widget saves the last word and exits.
	zshDriver = `zmodload zsh/zpty; cd ${1:h}; zpty shell zsh -f -i
zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -C -d $PWD/dump; bindkey -e'
zpty -w shell 'save() { zle complete-word; print -r -- ${${${=BUFFER}[-1]}%=} >word; BUFFER=exit; zle accept-line }'
zpty -w shell 'zle -N save; bindkey @ save; print RE""ADY'
zpty -r shell seen '*READY*'; zpty -w -n shell "$2@"
while zpty -r shell seen; do :; done; cat word`
)

func TestCompletion(t *testing.T) {
	for shell, driver := range map[string][]string{
		"bash": {"-c", bashDriver, "bash"},
		"fish": {"--no-config", "-c", fishDriver},
		"zsh":  {"-f", "-c", zshDriver, "zsh"},
	} {
		t.Run(shell, func(t *testing.T) {
			script := filepath.Join(t.TempDir(), "_updrift")
			writeFile(t, script, stdoutOf(t, "completion", shell))
			for line, want := range map[string]string{
				"updrift sh":                "show",
				"updrift --ver":             "--version",
				"updrift plan -i x --assum": "--assume-installed",
				"updrift plan --fail-on n":  "never",
				"updrift why --format j":    "json",
				"updrift inspect r":         "repo",
				"updrift example pinn":      "pinned-upgrade",
			} {
				got := toolOutput(t, shell, append(slices.Clone(driver), script, line)...)
				if got != want+"\n" {
					t.Errorf("%q offers %q, want %s", line, got, want)
				}
			}
		})
	}
}
