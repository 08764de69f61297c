// Package fixes searches for changes to the inputs that cure a run's errors.
//
// It reads the recorded cause of each error (symptom.go), derives remedies from
// it (remedies.go lists them), applies their actions to the inputs (action.go)
// and plans again (search.go). A remedy that only helps is tried further, with
// the remedies for what is left. Nothing is called a fix unless the plan made
// with it shows the cure.
package fixes
