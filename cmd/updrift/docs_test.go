package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/planner/plan"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(?:sh)?\n(.*?)^```")
	// reachesOut marks the commands that would contact a host or a registry.
	reachesOut = regexp.MustCompile(`^updrift collect -i|--check-registry|https?://|--client-cert`)
)

func manual(t *testing.T) map[string]string {
	pages := map[string]string{}
	for _, path := range append(glob(t, "../../docs/*.md"), "../../README.md") {
		pages[must(filepath.Abs(path))] = string(must(os.ReadFile(path)))
	}
	return pages
}

// TestManualCommands runs each page's commands, in order, in the main example
// with its repositories on loopback. Of those that would reach further, only
// the flags are checked.
func TestManualCommands(t *testing.T) {
	ran := 0
	for path, page := range manual(t) {
		lines := commandsIn(page)
		if len(lines) == 0 || filepath.Base(path) == "patch-window.md" { // which has a test of its own
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			enterExample(t, "pinned-upgrade")
			serveMirror(t, "", unwrapped)
			expect(t, statusFindings, "plan -i inventory.ini --hosts hosts --snapshot repos -o plan.json -o json=approved.json -o json=today.json")
			for _, line := range lines {
				words := must(shellquote.Split(line))
				var out bytes.Buffer
				switch {
				case words[0] == "cd":
					t.Chdir(words[1])
				case reachesOut.MatchString(line):
					checkFlags(t, words)
				case slices.Contains([]status{statusError, statusUsage}, run(t.Context(), words, &out, &out)):
					t.Errorf("%s\n%s", line, &out)
				}
				ran++
			}
		})
	}
	if ran == 0 {
		t.Error("the manual shows no command")
	}
}

func commandsIn(page string) []string {
	var lines []string
	for _, block := range fencedBlock.FindAllStringSubmatch(regexp.MustCompile("(?ms)^```(yaml|json|groovy|text)\n.*?^```").ReplaceAllString(page, ""), -1) {
		for line := range strings.Lines(strings.ReplaceAll(block[1], "\\\n", "")) {
			line = regexp.MustCompile(`\s+[#>|] .*`).ReplaceAllString(strings.TrimSpace(line), "")
			if strings.HasPrefix(line, "updrift ") || strings.HasPrefix(line, "cd ") && len(lines) > 0 {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func checkFlags(t *testing.T, words []string) {
	app := newApp(io.Discard, io.Discard)
	for _, command := range app.Commands {
		command.Action = func(*cli.Context) error { return nil }
	}
	if err := app.Run(must(flagsFirst(app, words))); err != nil {
		t.Errorf("%q: %v", words, err)
	}
}

func TestManualLinks(t *testing.T) {
	pages := manual(t)
	for path, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)(?:#([^)]*))?\)`).FindAllStringSubmatch(page, -1) {
			target := filepath.Join(filepath.Dir(path), link[1])
			headings := regexp.MustCompile(`[^a-z0-9#\n -]`).ReplaceAllString(strings.ToLower(pages[target]), "")
			if _, err := os.Stat(target); err != nil || link[2] != "" && !strings.Contains(strings.ReplaceAll(headings, " ", "-"), "#-"+link[2]+"\n") {
				t.Errorf("%s: %s leads nowhere", filepath.Base(path), link[0])
			}
		}
		if readme := pages[must(filepath.Abs("../../README.md"))]; page != readme && !strings.Contains(readme, "(docs/"+filepath.Base(path)+")") {
			t.Errorf("the README does not list %s", filepath.Base(path))
		}
	}
}

func TestManualHasEveryRule(t *testing.T) {
	page := string(must(os.ReadFile("../../docs/rules.md")))
	for _, rule := range plan.Rules() {
		if !strings.Contains(page, "\n| `"+string(rule)+"` |") {
			t.Errorf("rules.md has no row for %s", rule)
		}
	}
}
