package ansible

import (
	"strings"

	"github.com/updrift/updrift/inventory/internal/value"
)

type prepared struct{}

// Resolved is a definition's value on one host.
type Resolved struct {
	Value   value.Value
	Text    string
	Secret  bool
	Unknown string
}

// Resolve decrypts and renders a definition for a host.
func (inv *Inventory) Resolve(_ string, d *Definition) Resolved {
	if value.Any(d.Value, func(v value.Value) bool { return value.Is(v, value.Vaulted) || strings.Contains(v.String(), "{{") }) {
		return Resolved{Text: value.Typed(d.Value), Unknown: "it is a template or a vault", Secret: true}
	}
	return Resolved{Value: d.Value, Text: value.Typed(d.Value), Secret: d.Vaulted}
}
