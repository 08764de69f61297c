package txn

import (
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/repo/index"
)

// Dialect is how a manager's program, files and options are spelled.
type Dialect struct {
	Name pkgconf.Manager
	// Conf is the file that holds the [main] section.
	Conf string

	Versionlock Plugin
	// LockList is the usual list of locks. LockLine is the line that the plugin
	// writes there for a build.
	LockList string
	LockLine func(index.NEVRA) string

	// Reveal returns the options that let one command see a hidden build.
	Reveal func(Host, Build) []string
}

// Plugin is where a plugin comes from, and the file that switches it on.
type Plugin struct{ Package, Conf string }
