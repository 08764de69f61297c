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

func (d Decision) sentence(manager Manager) string {
	d.Need = strings.TrimSuffix(d.Need, "-"+AssumedRelease) // which is no real release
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
		return fmt.Sprintf("%s requires %s, so %s takes %s%s%s.", d.Requirer.beside(), d.Need, manager, pkg, d.openBound(manager), d.eviction())
	case Cascade:
		return fmt.Sprintf("Installed %s requires %s, so %s removes it too.", old, d.Need, manager)
	case Obsoletes:
		return fmt.Sprintf("%s obsoletes %s, and takes its place.", pkg, cmp.Or(d.Evicted, d.Old).beside(d.Package))
	case Conflict:
		return fmt.Sprintf("%s conflicts with %s, so yum takes the newest build that it sees, %s%s.", d.Requirer.beside(), d.Need, pkg, d.eviction())
	case InstallOnlyLimit:
		return fmt.Sprintf("That passes installonly_limit, so %s removes the oldest, %s.", manager, old)
	case Weak:
		if d.Requirer == d.Package {
			return fmt.Sprintf("%s supplements %s, so dnf takes it as a weak dependency.", pkg, d.Need)
		}
		return fmt.Sprintf("%s recommends %s, so dnf takes %s as a weak dependency.", d.Requirer.beside(), d.Need, pkg)
	case Displaced:
		return fmt.Sprintf("%s, so dnf takes the best build that fits, %s.", d.obstacle(old), pkg)
	case Erased:
		return d.obstacle(old) + ". Erasing is allowed, so dnf removes it."
	case Unneeded:
		return fmt.Sprintf("%s was installed as a dependency and nothing needs it now, so dnf removes it.", old)
	case LockStep:
		return fmt.Sprintf("The architectures of a package keep one version, so dnf takes %s for %s.", pkg, d.Package.Arch())
	case Member:
		return fmt.Sprintf("The command's %q lists %s.", d.Argument, cmp.Or(d.Package, d.Old).beside(d.Old))
	}
	return fmt.Sprintf("The step changes %s.", cmp.Or(d.Package, d.Old).beside())
}

// obstacle says why an installed package cannot stay.
func (d Decision) obstacle(old string) string {
	switch d.Requirer {
	case "":
		return "Installed " + old + " cannot stay beside that"
	case d.Old:
		return fmt.Sprintf("Installed %s requires %s, which is gone with that", old, d.Need)
	}
	return fmt.Sprintf("Installed %s cannot stay, since %s conflicts with %s", old, d.Requirer.beside(), d.Need)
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

func (d Decision) openBound(manager Manager) string {
	if strings.Contains(d.Need, " = ") {
		return ""
	}
	if manager == "dnf" { // priority and what else must be installed come before age
		return ", the best build that gives it"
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
