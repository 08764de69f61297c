package txn

import (
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/repo/index"
)

// Dialect is how a manager's program, files and options are spelled. What a
// manager lacks is left zero.
type Dialect struct {
	Name pkgconf.Manager
	// Conf is the file that holds the [main] section, and ExcludeOption the name
	// to give a new list of excludes there.
	Conf, ExcludeOption string

	// Priorities is zero where a repository's priority needs no plugin.
	Versionlock, Priorities Plugin
	// LockList is the usual list of locks. LockLine is the line that the plugin
	// writes there for a build.
	LockList string
	LockLine func(index.NEVRA) string

	// Reveal returns the options that let one command see a hidden build.
	Reveal func(Host, Build) []string
	// InstallExactly and RemoveExactly are the options that keep a command to
	// the builds that it names, and what those cannot do without.
	InstallExactly, RemoveExactly []string
	// AllowErasing lets a command remove what stands in its way, and AllowOlder
	// lets it settle for a build that is not the newest.
	AllowErasing, AllowOlder string
	// Swap returns a command that removes some builds and installs others at once.
	Swap func(remove, install []string) []string
	// SetStream returns the commands that take a module from one state to another.
	SetStream func(module string, from, to pkgconf.ModuleState) [][]string
}

// Plugin is where a plugin comes from, and the file that switches it on.
type Plugin struct{ Package, Conf string }
