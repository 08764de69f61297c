package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers are the packages of planner/internal, from the bottom. Each imports only from lower lines.
var layers = []string{
	"lists prose glob",
	"errata shell record",
	"goal txn",
	"replay cmdline",
	"tasks cause admin",
	"checks converge",
	"scenario document",
	"fixes window verify",
}

// Only package planner imports one of these. A manager knows no replay, and a procedure no check.
var (
	managers   = []string{"yum", "dnf"}
	procedures = []string{"openshift", "recipe", "playbook"}
)

// parts orders the folders within a manager or a procedure, from the bottom.
var parts = map[string]string{
	"dnf":       "solv streams",
	"openshift": "facts pins excluder yumrepos assumed sanity nodes images playbooks",
	"playbook":  "edit guess machine",
}

// mayImport holds the packages to docs/architecture.md.
func mayImport(from, to string) bool {
	within := func(path string, dirs ...string) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return strings.HasPrefix(path+"/", dir+"/") })
	}
	switch {
	case within(from, "repo"):
		return within(to, "repo")
	case within(from, "inventory"):
		return within(to, "inventory", "repo")
	case within(from, "planner/plan"):
		return false
	case within(from, "report"):
		return within(to, "report", "planner/plan")
	case !within(from, "planner"):
		return true
	case !within(from, "planner/internal") || !within(to, "planner/internal"):
		return within(to, "planner", "inventory", "repo") && to != "planner"
	}
	ours, ourPart, _ := strings.Cut(strings.TrimPrefix(from, "planner/internal/"), "/")
	theirs, theirPart, _ := strings.Cut(strings.TrimPrefix(to, "planner/internal/"), "/")
	above := layer(ours)
	switch {
	case ours == theirs:
		order := append(strings.Fields(parts[ours]), "") // the package itself is on top
		return slices.Contains(order, theirPart) && slices.Index(order, theirPart) < slices.Index(order, ourPart)
	case slices.Contains(managers, ours):
		return layer(theirs) == 0 || slices.Contains([]string{"txn", "errata", "cmdline", "admin"}, theirs)
	case slices.Contains(procedures, ours):
		above = layer("checks")
	}
	return 0 <= layer(theirs) && layer(theirs) < above
}

// layer is -1 for a package that is in none.
func layer(name string) int {
	return slices.IndexFunc(layers, func(line string) bool { return slices.Contains(strings.Fields(line), name) })
}

func TestEveryPackageHasItsPlace(t *testing.T) {
	page := string(must(os.ReadFile("../../docs/architecture.md")))
	for _, dir := range glob(t, "../../planner/internal/*") {
		name := path.Base(dir)
		if layer(name) < 0 && !slices.Contains(managers, name) && !slices.Contains(procedures, name) {
			t.Errorf("%s is in no layer, and is no manager or procedure", name)
		}
		if !strings.Contains(page, "`"+name+"`") {
			t.Errorf("architecture.md does not name %s", name)
		}
	}
}

func TestImportsRunOneWay(t *testing.T) {
	root := os.DirFS("../..")
	err := fs.WalkDir(root, ".", func(file string, _ fs.DirEntry, err error) error {
		// A package whose name ends in "test" serves tests alone.
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") || strings.HasSuffix(path.Dir(file), "test") {
			return err
		}
		for _, spec := range must(parser.ParseFile(token.NewFileSet(), file, must(fs.ReadFile(root, file)), parser.ImportsOnly)).Imports {
			if ours, ok := strings.CutPrefix(must(strconv.Unquote(spec.Path.Value)), "github.com/updrift/updrift/"); ok && !mayImport(path.Dir(file), ours) {
				t.Errorf("%s imports %s", file, ours)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, pair := range [][2]string{
		{"fixes", "yum"}, {"fixes", "recipe"}, {"replay", "cause"}, {"dnf", "yum"}, {"openshift", "fixes"}, {"unlisted", "txn"},
		{"dnf", "replay"}, {"dnf/solv", "dnf/streams"}, {"openshift/facts", "openshift"},
	} {
		if mayImport("planner/internal/"+pair[0], "planner/internal/"+pair[1]) {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}
