package index_test

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/repo/index"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func capability(s string) index.Capability { return must(index.ParseCapability(s)) }

// fill gives every field, however deep, a value of its own.
func fill(t *testing.T, v reflect.Value, count *int) {
	*count++
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[index.Op]():
		v.SetUint(uint64(index.Equal))
	case kind == reflect.String:
		v.SetString(fmt.Sprint("x", *count))
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(int64(*count))
	case v.CanUint():
		v.SetUint(uint64(*count)<<40 | 1) // a small type keeps the 1
	case kind == reflect.Struct:
		for i := range v.NumField() {
			fill(t, v.Field(i), count)
		}
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fallthrough
	case kind == reflect.Array:
		for i := range v.Len() {
			fill(t, v.Index(i), count)
		}
	default:
		t.Fatalf("cannot fill a %s", v.Type())
	}
}

func filled[T any](t *testing.T) (v T) {
	fill(t, reflect.ValueOf(&v).Elem(), new(int))
	return v
}

func TestEveryFieldSurvivesIndexingAndRebuilding(t *testing.T) {
	h := filled[index.Header](t)
	h.Relations[index.Provides][0] = index.Capability{Name: h.NEVRA.Name, Op: index.Equal, EVR: h.NEVRA.EVR}
	if got := index.NewIndex([]index.Header{h}).At(0).Header(); !reflect.DeepEqual(got, h) {
		t.Errorf("indexed:\n%v\nwant:\n%v", got, h)
	}
	next := h.NEVRA
	next.Version = "99"
	if got := h.Rebuilt(next).Rebuilt(h.NEVRA); !reflect.DeepEqual(got, h) {
		t.Errorf("rebuilt and back:\n%v\nwant:\n%v", got, h)
	}
}

func TestRebuiltReachesIntoRichDependencies(t *testing.T) {
	h := index.Header{NEVRA: must(index.ParseNEVRA("app-1-1.noarch"))}
	h.Relations[index.Recommends] = []index.Capability{capability("(app-selinux = 1-1 if  policy > 3)"), capability("(a  or b)")}
	got := fmt.Sprint(h.Rebuilt(must(index.ParseNEVRA("app-2-5.noarch"))).Relations[index.Recommends])
	if want := "[(app-selinux = 2-5 if policy > 3) (a  or b)]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRichDependencies(t *testing.T) {
	for text, want := range map[string]string{
		"a >= 1":                                "a >= 1",
		"((a))":                                 "a",
		"(perl(A::B) => 1:2-3 or lib()(64bit))": "(perl(A::B) >= 1:2-3 or lib()(64bit))",
		"( a and b and(c or d) )":               "out of place",
		"(a and b and (c or d))":                "(a and b and (c or d))",
		"(a if b else (c unless d))":            "(a if b else (c unless d))",
		"(a > 1 with a < 2 with b)":             "(a > 1 with a < 2 with b)",
		"(a without b without c)":               "out of place",
		"(a and b or c)":                        "out of place",
		"(a else b)":                            "out of place",
		"(a if b else c else d)":                "out of place",
		"(a or b":                               "not closed",
		"(a or)":                                "name is missing",
		"(a >)":                                 "version is missing",
		"(a or b) c":                            "text follows",
		strings.Repeat("(", 1e6):                "limit of 32",
		"(a" + strings.Repeat(" or a", 1000) + ")": "limit of 1000",
	} {
		e, err := capability(text).Expr()
		if err == nil && e.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, %v; want %s", text, e, err, want)
		}
	}
}

func FuzzRichDependencies(f *testing.F) {
	f.Add("(a(b) >= 1:2-3 if (c or d) else (e with f))")
	f.Fuzz(func(t *testing.T, text string) {
		h := index.Header{NEVRA: must(index.ParseNEVRA("p-1-1.noarch"))}
		h.Relations[index.Requires] = []index.Capability{{Name: "(" + text}}
		x := index.NewIndex([]index.Header{h})
		if e, err := h.Relations[index.Requires][0].Expr(); err == nil {
			for _, leaf := range e.Leaves() {
				if len(x.Mentioning(index.Requires, leaf.Name)) != 1 {
					t.Fatalf("%q is not found in %q", leaf.Name, text)
				}
			}
		}
	})
}

