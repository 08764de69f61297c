package scenario

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/repo/index"
)

// nextBuilds makes up, for each index that has a pinned family, a repository
// with that family's next build.
func nextBuilds(indexes iter.Seq[*index.Index], pins *goal.Set) map[*index.Index]*index.Repository {
	found := map[*index.Index][]cause.Pinned{}
	byVersion := map[string][]cause.Pinned{}
	for idx := range indexes {
		for _, p := range pinnedBuilds(idx, pins) {
			found[idx], byVersion[p.Pin.Version] = append(found[idx], p), append(byVersion[p.Pin.Version], p)
		}
	}
	next := map[string]string{}
	for version, builds := range byVersion {
		next[version] = nextVersion(version, builds)
	}
	published := map[*index.Index]*index.Repository{}
	for idx, builds := range found {
		published[idx] = index.NewRepository("", successors(idx, builds, next))
	}
	return published
}

// pinnedBuilds returns an index's builds that are on their pin or past it.
func pinnedBuilds(idx *index.Index, pins *goal.Set) []cause.Pinned {
	var builds []cause.Pinned
	for name := range idx.Names() {
		pin, pinned := pins.For(name)
		if !pinned {
			continue
		}
		for _, p := range idx.Named(name) {
			if p.Arch() != "src" && (pin.Holds(p.NEVRA()) || pin.Behind(p.NEVRA())) {
				builds = append(builds, cause.Pinned{Package: p, Pin: pin})
			}
		}
	}
	slices.SortFunc(builds, func(a, b cause.Pinned) int { return a.Ordinal() - b.Ordinal() })
	return builds
}

// nextVersion returns the version after the newest in a pin's series: 3.10.150
// for 3.10.148 beside 3.10.149, and 1.21.0 for 1.19 beside 1.20.4.
func nextVersion(pinned string, builds []cause.Pinned) string {
	series, last := cutSegment(exactFloor(pinned, builds))
	highest, dots := leadingNumber(last), 0
	for _, p := range builds {
		version := p.EVR().Version
		dots = max(dots, strings.Count(version, "."))
		if rest, ok := strings.CutPrefix(version, series); ok {
			highest = max(highest, leadingNumber(rest))
		}
	}
	return series + strconv.Itoa(highest+1) + strings.Repeat(".0", max(0, dots-strings.Count(series, ".")))
}

// exactFloor returns a pin's version, or for a glob that of its newest match.
func exactFloor(pinned string, builds []cause.Pinned) string {
	var matches []string
	for _, p := range builds {
		if isGlob(pinned) && p.Holds() {
			matches = append(matches, p.EVR().Version)
		}
	}
	if len(matches) > 0 {
		return slices.MaxFunc(sortedSet(matches), index.CompareVersions)
	}
	version, _, _ := strings.Cut(pinned, "-")
	return strings.TrimRight(version, "*.")
}

// successors returns the next build of each pinned name, and of what is built
// from the same source. Next holds the new version by that of the pin.
func successors(idx *index.Index, builds []cause.Pinned, next map[string]string) []index.Header {
	type slot struct{ name, arch string }
	models := map[slot]cause.Pinned{}
	for _, p := range builds {
		if model, known := models[slot{p.Name(), p.Arch()}]; !known || betterModel(p, model) {
			models[slot{p.Name(), p.Arch()}] = p
		}
	}
	bySource := map[string]string{}
	for _, p := range builds {
		if models[slot{p.Name(), p.Arch()}].Package == p.Package && p.SourceRPM() != "" {
			bySource[p.SourceRPM()] = next[p.Pin.Version]
		}
	}
	var headers []index.Header
	for p := range idx.All() {
		n := p.NEVRA()
		switch model, pinned := models[slot{n.Name, n.Arch}]; {
		case model.Package == p:
			n.Version = next[model.Pin.Version]
		case !pinned && bySource[p.SourceRPM()] != "":
			n.Version = bySource[p.SourceRPM()]
		default:
			continue
		}
		headers = append(headers, p.Header().Rebuilt(n))
	}
	return headers
}

// betterModel prefers the newest build on the pin, and then the oldest past it.
func betterModel(p, than cause.Pinned) bool {
	if p.Holds() != than.Holds() {
		return p.Holds()
	}
	return p.Holds() == (p.EVR().Compare(than.EVR()) > 0)
}

// cutSegment splits 3.10.148 into "3.10." and "148".
func cutSegment(version string) (series, last string) {
	i := strings.LastIndex(version, ".") + 1
	return version[:i], version[i:]
}

func isGlob(s string) bool { return strings.ContainsAny(s, "*?[") }

// leadingNumber returns the number that s starts with, or 0.
func leadingNumber(s string) int {
	n, _ := strconv.Atoi(s[:len(s)-len(strings.TrimLeft(s, "0123456789"))])
	return n
}
