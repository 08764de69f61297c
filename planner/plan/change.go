package plan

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
	Action Action  `json:"action,omitempty"`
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
}

// Name returns the name of the package that changes.
func (c Change) Name() string {
	if c.To != "" {
		return c.To.Name()
	}
	return c.From.Name()
}
