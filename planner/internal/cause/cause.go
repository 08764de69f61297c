// Package cause reads a replayed run for why it ends as it does: which
// packages are off their pins, where the resolver left the pins, and what
// hides a build. The checks, the document and the search for fixes share it.
//
// Say that app is pinned to 2, and that the installed addon 1 requires app = 1.
// For `install app-2`, yum records this chain of decisions:
//
//	requested   app 2
//	dependant   addon 3, its newest build, since addon 1 cannot stay
//	dependency  app 3, which addon 3 requires; it evicts app 2
//
// app 3 is a [Drift]. Its [Turn] is the second link, the first at which yum goes
// its own way, and so addon is the [Culprit]. Its [Cause] is of the kind
// "dependant", from which the report's sentence is made last.
package cause

import (
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// Kind is a kind of cause. The tables of sentences say which fields each uses.
type Kind plan.GroundKind

// Cause is why a package drifts or a step fails. Equal causes compare equal.
type Cause struct {
	Kind    Kind
	Manager pkgconf.Manager

	Package, Other index.Package
	Need           string
	Repo           string
	// Build is a build that would have served, and what hides it.
	Build txn.Build
	// Expected and Actual are a pin's version, and the one reached.
	Expected, Actual string
}

// Ground returns the cause as the document writes it.
func (c Cause) Ground() plan.Ground {
	return plan.Ground{Kind: plan.GroundKind(c.Kind), Package: Written(c.Package), Other: Written(c.Other), Need: c.Need, Repo: c.Repo}
}

// sentence words a cause. Who are the packages to blame, where its kind has any.
type sentence func(c Cause, who []string) string

// Sentence words the cause, and is empty for the zero Cause.
func (c Cause) Sentence(who ...string) string {
	for _, table := range []map[Kind]sentence{driftSentences, failureSentences, requestSentences, advisorySentences} {
		if say := table[c.Kind]; say != nil {
			return say(c, who)
		}
	}
	return ""
}

// subject is the manager's name at the start of a sentence. dnf is always written small.
func (c Cause) subject() string {
	if c.Manager == pkgconf.Yum {
		return "Yum"
	}
	return string(c.Manager)
}

// Build writes a package for people, as "name version".
func Build(p index.Package) string { return p.Name() + " " + p.EVR().Version }

// Exactly writes a package for people, with its release and any epoch.
func Exactly(p index.Package) string { return p.Name() + " " + p.EVR().String() }

// Outranks reports whether a counts as newer than b only because of its epoch.
func Outranks(a, b index.Package) bool {
	x, y := a.EVR(), b.EVR()
	return a.Name() == b.Name() && x.Compare(y) > 0 && index.CompareVersions(x.Version, y.Version) < 0
}
