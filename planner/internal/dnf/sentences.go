package dnf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

func short(p index.Package) string { return p.Name() + "-" + p.EVR().String() + "." + p.Arch() }

// builds names some sorted packages, each name once: "app-1-1.x86_64", or "app (1-1 to 4-1, 4 builds)".
func builds(pkgs []index.Package) string {
	const most = 4
	var parts []string
	for _, group := range groupBy(pkgs, index.Package.Name) {
		var versions []string
		oneArch := len(groupBy(group, index.Package.Arch)) == 1
		for _, p := range group {
			if versions = append(versions, p.EVR().String()); !oneArch {
				versions[len(versions)-1] += "." + p.Arch()
			}
		}
		switch versions = slices.Compact(versions); {
		case len(versions) == 1:
			parts = append(parts, short(group[0]))
		case len(versions) < most:
			parts = append(parts, fmt.Sprintf("%s (%s)", group[0].Name(), strings.Join(versions, ", ")))
		default:
			parts = append(parts, fmt.Sprintf("%s (%s to %s, %d builds)", group[0].Name(), versions[0], versions[len(versions)-1], len(versions)))
		}
	}
	if len(parts) > most {
		parts = append(parts[:most-1], fmt.Sprintf("%d more", len(parts)-most+1))
	}
	return strings.Join(parts, " or ")
}

// sentence words a fact. varies says that its builds differ in the version of Need.
func sentence(f txn.Fact, varies bool) string {
	pkgs, others, need := builds(f.Packages), builds(f.Others), f.Need.String()
	if varies {
		need = "a version of " + need
	}
	switch f.Kind {
	case txn.Asked:
		return fmt.Sprintf("%s asks for %s", f.Argument, pkgs)
	case txn.AskedGone:
		return fmt.Sprintf("%s is to be removed", pkgs)
	case txn.BestOnly:
		if others == pkgs {
			return pkgs + " is installed, and has no newer build"
		} else if others != "" {
			return fmt.Sprintf("best=1 accepts only %s in place of %s", pkgs, others)
		}
		return fmt.Sprintf("best=1 accepts only %s for %s", pkgs, f.Argument)
	case txn.MustStay:
		if others != "" {
			return fmt.Sprintf("%s is installed, and can give way only to %s", pkgs, others)
		}
		return pkgs + " is installed, and nothing can replace it"
	case txn.Requires:
		if others != "" {
			return fmt.Sprintf("%s requires %s, which takes %s", pkgs, need, others)
		}
		return fmt.Sprintf("%s requires %s, which nothing provides", pkgs, need)
	case txn.Conflicts:
		if len(f.Others) > 0 && slices.ContainsFunc(f.Packages[0].Obsoletes(), func(c index.Capability) bool { return c.Name == f.Others[0].Name() && f.Others[0].Gives(c) }) {
			return fmt.Sprintf("%s obsoletes %s, and conflicts with it", pkgs, others)
		}
		return fmt.Sprintf("%s conflicts with %s, which is %s", pkgs, need, cmp.Or(others, "always so"))
	case txn.Obsoleting:
		return fmt.Sprintf("%s obsoletes %s", pkgs, others)
	case txn.OneBuild:
		return "only one build can be installed of " + pkgs
	case txn.Unavailable:
		return pkgs + " " + hiddenBy(f.Hidden)
	case txn.SameVersion:
		return fmt.Sprintf("%s needs the same version for the main architecture, which is %s", pkgs, cmp.Or(others, "in no repository"))
	case txn.NotInRepos:
		return fmt.Sprintf("%s rules out %s", cmp.Or(f.Argument, "distro-sync"), pkgs)
	case txn.SplitTogether:
		return fmt.Sprintf("%s comes only with %s, since both obsolete %s", pkgs, others, need)
	}
	return ""
}

func hiddenBy(h txn.Hiding) string {
	switch h.Kind {
	case txn.Excluded:
		return fmt.Sprintf("is hidden by the exclude %s (%s)", h.Pattern.Text, h.Pattern.At)
	case txn.NotIncluded:
		return fmt.Sprintf("is not in includepkgs (%s)", h.Pattern.At)
	case txn.Locked:
		return fmt.Sprintf("is hidden by the lock %s (%s)", h.Pattern.Text, h.Pattern.At)
	case txn.InactiveStream:
		return fmt.Sprintf("belongs to the stream %s, which is not active", h.By)
	case txn.Modular:
		return "is hidden by the active stream " + h.By
	default:
		return "is for another architecture"
	}
}
