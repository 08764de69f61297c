package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/planner/plan"
)

// TestFieldReports replays public reports of both managers, and wants the word
// that matters in what the plan says of them.
func TestFieldReports(t *testing.T) {
	words := map[string]string{
		"field/36-security-major-jump":       "docker",
		"field/44-podman-blocks-docker":      "obsoletes runc",
		"field/45-module-hides-pgdg":         "postgresql:10",
		"field/46-epoch-bump":                "epoch",
		"field/46-epoch-bump-goes-backwards": "epoch",
	}
	file := repotest.Recorded(t, "field-reports.jsonl")
	asYum, managers := readJSONLines[yumCase](t, file), readJSONLines[struct{ Manager plan.Manager }](t, file)
	for i, c := range readJSONLines[dnfCase](t, file) {
		t.Run(c.ID, func(t *testing.T) {
			write := c.write
			if managers[i].Manager == "yum" {
				write = asYum[i].write
			}
			options := []string{"--no-cache"}
			for name, version := range c.Pins {
				options = append(options, "--pin", name+"="+version)
			}
			p := simulateIn(t, write(t), options, c.Command)
			if end := p.End(&p.Groups[0]); p.Outcome != c.Expect.Outcome || !slices.Equal(end, c.Expect.After) || p.Verdict == plan.Unknown {
				t.Errorf("%s (%s), ending on %s; want %+v", p.Outcome, p.Summary, end, c.Expect)
			}
			if said := fmt.Sprint(p.Findings); !strings.Contains(said, words[c.ID]) {
				t.Errorf("no word of %q in %s", words[c.ID], said)
			}
		})
	}
}
