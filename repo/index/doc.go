// Package index models rpm packages: versions, capabilities, a read-only index
// of builds, sets of them, and the content of a repository.
//
// It is exported only because the planner needs it. Its names change in any release.
package index
