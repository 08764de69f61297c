package swap

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyTheNewDirectoryRemains(t *testing.T) {
	for _, replace := range []func(fresh, path string) error{replace, inTwoSteps} {
		dir := t.TempDir()
		for _, content := range []string{"first", "second"} {
			if err := os.MkdirAll(filepath.Join(dir, "fresh", content), 0o755); err != nil {
				t.Fatal(err)
			}
			err := replace(filepath.Join(dir, "fresh"), filepath.Join(dir, "live"))
			if left, _ := filepath.Glob(dir + "/*/*"); err != nil || len(left) != 1 || left[0] != filepath.Join(dir, "live", content) {
				t.Errorf("%s: %v, %v", content, left, err)
			}
		}
		if err := replace(filepath.Join(dir, "absent"), filepath.Join(dir, "live")); err == nil {
			t.Error("a missing directory was put in place")
		}
		if _, err := os.Stat(filepath.Join(dir, "live", "second")); err != nil {
			t.Errorf("a failure lost the old directory: %v", err)
		}
	}
}

func TestWhatAKilledRunLeftIsClearedAway(t *testing.T) {
	dir := t.TempDir()
	target := filepath.Join(dir, "snap")
	live, err := Begin(target)
	if err != nil {
		t.Fatal(err)
	}
	defer live.End()
	for _, name := range []string{".snap.tmp1/0/repodata", ".snap.tmp2/snapshot.old/base", ".snap.tmp3/notes", ".snap.tmpl/0"} {
		if err := os.MkdirAll(filepath.Join(dir, name), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	next, err := Begin(target)
	if err != nil {
		t.Fatal(err)
	}
	next.End()
	if left, _ := os.ReadDir(dir); len(left) != 4 || !exists(live.Path()) || !exists(target+"/base") || !exists(dir+"/.snap.tmp3") || !exists(dir+"/.snap.tmpl") {
		t.Errorf("want the live stage, the restored snapshot and the user's two; got %v", left)
	}
}
