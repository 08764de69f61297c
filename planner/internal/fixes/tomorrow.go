package fixes

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/planner/internal/checks"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/yum"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
)

// Fragile reports pins that hold today, and that one newer build would break.
// No finding names that build, since it does not exist.
func Fragile(s Scenario, today checks.Judgement) ([]plan.Finding, error) {
	if len(today.Pins) == 0 || today.Verdict == plan.Fails || today.Verdict == plan.Drift {
		return nil, nil
	}
	later, err := s.tomorrow(today.Pins).Judge()
	if err != nil {
		return nil, err
	}
	var hosts, culprits []string
	var pin replay.Pin
	effect := "end off the pin"
	for _, f := range later.Findings {
		if f.Rule != plan.PackageDrift && f.Rule != plan.TransactionFails && f.Rule != plan.PlaybookAborts {
			continue
		}
		hosts, culprits = append(hosts, f.Hosts...), append(culprits, f.Culprits...)
		if f.Rule != plan.PackageDrift {
			effect = "fail"
		} else if pin.Version == "" {
			pin, _ = replay.PinFor(today.Pins, f.Subject)
		}
	}
	if len(hosts) == 0 {
		return nil, nil
	}
	if pin.Version == "" {
		pin = today.Pins[0]
	}
	f := plan.NewFinding(plan.PinFragile, pin.Packages[0], sortedSet(hosts),
		fmt.Sprintf("The pin %s holds today, but the run would %s once a newer build is published.", pin.Version, effect))
	f.Expected, f.Source, f.Culprits = pin.Version, pin.Source, sortedSet(culprits)
	f.Advice = "Run from a frozen snapshot of the repositories, or check them with `updrift verify --before`."
	if len(f.Culprits) > 0 {
		f.Message += " The cause would be " + prose.List(f.Culprits) + "."
	}
	return []plan.Finding{f}, nil
}

// durable reports whether a trial gains no error once a newer build is published.
func (t *trial) durable() (bool, error) {
	later, err := t.scenario.tomorrow(t.Pins).Judge()
	return err == nil && len(t.Pins) > 0 && !worse(later, t.Judgement), err
}

// tomorrow returns the scenario with one newer build of each pinned family, in
// every repository that has the family at its pin or past it.
func (s Scenario) tomorrow(pins []replay.Pin) Scenario {
	found := map[*repo.Index][]repo.Package{}
	for _, state := range s.Starts {
		for _, r := range state.Repos {
			if r.Content == nil {
				continue
			}
			if _, seen := found[r.Content.Index()]; !seen {
				found[r.Content.Index()] = pinnedBuilds(r.Content.Index(), pins)
			}
		}
	}
	next := nextVersions(slices.Concat(slices.Collect(maps.Values(found))...), pins)
	published := map[*repo.Index]*repo.Repository{}
	for index, builds := range found {
		if len(builds) > 0 {
			published[index] = repo.NewRepository("", successors(index, builds, pins, next))
		}
	}

	starts, later := replay.Starts{}, map[*replay.State]*replay.State{}
	for host, state := range s.Starts {
		if later[state] == nil {
			h := state.Host
			h.Repos = slices.Clone(h.Repos)
			for _, r := range state.Repos {
				if r.Content != nil && published[r.Content.Index()] != nil {
					h.Repos = append(h.Repos, yum.Repo{Definition: r.Definition, Content: published[r.Content.Index()]})
				}
			}
			later[state] = state.With(h)
		}
		starts[host] = later[state]
	}
	s.Starts = starts
	return s
}

// pinnedBuilds returns an index's builds that are on their pin or past it.
func pinnedBuilds(index *repo.Index, pins []replay.Pin) []repo.Package {
	var builds []repo.Package
	for name := range index.Names() {
		if pin, pinned := replay.PinFor(pins, name); pinned {
			builds = append(builds, slices.DeleteFunc(index.Named(name), func(p repo.Package) bool {
				return p.Arch() == "src" || !pin.Holds(p.NEVRA()) && !pin.Behind(p.NEVRA())
			})...)
		}
	}
	slices.SortFunc(builds, func(a, b repo.Package) int { return a.Ordinal() - b.Ordinal() })
	return builds
}

// nextVersions returns, for each pinned version, the one after the newest in
// its series: 3.10.150 for 3.10.148 beside 3.10.149, and 1.21.0 for 1.19
// beside 1.20.4. For a glob it is the next build after the newest match.
func nextVersions(builds []repo.Package, pins []replay.Pin) map[string]string {
	versions := map[string][]repo.NEVRA{}
	for _, p := range builds {
		pin, _ := replay.PinFor(pins, p.Name())
		versions[pin.Version] = append(versions[pin.Version], p.NEVRA())
	}
	next := map[string]string{}
	for _, pin := range pins {
		floor, _, _ := strings.Cut(pin.Version, "-")
		padding := 0
		for _, n := range versions[pin.Version] {
			if pin.Holds(n) && strings.ContainsAny(pin.Version, "*?[") &&
				(strings.ContainsAny(floor, "*?[") || repo.CompareVersions(n.Version, floor) > 0) {
				floor = n.Version
			}
			padding = max(padding, strings.Count(n.Version, "."))
		}
		series, last := cutSegment(strings.TrimRight(floor, "*."))
		highest, _ := strconv.Atoi(last)
		for _, n := range versions[pin.Version] {
			if rest, ok := strings.CutPrefix(n.Version, series); ok {
				segment, _, _ := strings.Cut(rest, ".")
				number, _ := strconv.Atoi(segment[:len(segment)-len(strings.TrimLeft(segment, "0123456789"))])
				highest = max(highest, number)
			}
		}
		next[pin.Version] = series + strconv.Itoa(highest+1) + strings.Repeat(".0", max(0, padding-strings.Count(series, ".")))
	}
	return next
}

// successors returns the next build of each pinned name, and of what is built
// from the same source. Each is modelled on the newest build on the pin, or
// failing that on the oldest past it.
func successors(index *repo.Index, builds []repo.Package, pins []replay.Pin, next map[string]string) []repo.Header {
	type slot struct{ name, arch string }
	models := map[slot]repo.Package{}
	for _, p := range builds {
		pin, _ := replay.PinFor(pins, p.Name())
		key := slot{p.Name(), p.Arch()}
		model, known := models[key]
		newer := p.EVR().Compare(model.EVR()) > 0
		if on, modelOn := pin.Holds(p.NEVRA()), pin.Holds(model.NEVRA()); !known || on && (!modelOn || newer) || !on && !modelOn && !newer {
			models[key] = p
		}
	}
	sources := map[string]string{}
	for _, p := range builds {
		if pin, _ := replay.PinFor(pins, p.Name()); models[slot{p.Name(), p.Arch()}] == p && p.SourceRPM() != "" {
			sources[p.SourceRPM()] = next[pin.Version]
		}
	}
	var headers []repo.Header
	for p := range index.All() {
		version := sources[p.SourceRPM()]
		if model, pinned := models[slot{p.Name(), p.Arch()}]; pinned {
			pin, _ := replay.PinFor(pins, p.Name())
			if version = next[pin.Version]; model != p {
				continue
			}
		}
		if version != "" {
			n := p.NEVRA()
			n.Version = version
			headers = append(headers, p.Header().Rebuilt(n))
		}
	}
	return headers
}
