package fixes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/yum"
	"github.com/updrift/updrift/repo"
)

// family is some names that one exclude word can cover, with their aims.
type family struct {
	glob string
	aims []aim
}

// familiesOf puts name-suffix with name, where both have strays or one pin
// covers both. The aims are sorted by name.
func familiesOf(aims []aim) []family {
	var families []family
	for _, a := range aims {
		if len(a.strays) == 0 {
			continue
		}
		i := slices.IndexFunc(families, func(f family) bool {
			return strings.HasPrefix(a.name, f.aims[0].stem()+"-") && a.floor() == f.aims[0].floor()
		})
		if i < 0 {
			families = append(families, family{a.name, []aim{a}})
			continue
		}
		families[i] = family{families[i].aims[0].stem() + "*", append(families[i].aims, a)}
	}
	return families
}

// stem is the name that an aim's siblings start with.
func (a aim) stem() string {
	for _, glob := range a.pin.Packages {
		if stem := strings.TrimSuffix(glob, "*"); strings.HasPrefix(a.name, stem+"-") {
			return stem
		}
	}
	return a.name
}

// floor is the version, or the leading segments of it, that must stay visible.
func (a aim) floor() string {
	if version, _, _ := strings.Cut(a.pin.Version, "-"); version != "" && !strings.ContainsAny(version, "*?[") {
		return version
	}
	return a.want.Package.EVR().Version
}

// excludeWords returns the words that hide the aims' strays. Lasting words
// also hide every later build of the floor's series, and every later series
// where the repository has one.
func excludeWords(aims []aim, lasting bool) []string {
	var words []string
	for _, f := range familiesOf(aims) {
		floor := f.aims[0].floor()
		var tails []string
		if lasting {
			tails = tailsAbove(floor)
		}
		for _, a := range f.aims {
			for _, stray := range a.strays {
				evr := stray.Package.EVR()
				if later := tailsAbove(forkOf(floor, evr.Version)); lasting && len(later) > 0 {
					tails = append(tails, later...)
				} else {
					tails = append(tails, tail(evr, floor))
				}
			}
		}
		for _, t := range tails {
			if word := f.glob + "-" + t; !slices.Contains(words, word) {
				words = append(words, word)
			}
		}
	}
	return words
}

// forkOf returns the floor up to the first segment in which a version differs
// from it, or "" if there is none.
func forkOf(floor, version string) string {
	ours, theirs := strings.Split(floor, "."), strings.Split(version, ".")
	for i := range min(len(ours), len(theirs)) {
		if ours[i] != theirs[i] {
			return strings.Join(ours[:i+1], ".")
		}
	}
	return ""
}

// tailsAbove returns globs for the versions that pass one in its last segment.
// It has none for a first segment, whose glob would match releases too.
func tailsAbove(version string) []string {
	series, last := cutSegment(version)
	if series == "" || !isNumber(last) {
		return nil
	}
	var tails []string
	for _, number := range numbersAbove(last) {
		tails = append(tails, series+number+"*")
	}
	return tails
}

// tail returns the shortest glob that covers a version and not the floor: a
// later series as a whole, a later build by its version, a rebuild by its release.
func tail(stray repo.EVR, floor string) string {
	ours, theirs := strings.Split(floor, "."), strings.Split(stray.Version, ".")
	for i := range min(len(ours), len(theirs)-1) {
		if ours[i] != theirs[i] && floor != "" {
			return strings.Join(theirs[:i+1], ".") + ".*"
		}
	}
	if stray.Version == floor || floor == "" {
		return stray.Version + "-" + stray.Release + "*"
	}
	return stray.Version + "*"
}

// cutSegment splits 3.10.148 into "3.10." and "148".
func cutSegment(version string) (series, last string) {
	i := strings.LastIndex(version, ".") + 1
	return version[:i], version[i:]
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// numbersAbove returns globs that, each followed by a star, match exactly the
// numbers greater than n.
func numbersAbove(n string) []string {
	var globs []string
	for i := len(n) - 1; i >= 0; i-- {
		rest := strings.Repeat("[0-9]", len(n)-1-i)
		switch digit := n[i]; digit {
		case '9':
		case '8':
			globs = append(globs, n[:i]+"9"+rest)
		default:
			globs = append(globs, fmt.Sprintf("%s[%c-9]%s", n[:i], digit+1, rest))
		}
	}
	return append(globs, strings.Repeat("[0-9]", len(n)+1))
}

// spec names an aim's build in a yum command.
func (a aim) spec() string {
	n := a.want.Package.NEVRA()
	sameVersion := slices.ContainsFunc(a.strays, func(b yum.Build) bool { return b.Package.EVR().Version == n.Version })
	if sameVersion || strings.Contains(a.pin.Version, "-") {
		return n.Name + "-" + n.Version + "-" + n.Release
	}
	return n.Name + "-" + n.Version
}

// lockLine is the line that `yum versionlock add` writes for a build.
func lockLine(p repo.Package) string {
	n := p.NEVRA()
	return n.Epoch + ":" + n.Name + "-" + n.Version + "-" + n.Release + ".*"
}

// lockedBuild returns the build that a line of the lock list names.
func lockedBuild(line string) (repo.NEVRA, bool) {
	n, err := repo.ParseNEVRA(strings.TrimPrefix(line, "!"))
	return n, err == nil
}
