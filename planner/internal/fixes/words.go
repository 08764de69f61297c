package fixes

import (
	"slices"
	"strings"
)

// family is some names that one exclude word can cover, with their targets.
type family struct {
	glob    string
	targets []target
}

// familiesOf puts name-suffix with name, where both have strays or one pin
// covers both. The targets are sorted by name.
func familiesOf(targets []target) []family {
	var families []family
	for _, a := range targets {
		if len(a.strays) == 0 {
			continue
		}
		i := slices.IndexFunc(families, func(f family) bool {
			return strings.HasPrefix(a.name, f.targets[0].stem()+"-") && a.floor() == f.targets[0].floor()
		})
		if i < 0 {
			families = append(families, family{a.name, []target{a}})
			continue
		}
		families[i] = family{families[i].targets[0].stem() + "*", append(families[i].targets, a)}
	}
	return families
}

// stem is the name that a target's siblings start with.
func (a target) stem() string {
	for _, glob := range a.pin.Packages {
		if stem := strings.TrimSuffix(glob, "*"); strings.HasPrefix(a.name, stem+"-") {
			return stem
		}
	}
	return a.name
}

// floor is the version, or the leading segments of it, that must stay visible.
func (a target) floor() string {
	if version, _, _ := strings.Cut(a.pin.Version, "-"); version != "" && !isGlob(version) {
		return version
	}
	return a.want.Package.EVR().Version
}

// excludeWords returns the words that hide the targets' strays. Lasting words
// also hide every later build of the floor's series, and every later series
// where the repository has one.
func excludeWords(targets []target, lasting bool) []string {
	var words []string
	for _, f := range familiesOf(targets) {
		floor := f.targets[0].floor()
		var tails []string
		if lasting {
			tails = tailsAbove(floor)
		}
		for _, a := range f.targets {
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
