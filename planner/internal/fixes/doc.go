// Package fixes searches for changes to the inputs that cure a run's errors.
//
// It reads the recorded cause of each error (symptom.go, failure.go), derives
// remedies from it (remedies.go lists them), applies their actions to the inputs
// (action.go) and plans again (search.go). A remedy that only helps is tried
// further, with the remedies for what is left. A cure must leave the user with
// what they asked for (keeps.go). On a large fleet the search runs on a few
// hosts (sample.go), but nothing is called a fix until a plan of all the hosts
// shows the cure (prove.go).
//
// A new kind of action is a file action_KIND.go, and a new remedy a function
// with a line in sources and in the order of approaches.
package fixes
