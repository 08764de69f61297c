package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// glob returns the matches of a pattern, of which there must be some.
func glob(t *testing.T, pattern string) []string {
	t.Helper()
	matches, err := filepath.Glob(pattern)
	if err != nil || len(matches) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return matches
}

// planOf runs a command that prints a plan, and reads that back.
func planOf(t *testing.T, command string, args ...string) (*plan.Plan, status) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	code := run(t.Context(), slices.Concat([]string{"updrift", command, "--format", "json"}, args), &stdout, &stderr)
	p, err := plan.Read(&stdout)
	if err != nil {
		t.Fatalf("updrift %s %s: exit status %d: %s%v", command, strings.Join(args, " "), code, &stderr, err)
	}
	return p, code
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readJSON[T any](t *testing.T, path string) (value T) {
	t.Helper()
	if err := json.Unmarshal(must(os.ReadFile(path)), &value); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return value
}

func readJSONLines[T any](t *testing.T, path string) (values []T) {
	t.Helper()
	for line := range bytes.Lines(must(os.ReadFile(path))) {
		var value T
		if err := json.Unmarshal(line, &value); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		values = append(values, value)
	}
	return values
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// stanza returns a package as a complete packages.txt has it.
func stanza(h index.Header) string {
	var b strings.Builder
	fmt.Fprintf(&b, "package %s\nsource %s\n", h.NEVRA, h.SourceRPM)
	for relation, list := range h.Relations.All() {
		for _, c := range list {
			fmt.Fprintf(&b, "%s %s\n", relation, c)
		}
	}
	for _, path := range h.Files {
		fmt.Fprintf(&b, "file %s\n", path)
	}
	return b.String()
}

// withRule returns a plan's findings of one rule.
func withRule(p *plan.Plan, rule plan.Rule) []plan.Finding {
	return slices.DeleteFunc(slices.Clone(p.Findings), func(f plan.Finding) bool { return f.Rule != rule })
}

// checkExplained wants every change to lead back to an argument of its
// command, and `why` to tell that story.
func checkExplained(t *testing.T, p *plan.Plan) {
	t.Helper()
	for _, g := range p.Groups {
		for _, step := range g.Steps {
			for _, id := range step.Moves {
				c := p.Moves[id]
				for p.Moves[id].Parent != nil {
					id = *p.Moves[id].Parent
				}
				if root := p.Moves[id]; root.Reason != plan.Requested || !slices.Contains(step.Command, root.Argument) {
					t.Fatalf("%s: %+v does not lead back to an argument of %q", step.Task, c, step.Command)
				}
				first := p.Chain(&g, id)[0]
				why := must(p.Why(c.Name(), g.Hosts[0]))
				if !slices.ContainsFunc(why[0].Events, func(e plan.Event) bool { return slices.Contains(e.Chain, first) }) {
					t.Fatalf("why %s lacks %q: %+v", c.Name(), first, why)
				}
			}
		}
	}
}
