package fixes

import (
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/updrift/updrift/planner/internal/prose"
)

func TestNumbersAboveMatchExactlyTheGreater(t *testing.T) {
	for floor := range 1200 {
		globs := numbersAbove(strconv.Itoa(floor))
		for _, n := range []int{0, floor / 10, max(floor-1, 0), floor, floor + 1, floor + 9, floor + 10, floor + 100, floor*10 + 1, 99999} {
			matched := slices.ContainsFunc(globs, func(glob string) bool {
				ok, _ := path.Match(glob+"*", strconv.Itoa(n)+"-1.el7")
				return ok
			})
			if matched != (n > floor) {
				t.Fatalf("%q, for above %d, matches %d: %v", globs, floor, n, matched)
			}
		}
	}
}

func TestShellKeepsWordsAsText(t *testing.T) {
	words := []string{"plain-1.0", "a*[0-9]", "it's", "$(touch x)", "`id`", "a b\nc", `"\`, "", "~root", "#x", "a;b|c"}
	out, err := exec.Command("sh", "-c", prose.Shell(append([]string{"printf", `%s\0`}, words...)...)).Output()
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); err != nil || !slices.Equal(got, words) {
		t.Errorf("the shell saw %q, %v", got, err)
	}
}
