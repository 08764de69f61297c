package inventory

import (
	"github.com/updrift/updrift/inventory/internal/ansible"
	"github.com/updrift/updrift/inventory/internal/literal"
	"github.com/updrift/updrift/inventory/internal/secret"
	"github.com/updrift/updrift/inventory/internal/value"
	"github.com/updrift/updrift/repo"
)

// Value is an immutable value with the type that Ansible gives it. Its zero value is Null.
//
//	Kind() Kind
//	String() string            as Jinja prints it
//	Bool() bool                as Ansible's "| bool" reads it
//	Truthy() bool              as "if" reads it
//	List() []Value             a List's items
//	Keys() []string            a Map's keys, in the order written
//	Get(key) (Value, bool)     a Map's value
//	MarshalJSON()              as ansible-inventory encodes it
type Value = value.Value

// Kind is the type of a Value.
type Kind = value.Kind

// The kinds of Value.
const (
	Null   = value.Null
	Bool   = value.Bool
	Int    = value.Int
	Float  = value.Float
	String = value.String
	List   = value.List
	Map    = value.Map
)

// Variable is the definition that wins on a host.
type Variable struct {
	Name  string
	Value Value         // Null if Unknown is set
	Text  string        // as typed; on an INI host line, without the quotes that only hold the word together
	At    repo.Position // the file is "-e" for a value on the command line
	Extra bool          // from -e
	// Secret says that Value and Text must not be printed: they come from a vault,
	// directly or through a template, or are or hold a password, key or token.
	Secret bool
	// Unknown says in a clause why the variable has no value. It quotes no secret.
	Unknown string

	opaque bool // the secret could be anywhere in Value
}

// Names returns the sorted names of the variables that are defined for a host.
func (inv *Inventory) Names(host string) []string { return inv.data.Names(host) }

// Var returns a host's variable, decrypted and rendered, and whether it is defined.
func (inv *Inventory) Var(host, name string) (Variable, bool) {
	d := inv.data.Find(host, name)
	if d == nil {
		return Variable{}, false
	}
	return newVariable(d, inv.data.Resolve(host, d)), true
}

// Written is Var for the variable as it stands in its file: templates are not rendered,
// and a value that is encrypted by itself stays so.
func (inv *Inventory) Written(host, name string) (Variable, bool) {
	d := inv.data.Find(host, name)
	if d == nil {
		return Variable{}, false
	}
	return newVariable(d, d.Written()), true
}

// Masked returns the variable fit to print: if it is Secret, with *** in Value and Text
// for the secrets that it holds, or for all of it.
func (v Variable) Masked() Variable {
	if !v.Secret {
		return v
	}
	masked, found := secret.Mask(v.Name, v.Value)
	if !found || v.opaque {
		masked = value.OfString(secret.Hidden)
	}
	v.Value, v.Text = masked, masked.String()
	return v
}

func newVariable(d *ansible.Definition, r ansible.Resolved) Variable {
	return Variable{Name: d.Name, Value: r.Value, Text: r.Text, At: d.At, Extra: d.Extra, Secret: r.Secret, Unknown: r.Unknown, opaque: r.Opaque}
}

// Set returns a copy in which the variable is that string on every host, even over -e.
func (inv *Inventory) Set(name, text string) *Inventory {
	return &Inventory{data: inv.data.With(&ansible.Definition{Name: name, Value: value.OfString(text)}), limit: inv.limit}
}

// Evaluated returns the value as "{{ name }}" gives it up to Ansible 2.9, where a string
// that spells a list or a mapping, in Python or in JSON, becomes one.
func (v Variable) Evaluated() Value {
	if v.Value.Kind() == String {
		if parsed, err := literal.ParseRendered(v.Value.String()); err == nil && (parsed.Kind() == List || parsed.Kind() == Map) {
			return parsed
		}
	}
	return v.Value
}
