package planner

import (
	"reflect"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/playbook"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
)

// hideSecrets masks a playbook's secrets all through a plan, since a task's arguments reach many
// of its fields. It spares what the plan shows anyway: the names of hosts, repositories and builds.
func hideSecrets(p *plan.Plan, c Cluster, secrets playbook.Secrets) {
	document := reflect.ValueOf(p)
	hide := secrets.Hider(func(secret string) (public bool) {
		shows := func(name string) bool { return strings.Contains(name, secret) }
		for name, h := range c.Hosts {
			public = public || shows(name) || slices.ContainsFunc(h.Settings.Repos, func(d repo.Definition) bool { return shows(d.ID) })
		}
		rewrite(document, func(kind reflect.Type, text string) string {
			public = public || !isProse(kind) && (shows(text) || shows(strings.Replace(text, "-0:", "-", 1)))
			return text
		})
		return public
	})
	rewrite(document, func(kind reflect.Type, text string) string {
		if isProse(kind) {
			return hide(text)
		}
		return text
	})
}

// isProse is false for the strings that have a type, such as a package or a rule.
func isProse(kind reflect.Type) bool {
	return kind == reflect.TypeFor[string]() || kind == reflect.TypeFor[plan.Key]()
}

// rewrite passes every string of a document through a function.
func rewrite(v reflect.Value, change func(reflect.Type, string) string) {
	switch v.Kind() {
	case reflect.String:
		if text := change(v.Type(), v.String()); text != v.String() && v.CanSet() {
			v.SetString(text)
		}
	case reflect.Pointer:
		rewrite(v.Elem(), change)
	case reflect.Slice:
		for i := range v.Len() {
			rewrite(v.Index(i), change)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).IsExported() {
				rewrite(v.Field(i), change)
			}
		}
	case reflect.Map:
		for _, old := range v.MapKeys() {
			key, value := reflect.New(old.Type()).Elem(), reflect.New(v.Type().Elem()).Elem()
			key.Set(old)
			value.Set(v.MapIndex(old))
			rewrite(key, change)
			rewrite(value, change)
			v.SetMapIndex(old, reflect.Value{})
			v.SetMapIndex(key, value)
		}
	default:
	}
}
