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
}

// object records a problem with a variable or a [group], at the place that defines it.
func (in *inspection) object(code, variable, advice, format string, args ...any) {
	v, defined := in.Vars.Peek(in.host, variable)
	if !defined && in.sealed() && !strings.HasPrefix(variable, "[") {
		return
	}
	in.found = append(in.found, Objection{
		Task: in.task, Code: code, Subject: variable,
		Reason: fmt.Sprintf(format, args...), Advice: advice, Source: facts.Source(v),
	})
}

func (in *inspection) defined(name string) bool { return in.Vars.Defined(in.host, name) }
func (in *inspection) text(name string) string  { return in.Vars.String(in.host, name, "") }

// sealed reports whether a variable that seems to be missing may be in an encrypted file.
func (in *inspection) sealed() bool { return len(in.Inventory.Sealed(in.host)) > 0 }

func (in *inspection) flag(name string, fallback bool) bool {
	return in.Vars.Bool(in.host, name, fallback)
}

// secret reads a variable that may hold passwords. It stays out of the plan,
// and one that is encrypted leaves a check unmade rather than the plan unknown.
func (in *inspection) secret(name string) (inventory.Value, bool) {
	v, ok := in.Vars.Peek(in.host, name)
	if ok && v.Unknown != "" && !slices.Contains(in.unread, name) {
		in.unread = append(in.unread, name)
	}
	return v.Value, ok && v.Unknown == "" && v.Value.Kind() != inventory.Null
}

// take returns the objections found since the last call.
func (in *inspection) take() []Objection {
	found := in.found
	in.found = nil
	return found
}
