package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io"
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

// TestRecordedFixes carries out every fix of the recorded commands that
// fail or drift: all the public reports, and a sample of the rest. With -v it
// says how many get a fix.
func TestRecordedFixes(t *testing.T) {
	const sampled = 120 // of each generated file
	for _, file := range append(repotest.RecordedGlob(t, "yum", "*.jsonl"), repotest.Recorded(t, "field-reports.jsonl")) {
		cases := readJSONLines[json.RawMessage](t, file)
		if !*allFixes && !strings.HasSuffix(file, "reports.jsonl") {
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
			cases = cases[:min(len(cases), sampled)]
		}
		counts := map[string]int{}
		for _, line := range cases {
			var c struct {
				yumCase
				Manager pkgconf.Manager
			}
			var asDNF dnfCase
			if err := errors.Join(json.Unmarshal(line, &c), json.Unmarshal(line, &asDNF)); err != nil {
				t.Fatal(err)
			}
			if !*allFixes && c.Pins == nil && c.Expect.Outcome != plan.OutcomeError {
				continue
			}
			t.Run(c.ID, func(t *testing.T) {
				if c.Manager == pkgconf.DNF {
					counts[c.proveFixes(t, asDNF.write(t))]++
					return
				}
				// A few were recorded with yum on EL9's builds.
				dir := c.write(t)
				if must(inventory.LoadHost(filepath.Join(dir, "hosts", "host"))).Manager != pkgconf.DNF {
					counts[c.proveFixes(t, dir)]++
				}
			})
		}
		t.Logf("%s: %v", filepath.Base(file), counts)
	}
}

// proveFixes returns the best that the case gets, in a few words.
func (c yumCase) proveFixes(t *testing.T, dir string) string {
	options := []string{"--no-cache"}
	for packages, version := range c.Pins {
		options = append(options, "--pin", packages+"="+version)
	}
	var printed bytes.Buffer
	first := []string{"updrift", "simulate", "--format", "json", "--host", filepath.Join(dir, "hosts", "host"), "--snapshot", filepath.Join(dir, "repos")}
	if run(t.Context(), slices.Concat(first, options, []string{"--"}, c.Command), &printed, io.Discard) == statusUsage {
		return "a command that is not modelled"
	}
	p := must(plan.Read(&printed))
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
	removes := func(f plan.Fix) bool {
		return strings.Contains(kindsOf(f), "remove") || slices.Contains(f.Actions[0].Values, "--allowerasing")
	}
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
