package plan

// Fix is a change to the inputs that was proved by planning again.
type Fix struct {
	Summary string `json:"summary"`
	// Verdict is that of the plan with the actions applied.
	Verdict Verdict `json:"verdict"`
	// Durable is set if the fix still holds once a new release, patch, minor or
	// major version is published.
	Durable bool        `json:"durable"`
	Actions []FixAction `json:"actions"`
	// Cures are the findings that go away.
	Cures []Key `json:"cures,omitempty"`
	// Leaves are the errors that stay. SideEffects names them too.
	Leaves []Key `json:"leaves,omitempty"`
	// SideEffects says what else the fix removes, moves or holds back.
	SideEffects []string `json:"side_effects,omitempty"`
}

// FixKind says what a FixAction does with its values.
type FixKind string

// The kinds of action.
const (
	FixExclude     FixKind = "exclude"         // add words to exclude= in yum.conf
	FixUnexclude   FixKind = "unexclude"       // take words out of exclude=
	FixDisableRepo FixKind = "disable-repo"    // disable repositories, by id
	FixEnableRepo  FixKind = "enable-repo"     // enable repositories, by id
	FixVersionlock FixKind = "versionlock"     // add lines to the lock list, and switch the plugin on
	FixUnlock      FixKind = "unlock"          // take lines out of the lock list
	FixRun         FixKind = "run"             // run the package manager with these arguments beforehand
	FixSet         FixKind = "set"             // set KEY=VALUE in the inventory
	FixAmend       FixKind = "amend"           // add arguments to the user's own command
	FixReplace     FixKind = "replace"         // put arguments in the place of others in the user's own command
	FixHoldBack    FixKind = "hold-back"       // keep builds off the mirror
	FixPriority    FixKind = "priority"        // give a repository a priority
	FixHotfixes    FixKind = "module-hotfixes" // set module_hotfixes on repositories, by id
)

// FixAction is one change to the inputs. A fix's actions apply in order.
type FixAction struct {
	Kind   FixKind  `json:"kind"`
	Hosts  []string `json:"hosts"`
	Values []string `json:"values"`
	// Repo is the id of the repository of FixHoldBack and FixPriority.
	Repo string `json:"repo,omitempty"`
	// Replaces holds, for each of the Values of FixReplace, the argument that goes.
	Replaces []string `json:"replaces,omitempty"`
	// Step numbers, from 1, the recipe step that FixAmend or FixReplace changes.
	Step int `json:"step,omitempty"`
	// Summary is the action in a sentence, with the place for an edit that is
	// made by hand.
	Summary string `json:"summary"`
	// Commands are shell lines to run as root on each of Hosts, and Undo takes
	// them back. Both can be run twice. An edit that is made by hand has neither.
	Commands []string `json:"commands,omitempty"`
	Undo     []string `json:"undo,omitempty"`
	// Irreversible are the builds that Undo cannot bring back, or take away.
	Irreversible []Package `json:"irreversible,omitempty"`
	// Edit holds the lines to write in place of the old ones.
	Edit []string `json:"edit,omitempty"`
	// Playbook is an Ansible playbook that runs Commands on exactly Hosts. It is
	// absent where Ansible would take a name or a command for more than text.
	Playbook string `json:"playbook,omitempty"`
	// Forms say FixHoldBack in the terms of the tools that mirrors are kept with.
	Forms []MirrorForm `json:"forms,omitempty"`
}

// MirrorForm is a hold-back for one tool.
type MirrorForm struct {
	Tool MirrorTool `json:"tool"`
	// Summary says what to do with the Lines.
	Summary string   `json:"summary"`
	Lines   []string `json:"lines"`
}

// MirrorTool names a tool that mirrors are kept with.
type MirrorTool string

// The tools.
const (
	Reposync   MirrorTool = "reposync"
	Createrepo MirrorTool = "createrepo_c"
	Satellite  MirrorTool = "satellite"
)

// FixSearch says how the search for fixes went. It is empty where there was
// nothing to fix.
type FixSearch string

// The ends of a search for fixes.
const (
	FixesFound     FixSearch = "found"
	FixesNoneFound FixSearch = "none-found"
	FixesSkipped   FixSearch = "skipped"
	// FixesCutShort says that the search stopped at its bound. There may be fixes
	// besides those that it found, if it found any.
	FixesCutShort FixSearch = "cut-short"
	// FixesUnproved says that a change ends the errors, but that the plan with it
	// is unknown, so it is not offered.
	FixesUnproved FixSearch = "unproved"
)
