package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/updrift/updrift/fixtures"
	"github.com/updrift/updrift/report"
)

// Real plans, diffs and verifications match their schemas, and a saved plan renders as its run did.
func TestDocumentsOfTheExamples(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	schemas := map[string]*jsonschema.Schema{}
	for _, name := range []string{"plan", "diff", "verification"} {
		schemas[name] = must(compiler.Compile("../../docs/schema/" + name + ".schema.json"))
	}
	for _, example := range fixtures.Examples() {
		t.Run(example.Name, func(t *testing.T) {
			dir := t.TempDir()
			if err := fixtures.Write(example.Name, dir); err != nil {
				t.Fatal(err)
			}
			t.Chdir(dir)
			check := func(schema, file string, args ...string) {
				t.Helper()
				runReporting(t, args...)
				if err := schemas[schema].Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(must(os.ReadFile(file)))))); err != nil {
					t.Errorf("updrift %s: %v", args[0], err)
				}
			}
			check("plan", "run.json", slices.Concat([]string{"plan", "--no-cache"}, everyFormat("run"), example.Args)...)
			check("plan", "shown.json", append([]string{"show", "run.json"}, everyFormat("shown")...)...)
			for _, f := range report.Formats() {
				if !bytes.Equal(must(os.ReadFile("run."+string(f))), must(os.ReadFile("shown."+string(f)))) {
					t.Errorf("the saved plan gives another %s report", f)
				}
			}
			check("verification", "verified.json", "verify", "run.json", "--hosts", "hosts", "-o", "verified.json")
			check("plan", "yum.json", "simulate", "--no-cache", "--host", glob(t, filepath.Join("hosts", "*"))[0],
				"--snapshot", "repos", "--trace", "-o", "yum.json", "--", "update")
			if example.Control != nil {
				check("plan", "control.json", append([]string{"plan", "--no-cache", "-o", "control.json"}, example.Control...)...)
				check("diff", "diff.json", "diff", "control.json", "run.json", "-o", "diff.json")
			}
		})
	}
}

func everyFormat(name string) (args []string) {
	for _, f := range report.Formats() {
		args = append(args, "-o", string(f)+"="+name+"."+string(f))
	}
	return args
}

// runReporting runs a command that must get as far as its report.
func runReporting(t *testing.T, args ...string) {
	t.Helper()
	var output strings.Builder
	if code := run(t.Context(), append([]string{"updrift"}, args...), &output, &output); code == statusError || code == statusUsage {
		t.Fatalf("updrift %s: exit status %d: %s", strings.Join(args, " "), code, &output)
	}
}
