package plan_test

import (
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/invopop/jsonschema"

	"github.com/updrift/updrift/planner/plan"
)

var update = flag.Bool("update", false, "write docs/schema anew")

// documents are the JSON documents that updrift prints.
var documents = map[string]any{"plan": plan.Plan{}, "diff": plan.Diff{}, "verification": plan.Verification{}, "downloads": plan.Downloads{}}

// closed are the types that gain no value within a major version.
var closed = []string{"Action", "Outcome", "Severity", "Status", "Verdict"}

// TestSchemasFollowTheTypes generates docs/schema, with -update, or holds it to the types.
func TestSchemasFollowTheTypes(t *testing.T) {
	values := constants(t)
	r := jsonschema.Reflector{Anonymous: true, ExpandedStruct: true, AllowAdditionalProperties: true}
	r.Mapper = func(goType reflect.Type) *jsonschema.Schema {
		switch known := values[goType.Name()]; {
		case len(known) == 0:
			return nil
		case slices.Contains(closed, goType.Name()):
			return &jsonschema.Schema{Type: "string", Enum: known}
		default:
			return &jsonschema.Schema{Type: "string", Examples: known}
		}
	}
	if err := r.AddGoComments(reflect.TypeFor[plan.Plan]().PkgPath(), "."); err != nil {
		t.Fatal(err)
	}
	for name, document := range documents {
		s := r.Reflect(document)
		s.Title = "updrift " + name
		// Only a simulation has the first, and only a check of downloads the last.
		optional := map[string][]string{"plan": {"changes", "order_dependent"}, "downloads": {"missing"}}[name]
		s.Required = slices.DeleteFunc(s.Required, func(field string) bool { return slices.Contains(optional, field) })
		text, err := json.MarshalIndent(s, "", "  ")
		if err != nil {
			t.Fatal(err)
		}
		file := filepath.Join("..", "..", "docs", "schema", name+".schema.json")
		if *update {
			if err := os.WriteFile(file, append(text, '\n'), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		stored, _ := os.ReadFile(file)
		if diff := cmp.Diff(string(stored), string(text)+"\n"); diff != "" {
			t.Errorf("%s is out of date; run this test with -update:\n%s", file, diff)
		}
	}
}

// constants returns the values of the package's string constants, by type.
func constants(t *testing.T) map[string][]any {
	values := map[string][]any{}
	files, _ := filepath.Glob("*.go")
	for _, name := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok || len(spec.Values) != 1 {
				continue
			}
			goType, named := spec.Type.(*ast.Ident)
			if literal, ok := spec.Values[0].(*ast.BasicLit); ok && named && literal.Kind == token.STRING {
				value, _ := strconv.Unquote(literal.Value)
				values[goType.Name] = append(values[goType.Name], value)
			}
		}
	}
	return values
}
