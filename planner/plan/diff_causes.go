package plan

import (
	"slices"
	"strings"
)

// findCauses returns the builds that came or went and changed the outcome, and those of them that went.
// A build that came is a cause if the new plan uses it where the outcome changed, and one that went
// if the old plan did.
func (d *Diff) findCauses(older, newer *Plan) (causes, departed []Package) {
	findings := slices.Concat(d.New, d.Resolved)
	if len(findings)+len(d.Groups) == 0 {
		return []Package{}, nil
	}
	affected := d.affectedHosts(findings)
	came, went := arrivals(older, newer), arrivals(newer, older)
	arrived := involved(came, usedBuilds(newer, affected), findings)
	departed = involved(went, usedBuilds(older, affected), findings)
	// A build can decide a check merely by being there. If nothing else changed, one of these did.
	if len(arrived)+len(departed) == 0 && d.onlyRepositoriesChanged() {
		arrived, departed = came, went
	}
	causes = append(append([]Package{}, arrived...), departed...)
	slices.Sort(causes)
	return causes, departed
}

// affectedHosts returns a test for the hosts whose end state or findings differ.
func (d *Diff) affectedHosts(findings []Finding) func(string) bool {
	hosts := map[string]bool{}
	for _, f := range findings {
		if len(f.Hosts) == 0 {
			return func(string) bool { return true }
		}
		for _, host := range f.Hosts {
			hosts[host] = true
		}
	}
	for _, g := range d.Groups {
		for _, host := range g.Hosts {
			hosts[host] = true
		}
	}
	return func(host string) bool { return hosts[host] }
}

func (d *Diff) onlyRepositoriesChanged() bool {
	return len(d.Variables) == 0 && !slices.ContainsFunc(d.Inputs, func(in Pair) bool {
		kind, _, _ := strings.Cut(in.Name, " ")
		return in.Old != in.New && InputKind(kind) != InputRepository && InputKind(kind) != InputWaivers
	})
}

// arrivals returns the builds that hosts see in to, and that from lacks or has only in other,
// hidden, places. Nothing is known of a name that from never looked at.
func arrivals(from, to *Plan) []Package {
	var arrived []Package
	for name, builds := range to.Builds {
		earlier, looked := from.Builds[name]
		if !looked {
			continue
		}
		for _, b := range builds {
			i := slices.IndexFunc(earlier, func(e Build) bool { return e.Package == b.Package })
			if !b.Hidden && (i < 0 || earlier[i].Hidden && !slices.Equal(earlier[i].Repos, b.Repos)) {
				arrived = append(arrived, b.Package)
			}
		}
	}
	slices.Sort(arrived)
	return arrived
}

// usedBuilds returns the builds that p's steps choose, even for a moment, on the affected hosts.
func usedBuilds(p *Plan, affected func(host string) bool) map[Package]bool {
	used := map[Package]bool{}
	for _, g := range p.Groups {
		if !slices.ContainsFunc(g.Hosts, affected) {
			continue
		}
		for _, s := range g.Steps {
			for _, id := range slices.Concat(s.Moves, s.Fetches, s.Withdrawn) {
				used[p.Moves[id].To], used[p.Moves[id].Decision().Package] = true, true
			}
			for _, problem := range s.Problems {
				used[problem.Package] = true
			}
		}
	}
	return used
}

// involved keeps the builds that are used, or that a finding names by package and version.
func involved(builds []Package, used map[Package]bool, findings []Finding) []Package {
	return slices.DeleteFunc(slices.Clone(builds), func(b Package) bool {
		return !used[b] && !slices.ContainsFunc(findings, func(f Finding) bool {
			versions := []string{b.Version(), b.VersionRelease()}
			return f.Subject == b.Name() && (slices.Contains(versions, f.Expected) || slices.Contains(versions, f.Actual))
		})
	})
}
