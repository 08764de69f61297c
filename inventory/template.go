package inventory

import (
	"github.com/updrift/updrift/inventory/internal/ansible"
	"github.com/updrift/updrift/inventory/internal/jinja"
	"github.com/updrift/updrift/inventory/internal/value"
)

// Template is a text of the user's with Jinja in it.
type Template struct {
	inv        *Inventory
	definition *ansible.Definition
}

// Template returns a text for rendering with the hosts' variables, or nil if it has no Jinja.
func (inv *Inventory) Template(text string) *Template {
	v := value.OfString(text)
	if !jinja.IsTemplate(v) {
		return nil
	}
	return &Template{inv, &ansible.Definition{Name: "step", Value: v}}
}

// For renders the text for a host.
func (t *Template) For(host string) Variable {
	return newVariable(t.definition, t.inv.data.Resolve(host, t.definition))
}
