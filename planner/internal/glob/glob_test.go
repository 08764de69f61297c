package glob_test

import (
	"path"
	"strings"
	"testing"

	"github.com/updrift/updrift/planner/internal/glob"
)

// Where the two syntaxes are the same, path.Match is the reference.
func FuzzGlob(f *testing.F) {
	for _, seed := range [][2]string{{"a*b?", "axbbc"}, {"[a-c]*", "d"}, {"*[13]", "v3"}, {"[", "["}, {"**", ""}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		got := glob.Match(pattern, text)
		want, err := path.Match(pattern, text)
		if err == nil && strings.Trim(pattern+text, "abcdvx13*?[]-") == "" && !strings.Contains(pattern, "[]") &&
			strings.Count(pattern, "[") == strings.Count(pattern, "]") && got != want {
			t.Errorf("%q against %q: %t", pattern, text, got)
		}
	})
}
