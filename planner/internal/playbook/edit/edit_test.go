package edit

import "testing"

func TestEdits(t *testing.T) {
	const text = "[main]\na=1\n#b=2\n\n[x]\na=3\n"
	for _, c := range []struct {
		edit interface{ Apply(string) (string, error) }
		want string
	}{
		{Line{Regexp: "^a=", Line: "a=9"}, "[main]\na=1\n#b=2\n\n[x]\na=9\n"},
		{Line{Regexp: "^a=", Line: "a=9", Anchor: Anchor{First: true}}, "[main]\na=9\n#b=2\n\n[x]\na=3\n"},
		{Line{Regexp: "^c=", Line: "a=1"}, text},
		{Line{Line: "c=4"}, text + "c=4\n"},
		{Line{Line: "c=4", Anchor: Anchor{After: `^\[main`}}, "[main]\nc=4\na=1\n#b=2\n\n[x]\na=3\n"},
		{Line{Line: "c=4", Anchor: Anchor{Before: "BOF"}}, "c=4\n" + text},
		{Line{Regexp: "^#(?P<name>b)=(.)", Line: `\g<name>=$\2`, Backrefs: true}, "[main]\na=1\nb=$2\n\n[x]\na=3\n"},
		{Line{Regexp: "^c=(.)", Line: `c=\1`, Backrefs: true}, text},
		{Line{Search: "a=", Absent: true}, "[main]\n#b=2\n\n[x]\n"},
		{Replace{Regexp: `^a=(\d)$`, With: `a=\g<1>0`}, "[main]\na=10\n#b=2\n\n[x]\na=30\n"},
		{Replace{Regexp: `a=\d`, With: "a=0", After: `\[x\]`}, "[main]\na=1\n#b=2\n\n[x]\na=0\n"},
		{Replace{Regexp: `a=\d`, With: "a=0", After: "main", Before: `\[x`}, "[main]\na=0\n#b=2\n\n[x]\na=3\n"},
		{Block{Text: "c=4\n", Begin: "# b", End: "# e", Anchor: Anchor{Before: `\[x`}}, "[main]\na=1\n#b=2\n\n# b\nc=4\n# e\n[x]\na=3\n"},
		{Block{Begin: "a=1", End: "[x]"}, "[main]\na=3\n"},
		{Option{Section: "main", Name: "b", Value: "5"}, "[main]\na=1\nb = 5\n\n[x]\na=3\n"},
		{Option{Section: "main", Name: "c", Value: "5", Tight: true}, "[main]\na=1\n#b=2\nc=5\n\n[x]\na=3\n"},
		{Option{Section: "y", Name: "a", Value: "5"}, text + "[y]\na = 5\n"},
		{Option{Section: "x", Name: "a", Absent: true}, "[main]\na=1\n#b=2\n\n[x]\n"},
		{Option{Section: "main", Absent: true}, "[x]\na=3\n"},
		{Option{Section: "y", Name: "a", Absent: true}, text},
	} {
		if got, err := c.edit.Apply(text); got != c.want || err != nil {
			t.Errorf("%+v gives %q, %v; want %q", c.edit, got, err, c.want)
		}
	}
}
