package nodes

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestQuery(t *testing.T) {
	labels := map[string]string{"zone": "a", "node-role.kubernetes.io/infra": "true"}
	for text, want := range map[string]string{
		"zone=a": "true", "zone==b": "false", "zone!=b": "true", "rack!=b": "true", "zone": "true", "!zone": "false",
		"zone=a, node-role.kubernetes.io/infra=true": "true", "zone=a,rack": "false",
		"zone in (b, a),!rack": "true", "zone notin (a)": "false", "zone=a=b": "invalid", "!zone=a": "invalid",
	} {
		got := "invalid"
		if s, ok := parseQuery(text); ok {
			got = fmt.Sprint(s.matches(labels))
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func FuzzQuery(f *testing.F) {
	f.Add("zone in (a, b),!rack,tier!=web")
	f.Fuzz(func(t *testing.T, text string) {
		s, _ := parseQuery(text)
		if slices.ContainsFunc(s, func(q requirement) bool { return q.key == "" || !strings.Contains(text, q.key) }) {
			t.Errorf("%q gives %v", text, s)
		}
	})
}
