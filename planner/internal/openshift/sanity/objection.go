package sanity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

// Objection is a reason for which one of the playbook's own checks fails.
// Equal objections from several hosts make one finding.
type Objection struct {
	Task    string // as Ansible prints it
	Code    string
	Subject string // the variable or package at fault
	Reason  string // a clause
	Advice  string
	Source  *plan.Source
}

// inspection applies the checks that need nothing but the inventory to one host.
type inspection struct {
	*facts.Cluster
	host  string
	task  string
	found []Objection
	// unread names the variables that a check skipped for want of a value.
	unread []string
	// guessed is set once a check has taken a value that is not known as unset.
	guessed bool
}

// object records a problem with a variable or a [group], at the place that defines it.
// It records none that may come from a value that is not known.
func (in *inspection) object(code, variable, advice, format string, args ...any) {
	v, defined := in.Vars.Peek(in.host, variable)
	if in.guessed || !defined && in.sealed() && !strings.HasPrefix(variable, "[") {
		return
	}
	in.found = append(in.found, Objection{
		Task: in.task, Code: code, Subject: variable,
		Reason: fmt.Sprintf(format, args...), Advice: advice, Source: facts.Source(v),
	})
}

func (in *inspection) defined(name string) bool { return in.Vars.Defined(in.host, name) }

func (in *inspection) get(name string) (inventory.Value, bool) {
	v, ok := in.Vars.Get(in.host, name)
	in.guessed = in.guessed || v.Unknown != ""
	return v.Value, ok
}

func (in *inspection) text(name string) string {
	if v, ok := in.get(name); ok {
		return v.String()
	}
	return ""
}

func (in *inspection) flag(name string, fallback bool) bool {
	if v, ok := in.get(name); ok {
		return v.Bool()
	}
	return fallback
}

// sealed reports whether a variable that seems to be missing may be in an encrypted file.
func (in *inspection) sealed() bool { return len(in.Inventory.Sealed(in.host)) > 0 }

// secret reads a variable that may hold passwords. It stays out of the plan,
// and one that is encrypted leaves a check unmade rather than the plan unknown.
func (in *inspection) secret(name string) (inventory.Value, bool) {
	v, ok := in.Vars.Peek(in.host, name)
	if ok && v.Unknown != "" && !slices.Contains(in.unread, name) {
		in.unread = append(in.unread, name)
	}
	return v.Value, ok && v.Unknown == "" && v.Value.Kind() != inventory.Null
}

// structure is secret for a check that looks only at keys. A list or mapping
// shows those even where a value in it is encrypted or comes from a lookup.
func (in *inspection) structure(name string) (inventory.Variable, bool) {
	v, ok := in.Vars.Peek(in.host, name)
	if v.Unknown == "" {
		return v, ok
	}
	if w, _ := in.Inventory.Written(in.host, name); w.Value.Kind() == inventory.Map ||
		w.Value.Kind() == inventory.List && !slices.ContainsFunc(w.Value.List(), func(item inventory.Value) bool { return item.Kind() != inventory.Map }) {
		return w, true
	}
	return inventory.Variable{Name: name, Unknown: v.Unknown}, false
}

// mustKnow is structure for a check that often fails, so that the plan is unknown without it.
func (in *inspection) mustKnow(name string) inventory.Value {
	v, ok := in.structure(name)
	if !ok {
		in.Vars.Get(in.host, name)
	}
	return v.Value
}

// take returns the objections found since the last call.
func (in *inspection) take() []Objection {
	found := in.found
	in.found, in.guessed = nil, false
	return found
}
