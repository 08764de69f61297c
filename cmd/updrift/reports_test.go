package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/updrift/updrift/fixtures"
)

const howToUpdate = "go test ./cmd/updrift -run Golden -update"

func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		writeFile(t, path, got)
	}
	if diff := cmp.Diff(string(must(os.ReadFile(path))), got); diff != "" {
		t.Errorf("%s (-want +got); if that is right, run: %s\n%s", filepath.Base(path), howToUpdate, diff)
	}
}

// Each example's report, as one screen and whole.
func TestGoldenReports(t *testing.T) {
	dir := must(filepath.Abs("testdata/reports"))
	for _, example := range fixtures.Examples() {
		t.Run(example.Name, func(t *testing.T) {
			enterExample(t, example.Name)
			runReporting(t, slices.Concat([]string{"plan", "-o", "plan.json"}, example.Args)...)
			screen := expect(t, statusOK, "show plan.json")
			if lines := strings.Count(screen, "\n"); lines > 50 {
				t.Errorf("the report has %d lines", lines)
			}
			golden(t, filepath.Join(dir, example.Name+".txt"), screen)
			golden(t, filepath.Join(dir, example.Name+".verbose.txt"), expect(t, statusOK, "show plan.json --verbose"))
		})
	}
}

// The README shows the main example's report, down to the end of its table.
func TestGoldenReadme(t *testing.T) {
	path := must(filepath.Abs("../../README.md"))
	enterExample(t, "pinned-upgrade")
	out := expect(t, statusFindings, "plan -i inventory.ini --hosts hosts --snapshot repos")
	top := strings.Join(strings.SplitN(out, "\n\n", 4)[:3], "\n\n")
	readme := string(must(os.ReadFile(path)))
	at := regexp.MustCompile("(?s)```text\n(.*?)\n```").FindStringSubmatchIndex(readme)
	golden(t, path, readme[:at[2]]+top+readme[at[3]:])
}
