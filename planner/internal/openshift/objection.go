package openshift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

// objection is a reason for which one of the playbook's own checks fails.
// Equal objections from several hosts make one finding.
type objection struct {
	task    string // as Ansible prints it
	code    string
	subject string // the variable or package at fault
	reason  string // a clause
	advice  string
	source  plan.Source
}

// inspection applies the checks that need nothing but the inventory to one host.
type inspection struct {
	*facts.Cluster
	host  string
	task  string
	found []objection
	// unread names the variables that a check skipped for want of a value.
	unread []string
}

// object records a problem with a variable or a [group], at the place that defines it.
func (in *inspection) object(code, variable, advice, format string, args ...any) {
	v, defined := in.Vars.Peek(in.host, variable)
	if !defined && in.sealed() && !strings.HasPrefix(variable, "[") {
		return
	}
	in.found = append(in.found, objection{
		task: in.task, code: code, subject: variable,
		reason: fmt.Sprintf(format, args...), advice: advice, source: sourceOf(v),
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
func (in *inspection) take() []objection {
	found := in.found
	in.found = nil
	return found
}

func sourceOf(v inventory.Variable) plan.Source {
	return plan.Source{File: v.At.File, Line: v.At.Line}
}

// orNil suits plan's optional sources.
func orNil(s plan.Source) *plan.Source {
	if s.File == "" {
		return nil
	}
	return &s
}
