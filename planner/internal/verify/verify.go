// Package verify holds a plan against today's hosts, files and repositories.
package verify

import (
	"context"
	"slices"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
)

// Today is what a plan is held against. Whatever is nil was not to be had.
type Today struct {
	// Hosts holds the captures of the plan's hosts, and Others names the rest.
	Hosts  map[string]*inventory.Host
	Others []string
	// Inventory has today's -e. InLimit selects the hosts to compare; nil selects all.
	Inventory *inventory.Inventory
	InLimit   func(host string) bool
	// Files holds today's recipe, playbooks and nodes, by their name in the plan.
	Files map[string]inventory.File
	Repos *repo.Catalog
	// Sources says where Repos came from. Files are looked for in those that are live.
	Sources *repo.Sources
}

type verifier struct {
	Today
	plan     *plan.Plan
	mode     plan.VerifyMode
	compared []string
	// differences has each once, with all its hosts.
	differences []plan.Difference
	index       map[identity]int
	notChecked  []string
	own, due    []string
	unplanned   []string
}

type identity struct{ subject, expected, actual, message string }

// Before checks, ahead of a run, that all is still as it was planned.
func Before(ctx context.Context, p *plan.Plan, t Today) *plan.Verification {
	v := newVerifier(p, plan.VerifyBefore, t)
	v.compareHosts()
	v.compareFiles()
	v.compareExtraVars()
	v.compareRepositories(ctx)
	return v.result()
}

// After checks that the hosts ended as predicted. What has changed in the other
// inputs that are at hand is told, since it may be why they did not.
func After(ctx context.Context, p *plan.Plan, t Today) *plan.Verification {
	v := newVerifier(p, plan.VerifyAfter, t)
	v.compareHosts()
	result := v.result()

	since := newVerifier(p, plan.VerifyAfter, t)
	since.compared, since.Sources = v.compared, nil
	since.compareFiles()
	since.compareExtraVars()
	since.compareRepositories(ctx)
	result.Since = slices.DeleteFunc(since.differences, func(d plan.Difference) bool { return d.Unknown })
	return result
}

func newVerifier(p *plan.Plan, mode plan.VerifyMode, t Today) *verifier {
	if t.InLimit == nil {
		t.InLimit = func(string) bool { return true }
	}
	if t.Repos == nil {
		t.Repos = repo.NewCatalog()
	}
	t.Hosts = asPlanned(p, t.Hosts)
	return &verifier{Today: t, plan: p, mode: mode, compared: []string{}, differences: []plan.Difference{}, index: map[identity]int{}}
}

func (v *verifier) result() *plan.Verification {
	r := plan.NewVerification(v.plan, v.mode, v.compared, v.differences)
	r.NotChecked, r.OwnCaptures, r.Due, r.Unplanned = v.notChecked, v.own, v.due, v.unplanned
	return r
}

// add merges a difference with the same one on other hosts.
func (v *verifier) add(d plan.Difference, hosts ...string) {
	id := identity{d.Subject, d.Expected, d.Actual, d.Message}
	i, seen := v.index[id]
	if !seen {
		i, d.Hosts = len(v.differences), []string{}
		v.index[id], v.differences = i, append(v.differences, d)
	}
	v.differences[i].Hosts = append(v.differences[i].Hosts, hosts...)
}

// unknown records what could not be compared, and could decide the outcome.
func (v *verifier) unknown(subject, message string, hosts ...string) {
	v.add(plan.Difference{Subject: subject, Message: message, Unknown: true}, hosts...)
}

// skip records what was not compared, and could not decide the outcome.
func (v *verifier) skip(what string) {
	if !slices.Contains(v.notChecked, what) {
		v.notChecked = append(v.notChecked, what)
	}
}

func (v *verifier) invocation() plan.Invocation {
	if v.plan.Basis == nil {
		return plan.Invocation{}
	}
	return v.plan.Basis.Invocation
}
