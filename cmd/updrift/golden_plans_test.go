package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestGoldenPlans freezes every value in the JSON of the examples. That of the
// role is left out, since it names the Ansible that is installed.
func TestGoldenPlans(t *testing.T) {
	dir := must(filepath.Abs("testdata/plans"))
	for _, example := range quickExamples() {
		t.Run(example.Name, func(t *testing.T) {
			enterExample(t, example.Name)
			runReporting(t, slices.Concat([]string{"plan", "-o", "plan.json"}, example.Args)...)
			var document map[string]any
			must(0, json.Unmarshal(must(os.ReadFile("plan.json")), &document))
			// These bytes are the compressor's, and change with Go. The field content is their digest.
			for _, r := range document["basis"].(map[string]any)["repositories"].([]any) {
				delete(r.(map[string]any), "builds")
			}
			golden(t, filepath.Join(dir, example.Name+".txt"), abridged(document))
		})
	}
}

// abridged writes a line for each field of a plan, and for each finding, fix and
// group's field. A long line is cut, and ends in a digest of its whole value.
func abridged(document map[string]any) string {
	var out strings.Builder
	var write func(path string, value any, depth int)
	write = func(path string, value any, depth int) {
		text := must(json.Marshal(value))
		fields, isObject := value.(map[string]any)
		items, isList := value.([]any)
		switch {
		case len(text) <= 80:
			fmt.Fprintf(&out, "%s %s\n", path, text)
		case depth > 0 && isObject:
			for _, name := range slices.Sorted(maps.Keys(fields)) {
				write(path+"."+name, fields[name], depth-1)
			}
		case depth > 0 && isList:
			for i, item := range items {
				write(fmt.Sprintf("%s[%d]", path, i), item, depth-1)
			}
		default:
			fmt.Fprintf(&out, "%s %.64s... %.6x\n", path, text, sha256.Sum256(text))
		}
	}
	depths := map[string]int{"findings": 1, "fixes": 1, "groups": 2, "basis": 1, "target": 1}
	for _, name := range slices.Sorted(maps.Keys(document)) {
		write(name, document[name], depths[name])
	}
	return out.String()
}
