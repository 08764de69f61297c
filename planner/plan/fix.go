package plan

// Fix is a change to the inputs that was proved by planning again.
type Fix struct {
	Summary string `json:"summary"`
	// Verdict is that of the plan with the actions applied.
	Verdict Verdict `json:"verdict"`
	// Durable is set if the fix still holds once a newer build is published.
	Durable bool        `json:"durable"`
	Actions []FixAction `json:"actions"`
	// Cures are the findings that go away.
	Cures []Key `json:"cures,omitempty"`
	// SideEffects says what else the fix removes, moves or holds back.
	SideEffects []string `json:"side_effects,omitempty"`
}

// FixKind says what a FixAction does with its values.
type FixKind string

// The kinds of action.
const (
	FixExclude     FixKind = "exclude"      // add words to exclude= in yum.conf
	FixUnexclude   FixKind = "unexclude"    // take words out of exclude=
	FixDisableRepo FixKind = "disable-repo" // disable repositories, by id
	FixEnableRepo  FixKind = "enable-repo"  // enable repositories, by id
	FixVersionlock FixKind = "versionlock"  // add lines to the lock list, and switch the plugin on
	FixUnlock      FixKind = "unlock"       // take lines out of the lock list
	FixRun         FixKind = "run"          // run yum with these arguments beforehand
	FixSet         FixKind = "set"          // set KEY=VALUE in the inventory
	FixAmend       FixKind = "amend"        // add arguments to the user's own yum command
)

// FixAction is one change to the inputs. A fix's actions apply in order.
type FixAction struct {
	Kind   FixKind  `json:"kind"`
	Hosts  []string `json:"hosts"`
	Values []string `json:"values"`
	// Step numbers, from 1, the recipe step that FixAmend amends.
	Step int `json:"step,omitempty"`
	// Summary is the action in a sentence, with the place for an edit that is
	// made by hand.
	Summary string `json:"summary"`
	// Commands are shell lines to run as root on each of Hosts, and Undo takes
	// them back. FixSet and FixAmend have neither: Edit is their new text.
	Commands []string `json:"commands,omitempty"`
	Undo     []string `json:"undo,omitempty"`
	// Edit holds the lines to write in place of the old ones.
	Edit []string `json:"edit,omitempty"`
	// Playbook is an Ansible playbook that runs Commands on exactly Hosts. It is
	// absent where Ansible would take a name or a command for more than text.
	Playbook string `json:"playbook,omitempty"`
}

// FixSearch says how the search for fixes went. It is empty where there was
// nothing to fix.
type FixSearch string

// The ends of a search for fixes.
const (
	FixesFound     FixSearch = "found"
	FixesNoneFound FixSearch = "none-found"
	FixesSkipped   FixSearch = "skipped"
)
