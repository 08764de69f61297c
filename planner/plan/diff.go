package plan

import (
	"maps"
	"slices"
	"strings"
)

// KindDiff marks the JSON form of a Diff, so that it is not taken for a plan.
const KindDiff Kind = "diff"

// Diff is what changed from one plan to another.
type Diff struct {
	FormatVersion string  `json:"format_version"`
	Kind          Kind    `json:"kind"`
	OldVerdict    Verdict `json:"old_verdict"`
	NewVerdict    Verdict `json:"new_verdict"`
	// New holds each finding of the new plan on the hosts where the old plan
	// lacks it, or has it with another Actual.
	New []Finding `json:"new"`
	// Resolved holds each finding of the old plan on the hosts where the new plan lacks it.
	Resolved []Finding `json:"resolved"`
	// Standing holds each finding of the new plan on the hosts where it is not new.
	Standing []Finding `json:"standing"`
	// Groups are the hosts whose end state differs.
	Groups []GroupDiff `json:"groups"`
	// Causes are the builds whose arrival in the repositories, or departure,
	// changed the outcome. Departed holds those of them that left.
	Causes   []Package `json:"causes"`
	Departed []Package `json:"departed,omitempty"`
	// Variables holds the changed variables and pins, and Inputs every input of either plan.
	Variables []Pair `json:"variables,omitempty"`
	Inputs    []Pair `json:"inputs,omitempty"`
	// Fixes and IdleWaivers are those of the new plan; Fixes only those that cure something new.
	Fixes       []Fix        `json:"fixes,omitempty"`
	IdleWaivers []IdleWaiver `json:"idle_waivers,omitempty"`
}

// Pair is a named value in the old plan and in the new. A side that lacks it is absent.
type Pair struct {
	Name string `json:"name"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
}

// Compare returns what changed from older to newer.
func Compare(older, newer *Plan) *Diff {
	d := &Diff{
		FormatVersion: FormatVersion, Kind: KindDiff, OldVerdict: older.Verdict, NewVerdict: newer.Verdict,
		Groups:      compareGroups(older, newer),
		Variables:   changedPairs(settingValues(older), settingValues(newer)),
		Inputs:      allPairs(inputChecksums(older), inputChecksums(newer)),
		IdleWaivers: newer.IdleWaivers,
	}
	d.Standing, d.New = splitFindings(newer.Findings, indexFindings(older.Findings, sameActual), sameActual)
	_, gone := splitFindings(older.Findings, indexFindings(newer.Findings, anyActual), anyActual)
	d.Resolved = withoutUnplanned(gone, newer)
	d.Causes, d.Departed = d.findCauses(older, newer)
	for _, fix := range newer.Fixes {
		if slices.ContainsFunc(d.New, func(f Finding) bool { return slices.Contains(fix.Cures, f.Key) }) {
			d.Fixes = append(d.Fixes, fix)
		}
	}
	return d
}

// Worse reports whether a new finding that is not waived has the given severity or a worse one.
func (d *Diff) Worse(atLeast Severity) bool {
	return slices.ContainsFunc(d.New, func(f Finding) bool {
		return f.Waived == nil && (f.Severity == Error || atLeast == Warning)
	})
}

// Unknown reports whether the new plan rests on something unknown that is not
// waived, whether or not the old plan did.
func (d *Diff) Unknown() bool {
	explained := false
	for _, f := range slices.Concat(d.New, d.Standing) {
		if f.Rule.Unknown() && f.Waived == nil {
			return true
		}
		explained = explained || f.Rule.Unknown()
	}
	return d.NewVerdict == Unknown && !explained
}

// occurrence is a finding on one host, or with no host on the whole run.
type occurrence struct {
	key          Key
	actual, host string
}

func sameActual(f Finding, host string) occurrence { return occurrence{f.Key, f.Actual, host} }
func anyActual(f Finding, host string) occurrence  { return occurrence{key: f.Key, host: host} }

func indexFindings(findings []Finding, at func(Finding, string) occurrence) map[occurrence]bool {
	index := map[occurrence]bool{}
	for _, f := range findings {
		if len(f.Hosts) == 0 {
			index[at(f, "")] = true
		}
		for _, host := range f.Hosts {
			index[at(f, host)] = true
		}
	}
	return index
}

// splitFindings divides findings, host by host, into those that other has and those that it lacks.
func splitFindings(findings []Finding, other map[occurrence]bool, at func(Finding, string) occurrence) (shared, own []Finding) {
	shared, own = []Finding{}, []Finding{}
	for _, f := range findings {
		if other[at(f, "")] {
			shared = append(shared, f)
			continue
		}
		in, out := f, f
		in.Hosts, out.Hosts = partition(f.Hosts, func(host string) bool { return other[at(f, host)] })
		if len(in.Hosts) > 0 {
			shared = append(shared, in)
		}
		if len(out.Hosts) > 0 || len(f.Hosts) == 0 {
			own = append(own, out)
		}
	}
	return shared, own
}

// withoutUnplanned keeps a finding from counting as resolved on a host of which p knows nothing.
func withoutUnplanned(findings []Finding, p *Plan) []Finding {
	groups := groupsByHost(p)
	kept := []Finding{}
	for _, f := range findings {
		unplanned, hosts := partition(f.Hosts, func(host string) bool {
			return groups[host] != nil && groups[host].Status == StatusNotPlanned
		})
		if f.Hosts = hosts; len(hosts) > 0 || len(unplanned) == 0 {
			kept = append(kept, f)
		}
	}
	return kept
}

// namedValues collects the values of each name. A name can have several, on different hosts.
type namedValues map[string][]string

func (n namedValues) add(name, value string) { n[name] = append(n[name], value) }

func (n namedValues) text(name string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(n[name]))), ", ")
}

func settingValues(p *Plan) namedValues {
	values := namedValues{}
	for _, v := range p.Variables {
		if v.Value == "" {
			v.Value = `""`
		}
		values.add(v.Name, v.Value)
	}
	if p.Kind != KindUpgrade { // an upgrade's pins only repeat its variables
		for _, pin := range p.Pins {
			values.add("pin "+pin.Packages, pin.Version)
		}
	}
	for name, value := range map[string]string{"playbook": p.Target.Playbook, "installer": p.Target.Installer} {
		if value != "" {
			values.add(name, value)
		}
	}
	return values
}

func inputChecksums(p *Plan) namedValues {
	values := namedValues{}
	for _, in := range p.Inputs {
		values.add(string(in.Kind)+" "+in.Name, in.Checksum)
	}
	return values
}

func allPairs(older, newer namedValues) []Pair {
	names := slices.AppendSeq(slices.Collect(maps.Keys(older)), maps.Keys(newer))
	slices.Sort(names)
	var pairs []Pair
	for _, name := range slices.Compact(names) {
		pairs = append(pairs, Pair{name, older.text(name), newer.text(name)})
	}
	return pairs
}

func changedPairs(older, newer namedValues) []Pair {
	return slices.DeleteFunc(allPairs(older, newer), func(p Pair) bool { return p.Old == p.New })
}
