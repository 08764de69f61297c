package replay

import (
	"strings"
	"testing"

	"github.com/updrift/updrift/planner/internal/yum"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

func start(t *testing.T) *State {
	builds := func(texts ...string) (headers []index.Header) {
		for _, text := range texts {
			n, err := index.ParseNEVRA(text + ".x86_64")
			if err != nil {
				t.Fatal(err)
			}
			headers = append(headers, index.Header{NEVRA: n})
		}
		return headers
	}
	installed := index.NewIndex(builds("old-1-1", "fresh-2-1"))
	base := index.NewRepository("base", builds("old-1-1", "old-2-1", "fresh-2-1", "new-1-1"))
	return NewState(yum.Host{
		Installed: index.NewSet([]index.Package{installed.At(0), installed.At(1)}), Config: yum.DefaultConfig(),
		Repos: []yum.Repo{{Definition: repo.Definition{ID: "base", Enabled: true}, Content: base}},
	}, Options{})
}

func TestWhatEachOperationCalls(t *testing.T) {
	for _, c := range []struct {
		ops   []Op
		calls string
		fails bool
	}{
		{ops: []Op{Present("old")}},
		{ops: []Op{Present("old", "new")}, calls: "install new"},
		{ops: []Op{Present("old-2")}, calls: "install old-2"},
		{ops: []Op{Present("new", "nosuch")}, fails: true},
		{ops: []Op{Latest("fresh")}},
		{ops: []Op{Latest("fresh", "old")}, calls: "install fresh old"},
		{ops: []Op{Latest("fresh", "new")}, calls: "install new fresh"},
		{ops: []Op{Latest("old-1")}, calls: "install old-1"},
		{ops: []Op{Absent("new")}},
		{ops: []Op{Absent("new", "old"), Absent("old")}, calls: "remove old"},
		{ops: []Op{Yum("install", "new", "nosuch")}, calls: "install new nosuch"},
		{ops: []Op{StrictYum("install", "new", "nosuch"), Absent("old")}, calls: "install new nosuch", fails: true},
		{ops: []Op{Yum("install", "--downloadonly", "new"), Absent("new")}, calls: "install --downloadonly new"},
		{ops: []Op{Exclude("old*"), Latest("old")}},
		{ops: []Op{Exclude("old*"), Unexclude("old*"), Latest("old")}, calls: "install old"},
	} {
		h := NewHost("a", start(t))
		for _, op := range c.ops {
			h.Do("task", op)
		}
		var calls []string
		for _, step := range h.Moment().Steps() {
			calls = append(calls, step.Args...)
		}
		if strings.Join(calls, " ") != c.calls || h.Failed() != c.fails {
			t.Errorf("%+v calls %q; failed: %v", c.ops, calls, h.Failed())
		}
	}
}

func TestHostsThatDoAlikeShareAMoment(t *testing.T) {
	s := start(t)
	a, b := NewHost("a", s), NewHost("b", s)
	b.Do("nothing to do", Present("old"))
	a.Do("update", Latest("old"))
	b.Do("update", Latest("old"))
	if a.Moment() != b.Moment() || a.Moment().State == s {
		t.Error("the hosts do not meet at a later state")
	}
}
