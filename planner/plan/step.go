package plan

// Outcome is how one command ends.
type Outcome string

// The outcomes of a command.
const (
	OutcomeChanges Outcome = "changes"
	OutcomeNothing Outcome = "nothing"
	OutcomeError   Outcome = "error"
)

// Step is one command of the package manager, or a task that fails. Tasks for
// which Ansible calls no command are left out.
type Step struct {
	Task string `json:"task"`
	// Source is where the user wrote the task.
	Source *Source `json:"source,omitempty"`
	// Command is the manager's arguments. It is empty for a failed check.
	Command []string `json:"command"`
	// Outcome is absent where nothing is known of what the step does.
	Outcome Outcome `json:"outcome,omitempty"`
	// Ignored is set where the step fails and the run goes on.
	Ignored bool `json:"ignored,omitempty"`
	// Moves are the changes that the step makes, as indexes into the plan's moves.
	Moves []MoveID `json:"moves"`
	// Fetches are the changes that a step which only downloads would have made.
	Fetches []MoveID `json:"fetches,omitempty"`
	// Withdrawn are the resolver's decisions that came to no change.
	Withdrawn []MoveID `json:"withdrawn,omitempty"`
	// Problems says why the step fails.
	Problems       []Problem `json:"problems,omitempty"`
	OrderDependent bool      `json:"order_dependent,omitempty"`
}

// Problem is one reason why a step fails.
type Problem struct {
	// Kind is the resolver's word for it, such as missing-need.
	Kind    string `json:"kind,omitempty"`
	Message string `json:"message"`
	// Package has the problem, such as a Need that nothing meets.
	Package Package `json:"package,omitempty"`
	Need    string  `json:"need,omitempty"`
	// Argument is the argument that matches nothing.
	Argument string `json:"argument,omitempty"`
	// Because holds the facts that cannot hold together, where a solver tells them.
	Because []string `json:"because,omitempty"`
	// Hidden are the builds that would have served, and what hides them.
	Hidden []Hold `json:"hidden,omitempty"`
	// Move led to the problem.
	Move *MoveID `json:"move,omitempty"`
	// Rival took another build of the package that Need names.
	Rival *MoveID `json:"rival,omitempty"`
}

// FailedStep returns the step that stops the run on a group's hosts, or nil.
func (g *Group) FailedStep() *Step {
	for i := range g.Steps {
		if s := &g.Steps[i]; s.Outcome == OutcomeError && !s.Ignored {
			return s
		}
	}
	return nil
}