func TestEveryRelationIsFoundByName(t *testing.T) {
	for r := index.Requires; r <= index.Enhances; r++ {
		var headers []index.Header
		for i, entries := range []string{"(a if (b or a))", "b,c", "a > 1,a < 3"} {
			h := index.Header{NEVRA: must(index.ParseNEVRA(fmt.Sprintf("p%d-1-1.noarch", i)))}
			for entry := range strings.SplitSeq(entries, ",") {
				h.Relations[r] = append(h.Relations[r], capability(entry))
			}
			headers = append(headers, h)
		}
		x := index.NewIndex(headers)
		var entries []string
		for p, c := range x.Entries(r, "a") {
			entries = append(entries, p.Name()+" "+c.String())
		}
		inSet := index.NewSet([]index.Package{x.At(0), x.At(2)}).Mentioning(r, "b")
		got := fmt.Sprint(strings.Join(entries, ", "), len(x.Mentioning(r, "b")), inSet, len(x.Having(r)), x.Mentioning(r%index.Enhances+1, "a"))
		if want := "p0 (a if (b or a)), p2 a > 1, p2 a < 32 [p0-0:1-1.noarch] 3 []"; got != want {
			t.Errorf("%s: got %s, want %s", r, got, want)
		}
	}
}

func TestCarets(t *testing.T) {
	ascending := []string{"1.0~rc1", "1.0~rc1^git1", "1.0", "1.0^", "1.0^git1~pre", "1.0^git1", "1.0^git2", "1.0^20160101", "1.0a", "1.0.1"}
	for i, a := range ascending {
		for j, b := range ascending {
			if got := index.CompareVersions(a, b); got != cmp.Compare(i, j) {
				t.Errorf("%s against %s = %d", a, b, got)
			}
		}
	}
}

func TestLibsolvAndYumOverlapDifferently(t *testing.T) {
	for _, c := range []struct {
		a, b         string
		yum, libsolv bool
	}{
		{"a = 1", "a > 1-2", false, true},
		{"a > 1", "a = 1-2", false, false},
		{"a > 1", "a > 1-2", true, true},
		{"a < 1", "a > 1-2", false, false},
		{"a = 1", "a > 1", false, false},
		{"a = 2", "a > 1-2", true, true},
		{"a = 1-1", "a > 1-2", false, false},
		{"a = 1^5", "a < 1.1", false, true},
	} {
		a, b := capability(c.a), capability(c.b)
		if a.Overlaps(b) != c.yum || b.Overlaps(a) != c.yum || a.Meets(b) != c.libsolv || b.Meets(a) != c.libsolv {
			t.Errorf("%s and %s: want %t by yum and %t by libsolv", a, b, c.yum, c.libsolv)
		}
	}
}

func TestArchitectures(t *testing.T) {
	for machine, want := range map[string]string{
		"x86_64": "x86_64 [x86_64 athlon i686 i586 i486 i386 noarch]", "i586": "i386 [i586 i486 i386 noarch]",
		"aarch64": "aarch64 [aarch64 noarch]", "s390x": "s390x [s390x s390 noarch]", "ppc64le": "ppc64le [ppc64le noarch]", "noarch": " []",
	} {
		if got := fmt.Sprintf("%s %s", index.BaseArch(machine), index.Arches(machine)); got != want {
			t.Errorf("%s: got %s, want %s", machine, got, want)
		}
	}
	if !slices.Contains(index.Arches("x86_64_v2"), "x86_64") || index.IsArch("el7") {
		t.Error("x86_64_v2 takes x86_64, and el7 is no architecture")
	}
}
