package literal

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/updrift/updrift/inventory/internal/value"
)

// A literal that is printed as Python prints it reads back the same.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`[{'a': (1, -2.50)}, None]`, `[r'\d' "\x41"]`, `0x_f # c`, `{1, 2}`, `{{ a }}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		v, err := Parse(s)
		if err != nil || v.Kind() == value.String || !utf8.ValidString(s) || strings.Contains(v.String(), "inf") {
			return
		}
		if again, _ := Parse(v.String()); again.String() != v.String() {
			t.Errorf("%q is %s, which reads back as %s", s, v, again)
		}
	})
}
