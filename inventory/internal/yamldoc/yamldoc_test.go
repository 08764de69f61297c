package yamldoc

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a": [1, 2.0, {"__ansible_vault": "x"}]}`, "a: &x {b: 1:30}\nc: {<<: *x}", "- !unsafe a\n- 2018-10-01 1:02:03 +1\n- .inf", "a: *b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		doc, err := Parse("file", s)
		if err != nil && !strings.HasPrefix(err.Error(), "file:") {
			t.Errorf("the error names no file: %v", err)
		}
		if encoded, _ := doc.Root.MarshalJSON(); err == nil && !json.Valid(encoded) {
			t.Errorf("encodes as %s", encoded)
		}
	})
}
