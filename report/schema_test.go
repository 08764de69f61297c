package report_test

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/updrift/updrift/planner/plan"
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

func TestSchemasDescribeEveryField(t *testing.T) {
	compareSchema(t, "plan", reflect.TypeFor[plan.Plan](), schema(t, "plan"))
	compareSchema(t, "diff", reflect.TypeFor[plan.Diff](), schema(t, "diff"))
	compareSchema(t, "verification", reflect.TypeFor[plan.Verification](), schema(t, "verification"))
}

func compareSchema(t *testing.T, path string, goType reflect.Type, s *jsonschema.Schema) {
	t.Helper()
	for s.Ref != nil {
		s = s.Ref
	}
	switch goType.Kind() {
	case reflect.Pointer:
		compareSchema(t, path, goType.Elem(), s)
	case reflect.Slice:
		compareSchema(t, path+"[]", goType.Elem(), s.Items2020)
	case reflect.Map:
		compareSchema(t, path+".*", goType.Elem(), s.AdditionalProperties.(*jsonschema.Schema))
	case reflect.Struct:
		compareFields(t, path, goType, s)
	default:
	}
}

func compareFields(t *testing.T, path string, goType reflect.Type, s *jsonschema.Schema) {
	t.Helper()
	unseen := maps.Clone(s.Properties)
	for _, field := range reflect.VisibleFields(goType) {
		if field.Anonymous || !field.IsExported() {
			continue
		}
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		property := s.Properties[name]
		if property == nil {
			t.Errorf("docs/schema lacks %s.%s (%s.%s)", path, name, goType.Name(), field.Name)
			continue
		}
		delete(unseen, name)
		optional := options != "" || goType.Field(field.Index[0]).Type.Kind() == reflect.Pointer
		if optional == slices.Contains(s.Required, name) {
			t.Errorf("%s.%s: the schema and the Go type disagree on whether it is required", path, name)
		}
		// The JSON writer turns every null into an empty list.
		if kind := field.Type.Kind(); options == "" && (kind == reflect.Pointer || kind == reflect.Map) {
			t.Errorf("%s.%s can be null; tag it omitempty", path, name)
		}
		compareSchema(t, path+"."+name, field.Type, property)
	}
	for name := range unseen {
		t.Errorf("docs/schema has %s.%s, which %s lacks", path, name, goType.Name())
	}
}
