package inventory

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/updrift/updrift/repo"
)

const sampleRecipe = `format_version: 1.0
pins:
  kubeadm: 1.20
  "docker-ce*": "19.03.15-3.el7"
steps:
  - name: the control plane
    hosts: masters:!old
    yum: install 'kubeadm-1.20*' --exclude="a b"
  - hosts: [a, b]
    yum: [yum, update, kubelet]
`

func TestRecipe(t *testing.T) {
	got, err := parseRecipe(File{Name: "r"}, sampleRecipe)
	if err != nil {
		t.Fatal(err)
	}
	at := func(line int) repo.Position { return repo.Position{File: "r", Line: line} }
	want := &Recipe{
		File: File{Name: "r"},
		Pins: []RecipePin{{"kubeadm", "1.20", at(3)}, {"docker-ce*", "19.03.15-3.el7", at(4)}},
		Steps: []RecipeStep{
			{"the control plane", "masters:!old", "yum", `install 'kubeadm-1.20*' --exclude="a b"`, nil, "", at(6)},
			{"", "a,b", "yum", "", []string{"yum", "update", "kubelet"}, "", at(9)},
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestRecipeRefusals(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"pins:", "pin:", `r:2: unknown key "pin"`},
		{"- name:", "- when:", `r:6: unknown key "when"`},
		{`"docker-ce*"`, "kubeadm", `r:4: "kubeadm" is given twice`},
		{": 1.20", ":", "r:3: a pin needs"},
		{": 1.0", ": 10.1", "r:1: format_version"},
		{"masters:!old", `""`, "r:6: the step needs hosts"},
		{"[yum, update, kubelet]", "", "r:9: the step needs yum"},
		{"name: the control plane", "dnf: upgrade", "r:6: the step has both"},
		{sampleRecipe, "pins: {a: 1}", "steps must be a list"},
		{sampleRecipe, "", "must be a mapping"},
	} {
		_, err := parseRecipe(File{Name: "r"}, strings.Replace(sampleRecipe, c.from, c.to, 1))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}

func FuzzRecipe(f *testing.F) {
	f.Add(sampleRecipe)
	f.Fuzz(func(t *testing.T, source string) {
		if r, err := parseRecipe(File{Name: "r"}, source); err == nil && (len(r.Steps) == 0 || len(r.Steps[0].Args)+len(r.Steps[0].Line) == 0) {
			t.Error("accepted a recipe that does nothing")
		}
	})
}
