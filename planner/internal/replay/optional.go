package replay

// A procedure offers its own remedies to the search for fixes through the
// interfaces of this file. Each is optional.

// Amender is a procedure whose commands are the user's own, so that a fix may
// change them.
type Amender interface {
	Procedure
	// Amend changes the command of the task with an ID, on every host that
	// runs it. It returns false where the task cannot say that.
	Amend(task string, a Amendment) (Amended, bool)
}

// Amendment is a change to the arguments of a command.
type Amendment struct {
	// Add are specs or options to append.
	Add []string
	// Replace holds, by a spec of the command, the one to take its place.
	Replace map[string]string
}

// Amended is a procedure with one command changed.
type Amended struct {
	Procedure Amender
	// Hosts are all that run the command.
	Hosts []string
	// Step numbers a recipe's step, from 1. It is 0 in any other procedure.
	Step int
	// Where names the command's place, such as "step 2". It is empty where
	// there is only one command.
	Where string
	// Text is the command as the user should write it. It may be empty.
	Text string
}

// Repinner is a procedure whose pins are inventory variables.
type Repinner interface {
	Procedure
	// Repins proposes other pins for a run of the procedure, the best first.
	Repins(run *Run) []Repin
	// Repin returns the procedure with some KEY=VALUE assignments made, or nil
	// if it cannot be run with them.
	Repin(assignments []string) (Repinner, error)
}

// Repin is a proposal for other pins.
type Repin struct {
	// Title is an imperative clause, and Edit a sentence that says where to make
	// the assignments.
	Title, Edit string
	Assignments []string
	// Moves says, in a sentence, how the new pins differ from what the user
	// asked for. It is empty where they only say it more exactly.
	Moves string
}

// Transcript is a procedure that repeats, in memory, the tasks of one that is
// costly to run. It only screens candidates for a fix: where a fix cures a
// failure, its hosts end cut short.
type Transcript interface {
	Procedure
	// Live returns the costly procedure, with the transcript's amendments.
	Live() Procedure
}
