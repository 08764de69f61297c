package txn

import "github.com/updrift/updrift/repo/index"

// DecisionKind says why the manager put a package into the transaction.
type DecisionKind string

// The kinds of decision.
const (
	// Requested: Argument asked for it. For a command without specs that is the verb.
	// Package and Old are both zero if the argument matched nothing.
	Requested DecisionKind = "requested"
	// Dependant: the installed Requirer needs Need, which Parent takes away, so it is
	// updated to Package, its newest build.
	Dependant DecisionKind = "dependant"
	// Dependency: Requirer needs Need, and Package was chosen to give it.
	Dependency DecisionKind = "dependency"
	// Follower: Parent evicted a build that gave Need to Requirer, so Requirer's name
	// goes to Package, its newest build.
	Follower DecisionKind = "follower"
	// Cascade: Old is removed because it needs Need, which Parent removes.
	Cascade DecisionKind = "cascade"
	// Obsoletes: Package obsoletes Old, which leaves, or Evicted, which does not come.
	Obsoletes DecisionKind = "obsoletes"
	// Successor: Package comes in place of Parent's package, which it obsoletes and
	// which is Evicted.
	Successor DecisionKind = "successor"
	// Conflict: Requirer conflicts with Need, and one side is updated to settle that.
	Conflict DecisionKind = "conflict"
	// InstallOnlyLimit: Old is removed to make room for Parent's package.
	InstallOnlyLimit DecisionKind = "installonly-limit"
)

// The kinds that only dnf has. It shares Requested, Dependency, Cascade, Obsoletes
// and InstallOnlyLimit with yum. Parent is the decision that forced the matter.
const (
	// Weak: Requirer recommends Need, which Package gives; or, if Requirer is
	// Package, it supplements Need.
	Weak DecisionKind = "weak"
	// Displaced: Old cannot stay, and Package is the best build that can replace it.
	// If Requirer is Old, it requires Need, which Parent takes away; otherwise
	// Requirer conflicts with Need. Both are zero if no one relation is to blame.
	Displaced DecisionKind = "displaced"
	// Erased: Old cannot stay beside Parent's package, nothing can replace it, and
	// erasing is allowed. Requirer and Need are as for Displaced.
	Erased DecisionKind = "erased"
	// Unneeded: Old was installed as a dependency, and nothing needs it after Parent.
	Unneeded DecisionKind = "unneeded"
	// LockStep: Package comes so that its version is that of Requirer, the other architecture.
	LockStep DecisionKind = "lock-step"
	// Member: the group or module profile that Argument names lists Package or Old. It has no Parent.
	Member DecisionKind = "member"
)

// Decision is one step of the manager's reasoning. Those that it later undid are kept,
// since others follow from them. Parents lead from any of them to one that has none.
type Decision struct {
	Kind     DecisionKind
	Package  index.Package // the build that comes in; zero for a removal
	Old      index.Package // the installed package that it updates, replaces or removes
	Requirer index.Package
	Evicted  index.Package // a build chosen earlier, pinned or not, that this one displaced
	Need     index.Capability
	Argument string // set for Requested and Member
	Parent   int    // the decision that made this one necessary: a lower index, or -1 for Requested and Member
	Undone   bool   // the final transaction does not hold it
}

// Subject returns the package that the decision is about: Package, or Old for a removal.
func (d Decision) Subject() index.Package {
	if d.Package.IsZero() {
		return d.Old
	}
	return d.Package
}
