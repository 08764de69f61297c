package scenario

import (
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/glob"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/lists"
	"github.com/updrift/updrift/repo/index"
)

// Leap says how much newer a made-up build is.
type Leap int

// The leaps. The first three count the segments of the version that they keep.
const (
	NextMajor Leap = iota
	NextMinor
	NextPatch
	NextRelease
	// nextInSeries is the nearest version that is off the pin.
	nextInSeries
)

// successor makes the next build's version from that of its model.
type successor func(index.EVR) index.EVR

// nextBuilds makes up, for each repository that has a pinned family, another
// with that family's next build.
func nextBuilds(repos iter.Seq[*index.Repository], pins *goal.Set, leap Leap) (publication, error) {
	found := map[*index.Repository][]cause.Pinned{}
	byVersion := map[string][]cause.Pinned{}
	for r := range repos {
		for _, p := range pinnedBuilds(r.Index(), pins) {
			if leap != NextRelease || p.Holds() {
				found[r], byVersion[p.Pin.Version] = append(found[r], p), append(byVersion[p.Pin.Version], p)
			}
		}
	}
	next := map[string]successor{}
	for version, builds := range byVersion {
		next[version] = leap.from(version, builds)
	}
	published := publication{}
	for r, builds := range found {
		headers, models := successors(r.Index(), builds, next)
		streams, err := nextStreams(r, models)
		if err != nil {
			return nil, err
		}
		published[r] = index.NewRepository("", headers)
		if len(streams) > 0 {
			published[r] = published[r].With(index.Extras{Modules: index.Modules{Builds: streams}})
		}
	}
	return published, nil
}

// from returns the successor for the builds of one pin.
func (l Leap) from(pinned string, builds []cause.Pinned) successor {
	if l == NextRelease {
		highest := 0
		for _, p := range builds {
			highest = max(highest, leadingNumber(p.EVR().Release))
		}
		return func(evr index.EVR) index.EVR {
			evr.Release = strconv.Itoa(highest+1) + strings.TrimLeft(evr.Release, digits)
			return evr
		}
	}
	floor := exactFloor(pinned, builds, l != nextInSeries || glob.HasWildcard(pinned))
	if l != nextInSeries {
		floor = strings.Join(append(strings.Split(floor, "."), "0", "0")[:l+1], ".")
	}
	version := nextVersion(floor, builds)
	return func(evr index.EVR) index.EVR {
		evr.Version = version
		return evr
	}
}

// nextStreams returns a newer build of each module that lists a model, with
// the made-up builds as well. Outside their stream dnf would not see them.
func nextStreams(r *index.Repository, next map[index.NEVRA]index.NEVRA) ([]index.ModuleBuild, error) {
	if !r.Has(index.ModulesKind) {
		return nil, nil
	}
	modules, err := r.Modules()
	if err != nil && !errors.Is(err, index.ErrNotAtHand) {
		return nil, err
	}
	var later []index.ModuleBuild
	for _, m := range modules.Builds {
		listed := m.Artifacts
		for _, model := range listed {
			if n, ok := next[model]; ok {
				m.Artifacts = append(slices.Clip(m.Artifacts), n)
			}
		}
		if m.Version++; len(m.Artifacts) > len(listed) {
			later = append(later, m)
		}
	}
	return later, nil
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

// nextVersion returns the version after the newest in a floor's series: 3.10.150
// for 3.10.148 beside 3.10.149, and 1.21.0 for 1.19 beside 1.20.4.
func nextVersion(floor string, builds []cause.Pinned) string {
	series, last := cutSegment(floor)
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

// exactFloor returns a pin's version, or that of its newest match.
func exactFloor(pinned string, builds []cause.Pinned, newest bool) string {
	var matches []string
	for _, p := range builds {
		if newest && p.Holds() {
			matches = append(matches, p.EVR().Version)
		}
	}
	if len(matches) > 0 {
		return slices.MaxFunc(lists.Set(matches), index.CompareVersions)
	}
	version, _, _ := strings.Cut(pinned, "-")
	return strings.TrimRight(version, "*.")
}

// successors returns the next build of each pinned name, and of what is built
// from the same source. Next is by the pin's version. The map leads from each
// model to its successor.
func successors(idx *index.Index, builds []cause.Pinned, next map[string]successor) ([]index.Header, map[index.NEVRA]index.NEVRA) {
	type slot struct{ name, arch string }
	models := map[slot]cause.Pinned{}
	for _, p := range builds {
		if model, known := models[slot{p.Name(), p.Arch()}]; !known || betterModel(p, model) {
			models[slot{p.Name(), p.Arch()}] = p
		}
	}
	bySource := map[string]successor{}
	for _, p := range builds {
		if models[slot{p.Name(), p.Arch()}].Package == p.Package && p.SourceRPM() != "" {
			bySource[p.SourceRPM()] = next[p.Pin.Version]
		}
	}
	var headers []index.Header
	made := map[index.NEVRA]index.NEVRA{}
	for p := range idx.All() {
		n := p.NEVRA()
		switch model, pinned := models[slot{n.Name, n.Arch}]; {
		case model.Package == p:
			n.EVR = next[model.Pin.Version](n.EVR)
		case !pinned && bySource[p.SourceRPM()] != nil:
			n.EVR = bySource[p.SourceRPM()](n.EVR)
		default:
			continue
		}
		headers, made[p.NEVRA()] = append(headers, p.Header().Rebuilt(n)), n
	}
	return headers, made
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

const digits = "0123456789"

// leadingNumber returns the number that s starts with, or 0.
func leadingNumber(s string) int {
	n, _ := strconv.Atoi(s[:len(s)-len(strings.TrimLeft(s, digits))])
	return n
}
