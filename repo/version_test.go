package repo_test

import (
	"flag"
	"testing"

	"github.com/cavaliergopher/rpm"
	"pgregory.net/rapid"

	"github.com/updrift/updrift/repo/index"
)

// checkProperty runs a property test from a fixed seed, unless -rapid.seed gives one.
func checkProperty(t *testing.T, property func(*rapid.T)) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		check(t, flag.Set("rapid.seed", "1"))
	}
	rapid.Check(t, property)
}

func TestCompareVersionsAgreesWithLibrary(t *testing.T) {
	piece := rapid.StringMatching(`([0-2]{1,2}|[abZ]|[._+~^é]|9{21}){0,4}`)
	checkProperty(t, func(t *rapid.T) {
		for range 50 {
			prefix := "1" + piece.Draw(t, "prefix")
			a, b := prefix+piece.Draw(t, "a"), prefix+piece.Draw(t, "b")
			if got, want := (index.EVR{Version: a}).CompareAsYum(index.EVR{Version: b}), rpm.CompareVersions(a, b); got != want {
				t.Fatalf("%q against %q = %d, want %d", a, b, got, want)
			}
		}
	})
}

func TestEVROrder(t *testing.T) {
	ascending := []string{"a", "1~rc1", "1", "1-1", "1-1.el7", "1-2", "1.a", "1.0", "1.9", "1.010", "2:0.1", "10:0"}
	for i, a := range ascending {
		for j, b := range ascending {
			if got := index.ParseEVR(a).Compare(index.ParseEVR(b)); got != max(-1, min(1, i-j)) {
				t.Errorf("%s against %s = %d", a, b, got)
			}
		}
	}
	if (index.EVR{Version: "1"}).Compare(index.ParseEVR("0:1")) != 0 {
		t.Error("a missing epoch is not 0")
	}
}

func TestParseNEVRA(t *testing.T) {
	for text, want := range map[string]string{
		"a-b-1.2-3.el7.x86_64": "a-b-0:1.2-3.el7.x86_64", "a-2:1-3.noarch": "a-2:1-3.noarch", "2:a-1-3.noarch": "a-2:1-3.noarch",
		"": "", "a": "", "a-1.noarch": "", "a-1-2": "", "a-1.0-2": "", "a-x:1-2.noarch": "", "a b-1-2.noarch": "", "1:a-2:1-2.noarch": "",
	} {
		if n, err := index.ParseNEVRA(text); (err != nil) != (want == "") || err == nil && n.String() != want {
			t.Errorf("%q = %v, %v; want %q", text, n, err, want)
		}
	}
}

func TestOverlaps(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"a", "b", false}, {"a", "a < 1", true}, {"a = 1", "a = 1-5", true}, {"a = 1-4", "a = 1-5", false},
		{"a > 1", "a = 1-5", false}, {"a >= 2", "a = 1:1", true}, {"a = 1", "a = 1:1", false}, {"a < 2", "a > 1", true},
		{"a < 1", "a > 1", false}, {"a <= 1", "a >= 1", true}, {"a < 1", "a < 5", true}, {"a < 1", "a >= 5", false},
	} {
		if a, b := capabilityOf(c.a), capabilityOf(c.b); a.Overlaps(b) != c.want || b.Overlaps(a) != c.want {
			t.Errorf("%s and %s: want %t", a, b, c.want)
		}
	}
}

func TestParseCapability(t *testing.T) {
	for text, rich := range map[string]bool{"a": false, "perl(A::B) >= 1:2-3": false, "(a >= 1 or b)": true} {
		if c := capabilityOf(text); c.String() != text || c.Rich() != rich {
			t.Errorf("%q = %#v", text, c)
		}
	}
	for _, text := range []string{"", "a >", "a ~ 1", "a = 1 b"} {
		_, err := index.ParseCapability(text)
		wantError(t, err, "not of the form")
	}
}

func FuzzParseIdentifiers(f *testing.F) {
	f.Add("a-1:2-3.noarch")
	f.Add("a >= 1:2-3")
	f.Fuzz(func(t *testing.T, s string) {
		if n, err := index.ParseNEVRA(s); err == nil {
			if again, err := index.ParseNEVRA(n.String()); err == nil && again != n {
				t.Errorf("%#v became %#v", n, again)
			}
		}
		if c, err := index.ParseCapability(s); err == nil && !c.Overlaps(c) {
			t.Errorf("%v does not overlap itself", c)
		}
	})
}
