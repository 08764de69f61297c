package plan

// InputKind says what an Input is.
type InputKind string

// The kinds of input.
const (
	InputInventory  InputKind = "inventory"
	InputHosts      InputKind = "hosts"
	InputRepository InputKind = "repository"
	InputRecipe     InputKind = "recipe"
	InputPlaybook   InputKind = "playbook"
	InputNodes      InputKind = "nodes"
	InputLike       InputKind = "like" // another plan, whose end gives pins
	InputWaivers    InputKind = "waivers"
)

// Input names something that was planned, by checksum.
type Input struct {
	Kind InputKind `json:"kind"`
	Name string    `json:"name"`
	// Checksum is written algorithm:hex.
	Checksum string `json:"checksum"`
	// Time is a repository's own timestamp, or when the oldest capture was taken,
	// and Latest when the newest was. Both are in RFC 3339, in UTC.
	Time   string `json:"time,omitempty"`
	Latest string `json:"latest,omitempty"`
	// Lines has two hex digits for each line of a file, by which an edit can be placed.
	Lines string `json:"lines,omitempty"`
}

// IsFile reports whether the input is one of the user's files that decides the run.
func (in Input) IsFile() bool {
	return in.Kind != InputHosts && in.Kind != InputRepository && in.Kind != InputWaivers && in.Kind != InputLike
}

// Build is a package in the repositories.
type Build struct {
	Package Package `json:"package"`
	// Repos are the ids of the repositories that hold it.
	Repos []string `json:"repos"`
	// Hidden is set if no planned host could see the build during the run.
	Hidden bool `json:"hidden,omitempty"`
}

// Basis describes the inputs closely enough to tell later what has changed in them.
type Basis struct {
	Invocation Invocation `json:"invocation,omitzero"`
	Captures   []Capture  `json:"captures,omitempty"`
	// Settings holds each setting of any host once. Configs has the indexes of
	// those behind each checksum that a group has as its Settings.
	Settings     []Setting        `json:"settings,omitempty"`
	Configs      map[string][]int `json:"configs,omitempty"`
	Repositories []Repository     `json:"repositories,omitempty"`
	// Files holds each package file that a step needs, once.
	Files []File `json:"files,omitempty"`
}

// Invocation is the part of the command line that decides hosts and variables.
type Invocation struct {
	// Inventory holds each -i, and ExtraFiles the file of each -e @FILE.
	Inventory  []string `json:"inventory,omitempty"`
	ExtraFiles []string `json:"extra_files,omitempty"`
	// ExtraVars holds a checksum of each other variable of -e. Secrets are left out.
	ExtraVars map[string]string `json:"extra_vars,omitempty"`
	Limit     string            `json:"limit,omitempty"`
	// LeftOut are the inventory's hosts that the run does not visit.
	LeftOut []string `json:"left_out,omitempty"`
}

// Capture is what some hosts' captures held, besides their builds and settings.
type Capture struct {
	Hosts []string `json:"hosts"`
	// Relations is a checksum of all that the listing says. It is absent for a plain list.
	Relations string `json:"relations,omitempty"`
	// Kernel is the running one.
	Kernel string `json:"kernel,omitempty"`
	// Modules holds the state of each of dnf's modules that has one.
	Modules map[string]Module `json:"modules,omitempty"`
	// Files holds a checksum of each other thing that was read, by its file's path or its name.
	Files map[string]string `json:"files,omitempty"`
}

// CapturesByHost returns what is known of each host's capture.
func (p *Plan) CapturesByHost() map[string]*Capture {
	byHost := map[string]*Capture{}
	if p.Basis != nil {
		for i, c := range p.Basis.Captures {
			for _, host := range c.Hosts {
				byHost[host] = &p.Basis.Captures[i]
			}
		}
	}
	return byHost
}
