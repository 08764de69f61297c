package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestImportsRunOneWay holds the packages to docs/architecture.md.
func TestImportsRunOneWay(t *testing.T) {
	// The first entry that a path starts with applies.
	layers := []struct {
		dir     string
		imports []string
	}{
		{"repo", nil},
		{"inventory", []string{"repo"}},
		{"planner/plan", nil},
		{"planner/internal/yum", []string{"repo", "inventory/pkgconf", "planner/internal/txn"}},
		{"planner", []string{"repo", "inventory"}},
		{"report", []string{"planner/plan"}},
	}
	within := func(path, dir string) bool { return strings.HasPrefix(path+"/", dir+"/") }
	root := os.DirFS("../..")
	err := fs.WalkDir(root, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		for _, layer := range layers {
			if !within(path, layer.dir) {
				continue
			}
			for _, spec := range must(parser.ParseFile(token.NewFileSet(), path, must(fs.ReadFile(root, path)), parser.ImportsOnly)).Imports {
				ours, ok := strings.CutPrefix(must(strconv.Unquote(spec.Path.Value)), "github.com/updrift/updrift/")
				if ok && !slices.ContainsFunc(append(layer.imports, layer.dir), func(dir string) bool { return within(ours, dir) }) {
					t.Errorf("%s imports %s", path, ours)
				}
			}
			break
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
