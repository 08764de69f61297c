package main

import (
	"path/filepath"
	"testing"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/planner/plan"
)

func TestAnUpdateFromAnEmptyMirrorIsUnknown(t *testing.T) {
	dir := sketch{
		hosts: map[string]string{"a": "app-1-1"}, repos: map[string]string{"base": "app-2-1", "updates": "app-3-1"}, steps: []string{"update"},
	}.write(t)
	for _, c := range []struct {
		emptied string
		want    plan.Verdict
	}{{"updates", plan.Clean}, {"base", plan.Unknown}} {
		repotest.Write(t, filepath.Join(dir, "repos", c.emptied), nil)
		if p := planSketch(t, dir); p.Verdict != c.want {
			t.Errorf("with %s emptied: %s: %s", c.emptied, p.Verdict, p.Summary)
		}
	}
}
