package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/fixtures"
	"github.com/updrift/updrift/planner/plan"
)

// damage is something done to one input.
type damage struct {
	kind, path string
	// text is what is left of a file that stays.
	text string
	// evident says that the input cannot be taken for another, whole one.
	evident bool
	where   string
}

func (d damage) String() string { return d.path + " " + d.kind + d.where }

// apply returns what takes the damage back.
func (d damage) apply(t *testing.T) (undo func()) {
	move := func(from, to string) {
		if err := os.Rename(from, to); err != nil {
			t.Fatal(err)
		}
	}
	move(d.path, "undamaged")
	if d.kind != "deleted" {
		writeFile(t, d.path, d.text)
	}
	return func() { move("undamaged", d.path) }
}

// damagesOf returns each kind of damage to each input of the example in the working directory.
// Where a file is cut, and which line goes, is random.
func damagesOf(e fixtures.Example, rng *rand.Rand) (all []damage) {
	var files []string
	for _, arg := range e.Args {
		_ = filepath.WalkDir(arg, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil: // a flag, or a value that is no path
			case !entry.IsDir():
				files = append(files, path)
			case filepath.Dir(path) == arg:
				all = append(all, damage{kind: "deleted", path: path, evident: true})
			}
			return nil
		})
	}
	for _, path := range files {
		text := string(must(os.ReadFile(path)))
		if text == "" {
			continue
		}
		metadata, listing := strings.HasPrefix(path, "repos/"), filepath.Base(path) == "packages.txt"
		lines := strings.SplitAfter(strings.TrimSuffix(text, "\n"), "\n")
		at, line := rng.IntN(len(text)), rng.IntN(len(lines))
		all = append(all,
			damage{kind: "deleted", path: path, evident: metadata || listing},
			damage{kind: "emptied", path: path, evident: metadata || listing},
			damage{"cut", path, text[:at], metadata || listing && !strings.HasSuffix(text[:at], "\n"), fmt.Sprintf(" after %q", text[max(0, at-40):at])},
			damage{"without a line", path, strings.Join(slices.Delete(slices.Clone(lines), line, line+1), "") + "\n", metadata, fmt.Sprintf(": %.80q", lines[line])},
		)
	}
	return all
}

// lacks returns the findings of one plan that another does not have, on a host or at all.
func lacks(p, of *plan.Plan) (keys []plan.Key) {
	for _, f := range of.Findings {
		for _, host := range append([]string{""}, f.Hosts...) {
			if !slices.ContainsFunc(p.Findings, func(g plan.Finding) bool { return g.Key == f.Key && (host == "" || slices.Contains(g.Hosts, host)) }) {
				keys = append(keys, f.Key)
			}
		}
	}
	return slices.Compact(keys)
}

// TestDamagedInputs looks for an exit status of 0 that hides a finding.
func TestDamagedInputs(t *testing.T) {
	tried, mattered := 0, 0
	for n, e := range quickExamples() {
		t.Run(e.Name, func(t *testing.T) {
			enterExample(t, e.Name)
			whole, _ := savePlan(t, e.Args, "whole.json")
			const verify = "verify whole.json --before --hosts hosts --snapshot repos --no-cache"
			expect(t, statusOK, verify)

			rng := rand.New(rand.NewPCG(uint64(n), *seed))
			all := damagesOf(e, rng)
			rng.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			// Hosts have the same files, so one case of each file and kind comes before any second.
			seen := map[string]int{}
			rank := map[damage]int{}
			for _, d := range all {
				key := filepath.Base(d.path) + d.kind
				if d.evident && d.kind == "deleted" {
					key = strings.Split(d.path, "/")[0] + filepath.Ext(d.path) + d.kind
				}
				rank[d], seen[key] = seen[key], seen[key]+1
			}
			slices.SortStableFunc(all, func(a, b damage) int { return rank[a] - rank[b] })
			for _, d := range all[:min(len(all), 3**rounds)] {
				undo := d.apply(t)
				p, code := savePlan(t, e.Args, "damaged.json")
				verified, _ := statusOf(t, verify)
				undo()
				same := p != nil && outcomeOf(p) == outcomeOf(whole)
				if tried++; same {
					continue
				}
				mattered++
				if verified == statusOK {
					t.Errorf("%s: the plan is no longer the same, and verify --before exits 0", d)
				}
				if p != nil {
					checkDamagedPlan(t, d, whole, p, code)
				}
			}
		})
	}
	if t.Logf("%d of %d damages changed the plan", mattered, tried); mattered == 0 {
		t.Error("no damage changed a plan")
	}
}

func checkDamagedPlan(t *testing.T, d damage, whole, p *plan.Plan, code status) {
	hidden := lacks(p, whole)
	if d.evident && code == statusOK && len(hidden) > 0 {
		t.Errorf("%s: plan exits 0 without %s", d, hidden)
	}
	diffed, out := statusOf(t, "diff whole.json damaged.json -o - -o diff.json")
	if diffed != statusOK {
		return
	}
	diff := readJSON[plan.Diff](t, "diff.json")
	grave := func(key plan.Key) bool {
		rule, _, _ := strings.Cut(string(key), ":")
		return plan.Rule(rule).Verdict() != plan.Clean
	}
	switch {
	case slices.ContainsFunc(slices.Concat(hidden, lacks(whole, p)), grave):
		t.Errorf("%s: diff exits 0, and errors or unknowns have come or gone:\n%s", d, out)
	case len(hidden) > 0 && (d.evident || len(diff.Edits)+len(diff.Starts) == 0):
		// A warning goes with the line that it is about, which is how it is cured. Then the diff names the line.
		t.Errorf("%s: diff exits 0 without %s:\n%s", d, hidden, out)
	}
}
