package report_test

import (
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/updrift/updrift/report"
)

func schema(t *testing.T, name string) *jsonschema.Schema {
	t.Helper()
	s, err := jsonschema.NewCompiler().Compile("../docs/schema/" + name + ".schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func validate(t *testing.T, s *jsonschema.Schema, text string) error {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return s.Validate(value)
}

func TestOutputMatchesItsSchema(t *testing.T) {
	for name, render := range samples() {
		kind := map[string]string{"diff": "diff", "verify": "verification"}[name]
		if kind == "" {
			kind = "plan"
		}
		s, text := schema(t, kind), render(t, report.JSON)
		if err := validate(t, s, text); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if validate(t, s, strings.ReplaceAll(text, `"hosts"`, `"guests"`)) == nil {
			t.Errorf("%s: the schema takes a document without hosts", name)
		}
	}
}
