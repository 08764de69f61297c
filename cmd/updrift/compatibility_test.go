package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report"
)

// TestEarlierFilesOpen reads what each format version's release wrote. Those
// files are never written anew: a failure here is a break for their users.
func TestEarlierFilesOpen(t *testing.T) {
	for _, dir := range glob(t, "../../fixtures/compatibility/*") {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Chdir(dir)
			t.Setenv("UPDRIFT_CACHE_DIR", t.TempDir())
			for _, file := range glob(t, "*-plan.json") {
				var shown any
				if err := json.Unmarshal([]byte(expect(t, statusOK, "show --format json "+file)), &shown); err != nil {
					t.Fatal(err)
				}
				stored := readJSON[map[string]any](t, file)
				if stored["format_version"] == "1.0" {
					takeOutMoves(t, stored, must(readPlan(file)))
				}
				if lost := lostFrom(stored, shown, file); lost != "" {
					t.Errorf("%s does not survive reading", lost)
				}
				for _, format := range report.Formats() {
					expect(t, statusOK, "show "+file+" --format "+string(format))
				}
			}
			expect(t, statusOK, "why upgrade-plan.json atomic-openshift-node")
			expect(t, statusOK, "verify recipe-plan.json --before -i inventory.ini --hosts hosts --snapshot snapshot")

			// The capture's relations cause the drift, and the waivers let it pass.
			today, code := planOf(t, "plan", "-i", "inventory.ini", "--hosts", "hosts", "--snapshot", "snapshot",
				"--recipe", "recipe.yml", "--waivers", "waivers.yml", "--as-of", "2031-01-01")
			d := plan.Compare(must(readPlan("recipe-plan.json")), today)
			if code != statusOK || today.Verdict != plan.Drift || len(withRule(today, plan.InputIncomplete))+len(d.Resolved)+len(d.Groups) > 0 {
				t.Errorf("planned again: exit status %d, %s, %+v", code, today.Verdict, d)
			}
		})
	}
}

// takeOutMoves holds a migrated plan to the changes and decisions that format 1
// kept in its steps, and deletes from stored what it has compared.
func takeOutMoves(t *testing.T, stored map[string]any, p *plan.Plan) {
	type change struct {
		plan.Change
		Decision int
	}
	delete(stored, "format_version")
	for i, g := range stored["groups"].([]any) {
		for j, fields := range g.(map[string]any)["steps"].([]any) {
			var old struct {
				Changes, Downloads []change
				Decisions          []plan.Decision
			}
			if err := json.Unmarshal(must(json.Marshal(fields)), &old); err != nil {
				t.Fatal(err)
			}
			step := p.Groups[i].Steps[j]
			if len(step.Moves) != len(old.Changes) || len(step.Fetches) != len(old.Downloads) {
				t.Fatalf("%s: %+v, for %+v", step.Task, step, old)
			}
			ids := slices.Concat(step.Moves, step.Fetches)
			for k, c := range slices.Concat(old.Changes, old.Downloads) {
				id := int(ids[k])
				if p.Moves[id].Change != c.Change {
					t.Errorf("%s: %+v, for %+v", step.Task, p.Moves[id], c)
				}
				for n := c.Decision; n > 0 || id >= 0; {
					was, is := old.Decisions[n-1], p.Moves[id].Decision()
					if was.Subjects != is.Subjects || was.Motive != is.Motive {
						t.Errorf("%s: %+v, for %+v", step.Task, is, was)
					}
					n, id = was.Parent, is.Parent
				}
			}
			for _, name := range []string{"changes", "downloads", "decisions"} {
				delete(fields.(map[string]any), name)
			}
		}
	}
}

// lostFrom returns the path of a value in stored that read lacks, or "".
func lostFrom(stored, read any, path string) string {
	switch stored := stored.(type) {
	case map[string]any:
		fields, _ := read.(map[string]any)
		for name, value := range stored {
			if lost := lostFrom(value, fields[name], path+"."+name); lost != "" {
				return lost
			}
		}
	case []any:
		items, _ := read.([]any)
		if len(items) != len(stored) {
			return path
		}
		for i, value := range stored {
			if lost := lostFrom(value, items[i], fmt.Sprintf("%s[%d]", path, i)); lost != "" {
				return lost
			}
		}
	default:
		if !reflect.DeepEqual(stored, read) {
			return path
		}
	}
	return ""
}
