package swap

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyTheNewDirectoryRemains(t *testing.T) {
	for _, replace := range []func(fresh, path string) error{Replace, inTwoSteps} {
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
