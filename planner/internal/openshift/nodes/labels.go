package nodes

import (
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/updrift/updrift/inventory"
)

// labels is a node's labels, or a selector: the labels that a node must have.
type labels map[string]string

const rolePrefix = "node-role.kubernetes.io/"

func role(name string) labels { return labels{rolePrefix + name: "true"} }

// parseLabels reads key=value words, each of which may hold several with commas between.
func parseLabels(words ...string) labels {
	l := labels{}
	for pair := range strings.SplitSeq(strings.Join(words, ","), ",") {
		key, value, _ := strings.Cut(pair, "=")
		if key = strings.TrimSpace(key); key != "" {
			l[key] = strings.TrimSpace(value)
		}
	}
	return l
}

// labelsOf reads a variable that is a dictionary, or one or more key=value words.
func labelsOf(v inventory.Value) labels {
	entries := dictionary(v)
	if entries == nil {
		return parseLabels(words(v)...)
	}
	l := labels{}
	for key, values := range entries {
		l[key] = strings.Join(values, ",")
	}
	return l
}

// dictionary returns the words under each key, or nil if v is no dictionary. One
// in quotes counts: it is a string in the inventory, but the playbooks' templates
// evaluate it.
func dictionary(v inventory.Value) map[string][]string {
	entries := map[string][]string{}
	if v.Kind() == inventory.Map {
		for _, key := range v.Keys() {
			value, _ := v.Get(key)
			entries[key] = words(value)
		}
		return entries
	}
	var quoted map[string]yaml.Node
	if !strings.HasPrefix(v.String(), "{") || yaml.Unmarshal([]byte(v.String()), &quoted) != nil {
		return nil
	}
	for key, value := range quoted {
		if value.Kind == yaml.ScalarNode {
			entries[key] = []string{value.Value}
		}
		for _, item := range value.Content {
			entries[key] = append(entries[key], item.Value)
		}
	}
	return entries
}

// words returns the items of a list, or a scalar as the only one.
func words(v inventory.Value) []string {
	switch v.Kind() {
	case inventory.Null:
		return nil
	case inventory.List:
		var items []string
		for _, item := range v.List() {
			items = append(items, item.String())
		}
		return items
	default:
		return []string{v.String()}
	}
}

// automatic reports whether the kubelet sets the label itself whenever it registers.
func automatic(key string) bool {
	prefix, _, _ := strings.Cut(key, "/")
	return prefix == "beta.kubernetes.io" || prefix == "failure-domain.beta.kubernetes.io" ||
		key == "kubernetes.io/hostname" || key == "kubernetes.io/os" || key == "kubernetes.io/arch"
}

// merge returns a new set, in which later values win.
func merge(sets ...labels) labels {
	l := labels{}
	for _, set := range sets {
		maps.Copy(l, set)
	}
	return l
}

func (l labels) filter(keep func(key, value string) bool) labels {
	kept := labels{}
	for key, value := range l {
		if keep(key, value) {
			kept[key] = value
		}
	}
	return kept
}

func (l labels) has(key, value string) bool {
	own, ok := l[key]
	return ok && own == value
}

func (l labels) matches(selector labels) bool {
	for key, value := range selector {
		if !l.has(key, value) {
			return false
		}
	}
	return true
}

// pairs returns every label as key=value, sorted.
func (l labels) pairs() []string {
	pairs := make([]string, 0, len(l))
	for key, value := range l {
		pairs = append(pairs, key+"="+value)
	}
	slices.Sort(pairs)
	return pairs
}

// list is pairs without the automatic labels, which would make every node unique.
func (l labels) list() []string {
	return l.filter(func(key, _ string) bool { return !automatic(key) }).pairs()
}

func (l labels) String() string { return strings.Join(l.pairs(), ",") }
