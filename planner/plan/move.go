package plan

// MoveID is an index into a plan's moves.
type MoveID int

// Move is a change that a step makes, with the decision behind it. One with no
// action is a decision that came to no change: the resolver withdrew it, or failed.
type Move struct {
	Change
	Motive
	// Decided is set where the decision names other packages than the change
	// does, as when one decision brings a build and removes what that obsoletes.
	Decided *Subjects `json:"decided,omitempty"`
	// Parent is the earlier move that made this one necessary.
	Parent *MoveID `json:"parent,omitempty"`
}

// Motive says why the resolver made a decision.
type Motive struct {
	Reason   Reason  `json:"reason,omitempty"`
	Requirer Package `json:"requirer,omitempty"`
	Need     string  `json:"need,omitempty"`
	Argument string  `json:"argument,omitempty"`
	// Evicted is the build, chosen earlier, that the decision displaces.
	Evicted Package `json:"evicted,omitempty"`
}

// Subjects are what a decision is about: Package comes and Old goes. Either may be absent.
type Subjects struct {
	Package Package `json:"package,omitempty"`
	Old     Package `json:"old,omitempty"`
}

// Reason says why the resolver made a decision.
type Reason string

// The reasons for a decision.
const (
	// Requested: Argument asks for it.
	Requested Reason = "requested"
	// Dependant: the installed Old requires Need, which the parent takes away,
	// so yum updates it to Package, its newest build.
	Dependant Reason = "dependant"
	// Dependency: Requirer requires Need, which Package gives.
	Dependency Reason = "dependency"
	// Follower: the parent displaces a build that gave Need to Requirer, so
	// Requirer's name goes to Package, its newest build.
	Follower Reason = "follower"
	// Cascade: Old is removed, since it requires Need and the parent removes that.
	Cascade Reason = "cascade"
	// Obsoletes: Package obsoletes Old, which leaves, or Evicted, which does not come.
	Obsoletes Reason = "obsoletes"
	// Conflict: Requirer conflicts with Need, and Old is updated to settle that.
	Conflict Reason = "conflict"
	// InstallOnlyLimit: Old is removed to make room for the parent.
	InstallOnlyLimit Reason = "installonly-limit"

	// Weak: Requirer recommends Need, which Package gives; or Package supplements Need.
	Weak Reason = "weak"
	// Displaced: Old cannot stay beside the parent, and Package is dnf's best build that can.
	Displaced Reason = "displaced"
	// Erased: Old cannot stay beside the parent, nothing can replace it, and erasing is allowed.
	Erased Reason = "erased"
	// Unneeded: Old was installed as a dependency, and nothing needs it any more.
	Unneeded Reason = "unneeded"
	// LockStep: Package follows the version of Requirer, its other architecture.
	LockStep Reason = "lock-step"
	// Member: the group or module profile that Argument names lists the package.
	Member Reason = "member"
)

// Decision is one thing that a resolver put into a transaction, even if it took
// it out again later.
type Decision struct {
	Subjects
	Motive
	// Parent is the index of the earlier decision that made this one necessary, or -1.
	Parent int
}

// Decision returns the decision behind a move. Its parent is a MoveID.
func (m Move) Decision() Decision {
	d := Decision{Subjects{m.To, m.From}, m.Motive, -1}
	if m.Decided != nil {
		d.Subjects = *m.Decided
	}
	if m.Parent != nil {
		d.Parent = int(*m.Parent)
	}
	return d
}

// ChangesOf returns the changes of some moves.
func (p *Plan) ChangesOf(ids []MoveID) []Change {
	changes := make([]Change, len(ids))
	for i, id := range ids {
		changes[i] = p.Moves[id].Change
	}
	return changes
}
