package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Chain tells how a step's command leads to one of its moves on a group's
// hosts, a sentence a link.
func (p *Plan) Chain(g *Group, id MoveID) []string {
	var sentences []string
	for _, d := range slices.Backward(p.ancestry(&id)) {
		sentences = append(sentences, d.sentence(g.Manager))
	}
	return sentences
}

// ancestry returns a move's decision, if there is a move, and those that led to it.
func (p *Plan) ancestry(id *MoveID) []Decision {
	var decisions []Decision
	for ; id != nil; id = p.Moves[*id].Parent {
		decisions = append(decisions, p.Moves[*id].Decision())
	}
	return decisions
}

func (d Decision) sentence(Manager) string {
	pkg, old := d.Package.beside(d.Old, d.Evicted), d.Old.beside(d.Package)
	switch d.Reason {
	case Requested:
		return d.request(pkg, old)
	case Follower:
		return fmt.Sprintf("%s requires %s, which is gone with that, so yum takes the newest build that it sees, %s%s.",
			d.Requirer.beside(), d.Need, d.Package.versionBeside(d.Requirer), d.eviction())
	case Dependant:
		return fmt.Sprintf("Installed %s requires %s, so it has to move too. Yum takes the newest build that it sees, %s%s.",
			old, d.Need, d.Package.versionBeside(d.Old, d.Evicted), d.eviction())
	case Dependency:
		return fmt.Sprintf("%s requires %s, so yum takes %s%s%s.", d.Requirer.beside(), d.Need, pkg, d.openBound(), d.eviction())
	case Cascade:
		return fmt.Sprintf("Installed %s requires %s, so yum removes it too.", old, d.Need)
	case Obsoletes:
		return fmt.Sprintf("%s obsoletes %s, and takes its place.", pkg, cmp.Or(d.Evicted, d.Old).beside(d.Package))
	case Conflict:
		return fmt.Sprintf("%s conflicts with %s, so yum takes the newest build that it sees, %s%s.", d.Requirer.beside(), d.Need, pkg, d.eviction())
	case InstallOnlyLimit:
		return fmt.Sprintf("That passes installonly_limit, so yum removes the oldest, %s.", old)
	}
	return fmt.Sprintf("Yum takes %s (%s).", pkg, d.Reason)
}

func (d Decision) request(pkg, old string) string {
	switch {
	case d.Package != "":
		return fmt.Sprintf("The command's %q selects %s%s.", d.Argument, pkg, d.eviction())
	case d.Old != "":
		return fmt.Sprintf("The command's %q removes %s.", d.Argument, old)
	}
	return fmt.Sprintf("The command's %q selects nothing.", d.Argument)
}

func (d Decision) eviction() string {
	if d.Evicted == "" {
		return ""
	}
	return ", and drops the " + d.Evicted.versionBeside(d.Package) + " that it had chosen"
}

func (d Decision) openBound() string {
	if strings.Contains(d.Need, " = ") {
		return ""
	}
	return ", the newest build that gives it"
}

// beside writes a build for people: its name, and as much of its version as
// tells it from the others.
func (p Package) beside(others ...Package) string {
	return p.Name() + " " + p.versionBeside(others...)
}

func (p Package) versionBeside(others ...Package) string {
	if slices.ContainsFunc(others, func(o Package) bool { return o != p && o.Version() == p.Version() }) {
		return p.VersionRelease()
	}
	return p.Version()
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
		return fmt.Sprintf("%s is older than the installed build, and yum's install and update never go back", build)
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
	case HoldSkipped:
		return fmt.Sprintf("%s is dropped by --skip-broken", build)
	}
	return fmt.Sprintf("%s is not taken (%s)", build, h.Kind)
}
