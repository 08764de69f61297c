package plan

// Outcome is how one yum command ends.
type Outcome string

// The outcomes of a yum command.
const (
	OutcomeChanges Outcome = "changes"
	OutcomeNothing Outcome = "nothing"
	OutcomeError   Outcome = "error"
)

// Step is one yum command of a run, or the task that stops the run. Tasks for
// which Ansible calls no command are left out.
type Step struct {
	Task string `json:"task"`
	// Command is yum's arguments. It is empty for a failed check.
	Command []string `json:"command"`
	Outcome Outcome  `json:"outcome"`
	// Changes is what the step does to the host: nothing for a download.
	Changes []Change `json:"changes"`
	// Downloads is what a step with --downloadonly would have changed.
	Downloads []Change `json:"downloads,omitempty"`
	// Problems says why the step fails.
	Problems []Problem `json:"problems,omitempty"`
	// Decisions is the resolver's record. Changes and Problems point into it.
	Decisions      []Decision `json:"decisions,omitempty"`
	OrderDependent bool       `json:"order_dependent,omitempty"`
}

// Action is what happens to a package.
type Action string

// The actions of a change.
const (
	Install   Action = "install"
	Update    Action = "update"
	Downgrade Action = "downgrade"
	Reinstall Action = "reinstall"
	Remove    Action = "remove"
)

// Change is one package coming, going or being replaced. From is absent for an
// install, and To for a removal.
type Change struct {
	Action Action  `json:"action"`
	From   Package `json:"from,omitempty"`
	To     Package `json:"to,omitempty"`
	// ReplacedBy is the package that obsoletes a removed one.
	ReplacedBy Package `json:"replaced_by,omitempty"`
	Repo       string  `json:"repo,omitempty"`
	// Size is the download size of To, in bytes.
	Size int64 `json:"size,omitempty"`
	// Dependency is set if the command did not ask for this change.
	Dependency bool `json:"dependency,omitempty"`
	// Unlisted marks a removal that yum does not list, and that rpm makes anyway.
	Unlisted bool `json:"unlisted,omitempty"`
	// Decision is absent from a group's net changes.
	Decision DecisionID `json:"decision,omitempty"`
}

// Name returns the name of the package that changes.
func (c Change) Name() string {
	if c.To != "" {
		return c.To.Name()
	}
	return c.From.Name()
}

// Problem is one reason why a step fails.
type Problem struct {
	Message string `json:"message"`
	// Package has the problem, such as a Need that nothing meets.
	Package Package `json:"package,omitempty"`
	Need    string  `json:"need,omitempty"`
	// Argument is the argument that matches nothing.
	Argument string `json:"argument,omitempty"`
	// Hidden are the builds that would have served, and what hides them.
	Hidden   []Hold     `json:"hidden,omitempty"`
	Decision DecisionID `json:"decision,omitempty"`
	// Rival took another build of the package that Need names.
	Rival DecisionID `json:"rival,omitempty"`
}

// DecisionID numbers a step's decisions from 1, in order. 0 means none.
type DecisionID int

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
)

// Decision is one thing that the resolver put into a transaction, even if it
// took it out again later.
type Decision struct {
	Reason Reason `json:"reason"`
	// Package comes and Old goes. Either may be absent.
	Package  Package `json:"package,omitempty"`
	Old      Package `json:"old,omitempty"`
	Requirer Package `json:"requirer,omitempty"`
	Need     string  `json:"need,omitempty"`
	Argument string  `json:"argument,omitempty"`
	// Evicted is the build, chosen earlier, that Package displaces.
	Evicted Package `json:"evicted,omitempty"`
	// Parent is the earlier decision that made this one necessary.
	Parent DecisionID `json:"parent,omitempty"`
}
