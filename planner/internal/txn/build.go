package txn

import (
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// Build is a package in one repository, and whether the manager sees it there.
type Build struct {
	Package index.Package
	Repo    string
	Hidden  Hiding
}

// HidingKind says what keeps a build out of the pool.
type HidingKind string

// The kinds of hiding.
const (
	Visible     HidingKind = ""
	Disabled    HidingKind = "disabled"     // its repository is
	OtherArch   HidingKind = "arch"         // it is for another architecture, or a source package
	Excluded    HidingKind = "excluded"     // Pattern matches it
	NotIncluded HidingKind = "not-included" // no word of includepkgs matches it; Pattern is the first
	Priority    HidingKind = "priority"     // the better repository By has its name
	Locked      HidingKind = "locked"       // Pattern locks its name to another version, or bars this one
	Cost        HidingKind = "cost"         // the cheaper repository By has the same build
	// dnf's own. By is a stream, as name:stream.
	InactiveStream HidingKind = "inactive-stream" // it belongs to By, which is not active
	Modular        HidingKind = "modular"         // the active stream By has its name, or one that it provides
)

// Hiding says whether and why the manager does not see a build.
type Hiding struct {
	Kind    HidingKind
	Pattern repo.Pattern
	By      string
}
