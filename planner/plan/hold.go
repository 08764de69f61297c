package plan

import "fmt"

// HoldKind says why a build is not taken.
type HoldKind string

// The reasons why a build is not taken.
const (
	HoldNotAsked     HoldKind = "not-asked" // visible, but no step selects it
	HoldAlreadyNewer HoldKind = "already-newer"
	HoldExcluded     HoldKind = "excluded"
	HoldNotIncluded  HoldKind = "not-included"
	HoldLocked       HoldKind = "locked"
	HoldPriority     HoldKind = "priority"
	HoldDisabled     HoldKind = "repo-disabled"
	HoldSkipped      HoldKind = "skipped" // by --skip-broken, or by dnf without best
	HoldOtherArch    HoldKind = "other-arch"
	// These are dnf's alone.
	HoldInactiveStream HoldKind = "inactive-stream"
	HoldModular        HoldKind = "modular" // an active stream has the name
)

// Hold says why a build is not taken.
type Hold struct {
	Kind  HoldKind `json:"kind"`
	Build Package  `json:"build"`
	Repo  string   `json:"repo,omitempty"`
	// By is the stream, as name:stream, or the other repository that hides the build.
	By string `json:"by,omitempty"`
	// Pattern is the exclude word or lock line at Source that hides the build.
	Pattern string  `json:"pattern,omitempty"`
	Source  *Source `json:"source,omitempty"`
}

// Held is a Hold on some groups.
type Held struct {
	Hold
	Groups []GroupID `json:"groups"`
}

// Sentence says why the build is not taken.
func (h Hold) Sentence() string { return h.clause() + "." }

func (h Hold) clause() string {
	build := h.Build.Name() + " " + h.Build.VersionRelease()
	place := "the command line"
	if h.Source != nil {
		place = h.Source.String()
	}
	switch h.Kind {
	case HoldNotAsked:
		return fmt.Sprintf("%s is in repository %s, but no step selects it", build, h.Repo)
	case HoldAlreadyNewer:
		return fmt.Sprintf("%s is older than the installed build, and no step goes back to it", build)
	case HoldExcluded:
		return fmt.Sprintf("%s is excluded by %q (%s)", build, h.Pattern, place)
	case HoldNotIncluded:
		return fmt.Sprintf("%s is left out by the includepkgs of repository %s", build, h.Repo)
	case HoldLocked:
		return fmt.Sprintf("%s is locked out by %q (%s)", build, h.Pattern, place)
	case HoldPriority:
		return fmt.Sprintf("%s in repository %s is hidden by a repository of better priority", build, h.Repo)
	case HoldDisabled:
		return fmt.Sprintf("%s is only in repository %s, which is disabled", build, h.Repo)
	case HoldOtherArch:
		return fmt.Sprintf("%s is for another architecture, %s", build, h.Build.Arch())
	case HoldInactiveStream:
		return fmt.Sprintf("%s belongs to the module stream %s, which is not enabled", build, h.By)
	case HoldModular:
		return fmt.Sprintf("%s in repository %s is hidden by the module stream %s, which is active", build, h.Repo, h.By)
	case HoldSkipped:
		return fmt.Sprintf("%s cannot be installed, and is skipped", build)
	}
	return fmt.Sprintf("%s is not taken (%s)", build, h.Kind)
}
