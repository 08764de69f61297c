// Package dnf predicts what dnf 4 does, following dnf 4.14.0 and libdnf 0.69.0
// with the differences of pkgconf.DNFRelease.
//
// A command is answered in four stages. A world applies its options to a host,
// and hides packages: excludes, module streams, then locks. A request turns its
// arguments into jobs, and notes what it changes besides packages. Package solv
// finds the solution that libsolv would. Last, the solution becomes changes,
// each with a reason, or the problems become facts.
package dnf
