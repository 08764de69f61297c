package main

import (
	"flag"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

var allFixes = flag.Bool("all-fixes", false, "prove the fixes of the whole yum corpus, and not of a sample")

// TestRecordedFixes carries out every fix of the recorded yum commands that
// fail or drift: all the public reports, and a sample of the rest. With -v it
// says how many get a fix.
func TestRecordedFixes(t *testing.T) {
	const sampled = 120 // of each generated file
	for _, file := range append(repotest.RecordedGlob(t, "yum", "*.jsonl"), repotest.Recorded(t, "field-reports.jsonl")) {
		cases := readJSONLines[struct {
			yumCase
			Manager string
		}](t, file)
		if !*allFixes && !strings.HasSuffix(file, "reports.jsonl") {
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
			cases = cases[:min(len(cases), sampled)]
		}
		counts := map[string]int{}
		for _, c := range cases {
			// Without a pin, or a version in the command, only a failure is an error.
			if c.Manager == "dnf" || !*allFixes && c.Pins == nil && c.Expect.Outcome != plan.OutcomeError {
				continue
			}
			t.Run(c.ID, func(t *testing.T) { counts[c.proveFixes(t)]++ })
		}
		t.Logf("%s: %v", filepath.Base(file), counts)
	}
}

// proveFixes returns the best that the case gets, in a few words.
func (c yumCase) proveFixes(t *testing.T) string {
	options := []string{"--no-cache"}
	for packages, version := range c.Pins {
		options = append(options, "--pin", packages+"="+version)
	}
	dir := c.write(t)
	if h, err := inventory.LoadHost(filepath.Join(dir, "hosts", "host")); err == nil && h.Manager == pkgconf.DNF {
		return "not a yum host"
	}
	p := simulateIn(t, dir, options, c.Command)
	for _, fix := range p.Fixes {
		command := c.Command
		for _, a := range fix.Actions {
			if len(a.Edit) > 0 {
				command = must(shellquote.Split(a.Edit[0]))
			}
		}
		proveFix(t, dir, nil, fix, func(dir string) *plan.Plan {
			again := simulateIn(t, dir, append(options, "--no-fixes"), command)
			if again.Verdict == plan.Clean {
				c.checkInstalled(t, fix, again.End(&again.Groups[0]))
			}
			return again
		})
	}
	removes := func(f plan.Fix) bool { return strings.Contains(kindsOf(f), "remove") }
	switch {
	case p.FixSearch == "":
		return "nothing to fix"
	case len(p.Fixes) == 0:
		t.Log(p.FixSearch, c.Command, p.Summary)
		return string(p.FixSearch)
	case p.Fixes[0].Verdict != plan.Clean:
		return "cured in part"
	case removes(p.Fixes[0]):
		t.Log("removal", c.Command, p.Summary)
		return "a fix that removes"
	}
	return "a fix that removes nothing"
}

// checkInstalled wants, for each name that the command installs, a package at
// the end that has, provides or obsoletes it.
func (c yumCase) checkInstalled(t *testing.T, fix plan.Fix, end []plan.Package) {
	if !slices.Contains(c.Command, "install") || slices.Contains(c.Command, "swap") {
		return
	}
	packages := slices.Clone(c.Installed)
	for _, r := range c.Repos {
		packages = append(packages, r.Packages...)
	}
	for _, asked := range packages {
		name := plan.Package(asked.NEVRA).Name()
		if i := slices.Index(c.Command, name); i > 0 && c.Command[i-1] != "-x" && c.Command[i-1] != "--exclude" && !slices.ContainsFunc(packages, func(p yumPackage) bool {
			h := p.header()
			return slices.Contains(end, plan.Package(h.NEVRA.String())) &&
				slices.ContainsFunc(slices.Concat(h.Relations[index.Provides], h.Relations[index.Obsoletes]), func(c index.Capability) bool { return c.Name == name })
		}) {
			t.Errorf("%s: %s is not installed in the end", fix.Summary, name)
		}
	}
}
