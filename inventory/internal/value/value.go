// Package value holds what an Ansible variable can hold, with Python's types.
package value

import (
	"math/big"
	"slices"
	"strings"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds of Value. A date is a String, and a tuple or set is a List.
const (
	Null Kind = iota
	Bool
	Int
	Float
	String
	List
	Map
)

// String names the kind for a message.
func (k Kind) String() string {
	return [...]string{"null", "boolean", "integer", "number", "string", "list", "mapping"}[k]
}

// Mark is a set of facts about a Value beyond its content.
type Mark uint8

// The marks.
const (
	Unsafe  Mark = 1 << iota // never templated
	Vaulted                  // a String that is still ciphertext
	Tuple                    // a List that prints in parentheses
	Date                     // a String that is a date to Python
	Text                     // a rendered String that is not read as a literal again
)

// Value is immutable. Its zero value is Null.
type Value struct {
	kind  Kind
	marks Mark
	line  int32
	text  string // of a scalar, as Python's str gives it
	typed string
	body  *body
}

type body struct {
	items   []Value
	entries []Entry
	index   map[string]int // only for mappings too long to scan
}

// Entry is a key of a mapping, and its value.
type Entry struct{ Key, Value Value }

// OfString returns a String.
func OfString(s string) Value { return Value{kind: String, text: s} }

// OfBool returns a Bool.
func OfBool(b bool) Value {
	if b {
		return Value{kind: Bool, text: "True"}
	}
	return Value{kind: Bool, text: "False"}
}

// OfInt returns an Int.
func OfInt(n int) Value { return OfBig(big.NewInt(int64(n))) }

// OfBig returns an Int of any size.
func OfBig(n *big.Int) Value { return Value{kind: Int, text: n.String()} }

// OfFloat returns a Float.
func OfFloat(f float64) Value { return Value{kind: Float, text: formatFloat(f)} }

// OfList returns a List that keeps items.
func OfList(items []Value) Value { return Value{kind: List, body: &body{items: items}} }

// OfMap returns a Map that keeps entries. A repeated key has its first place and its last value.
func OfMap(entries []Entry) Value {
	const longestScan = 8
	b := &body{entries: entries[:0]}
	if len(entries) > longestScan {
		b.index = make(map[string]int, len(entries))
	}
	for _, e := range entries {
		key := e.Key.String()
		if i := b.find(key); i >= 0 {
			b.entries[i] = e
			continue
		}
		if b.index != nil {
			b.index[key] = len(b.entries)
		}
		b.entries = append(b.entries, e)
	}
	return Value{kind: Map, body: b}
}

func (b *body) find(key string) int {
	if b.index == nil {
		return slices.IndexFunc(b.entries, func(e Entry) bool { return e.Key.String() == key })
	}
	if i, ok := b.index[key]; ok {
		return i
	}
	return -1
}

// Kind returns the value's type.
func (v Value) Kind() Kind { return v.kind }

// Bool is Ansible's "| bool" filter: true, 1, and "yes", "on", "1" or "true" in any case.
func (v Value) Bool() bool {
	switch v.kind {
	case String:
		return slices.Contains([]string{"yes", "on", "1", "true"}, strings.ToLower(v.text))
	case Bool, Int, Float:
		return v.text == "True" || v.text == "1" || v.text == "1.0"
	default:
	}
	return false
}

// Truthy is what "if" makes of the value, for which the string "false" is true.
func (v Value) Truthy() bool {
	switch v.kind {
	case Null:
		return false
	case String:
		return v.text != ""
	case List, Map:
		return len(v.body.items)+len(v.body.entries) > 0
	default:
	}
	return v.text != "False" && strings.Trim(v.text, "-0.") != ""
}

// List returns a List's items, which the caller must not change, and otherwise nil.
func (v Value) List() []Value {
	if v.kind != List {
		return nil
	}
	return v.body.items
}

// Keys returns a Map's keys in the order written, and otherwise nil.
func (v Value) Keys() []string {
	var keys []string
	for _, e := range Entries(v) {
		keys = append(keys, e.Key.String())
	}
	return keys
}

// Get returns what a Map holds under key.
func (v Value) Get(key string) (Value, bool) {
	if v.kind == Map {
		if i := v.body.find(key); i >= 0 {
			return v.body.entries[i].Value, true
		}
	}
	return Value{}, false
}

// What follows are functions, not methods, since Value is public and they are not.

// Entries returns a Map's entries, and otherwise nil.
func Entries(v Value) []Entry {
	if v.kind != Map {
		return nil
	}
	return v.body.entries
}

// Marked returns v with a further mark.
func Marked(v Value, m Mark) Value {
	v.marks |= m
	return v
}

// Is reports whether v has one of the marks m.
func Is(v Value, m Mark) bool { return v.marks&m != 0 }

// Written returns v with its line and, unless empty, the text that it was read from.
func Written(v Value, line int, typed string) Value {
	v.line, v.typed = int32(line), typed
	return v
}

// Line returns the line that v was read from, or 0.
func Line(v Value) int { return int(v.line) }

// Typed returns the text that v was read from, or else how it prints.
func Typed(v Value) string {
	if v.typed != "" {
		return v.typed
	}
	return v.String()
}

// Any reports whether test holds for v or for a value inside it.
func Any(v Value, test func(Value) bool) bool {
	return test(v) ||
		slices.ContainsFunc(v.List(), func(item Value) bool { return Any(item, test) }) ||
		slices.ContainsFunc(Entries(v), func(e Entry) bool { return Any(e.Value, test) })
}

// Rewrite returns v with each scalar in it, but for keys, replaced by what change makes of it.
func Rewrite(v Value, change func(Value) (Value, error)) (Value, error) {
	if v.body == nil {
		return change(v)
	}
	b := &body{items: slices.Clone(v.body.items), entries: slices.Clone(v.body.entries), index: v.body.index}
	var err error
	for i := range b.items {
		if b.items[i], err = Rewrite(b.items[i], change); err != nil {
			return Value{}, err
		}
	}
	for i := range b.entries {
		if b.entries[i].Value, err = Rewrite(b.entries[i].Value, change); err != nil {
			return Value{}, err
		}
	}
	v.body, v.typed = b, ""
	return v, nil
}

// MarkedUnsafe returns v with every string in it closed to templating.
func MarkedUnsafe(v Value) Value {
	v, _ = Rewrite(v, func(s Value) (Value, error) {
		if s.kind == String {
			s.marks |= Unsafe
		}
		return s, nil
	})
	return v
}
