package planner

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/plan"
)

// Verify compares captures made after a run with what its plan predicted.
func Verify(p *plan.Plan, hosts map[string]*inventory.Host) *plan.Verification {
	v := &verifier{plan: p, mode: plan.VerifyAfter}
	v.compareHosts(hosts)
	return v.result()
}

// VerifyBefore checks, ahead of a run, that the hosts and the repositories are
// still those that were planned. If c has an inventory, that is checked too.
func VerifyBefore(p *plan.Plan, c Cluster) *plan.Verification {
	v := &verifier{plan: p, mode: plan.VerifyBefore}
	v.compareHosts(c.Hosts)
	v.compareRepositories(c)
	v.compareInventory(c.Inventory)
	if p.Kind == plan.KindRecipe {
		v.notChecked = append(v.notChecked, "The recipe; the plan has its checksum.")
	}
	return v.result()
}

type verifier struct {
	plan        *plan.Plan
	mode        plan.VerifyMode
	compared    []string
	differences []plan.Difference
	notChecked  []string
}

func (v *verifier) result() *plan.Verification {
	// Hosts that differ in the same way share a difference.
	type identity struct{ subject, expected, actual, message string }
	merged := []plan.Difference{}
	index := map[identity]int{}
	for _, d := range v.differences {
		id := identity{d.Subject, d.Expected, d.Actual, d.Message}
		if i, seen := index[id]; seen {
			merged[i].Hosts = append(merged[i].Hosts, d.Hosts...)
			continue
		}
		d.Hosts = append([]string{}, d.Hosts...)
		index[id], merged = len(merged), append(merged, d)
	}
	result := plan.NewVerification(v.plan, v.mode, append([]string{}, v.compared...), merged)
	result.NotChecked = slices.Compact(v.notChecked)
	return result
}

func (v *verifier) unknown(hosts []string, subject, message string) {
	v.differences = append(v.differences, plan.Difference{Hosts: hosts, Subject: subject, Message: message, Unknown: true})
}

func (v *verifier) compareHosts(hosts map[string]*inventory.Host) {
	for i := range v.plan.Groups {
		g := &v.plan.Groups[i]
		switch {
		case g.Assumed && v.plan.Kind == plan.KindRecipe:
			continue // a host that does not exist yet
		case g.Status == plan.StatusNotPlanned:
			v.unknown(g.Hosts, "plan", "The plan was made without a capture of these hosts.")
			continue
		case g.Assumed:
			v.notChecked = append(v.notChecked, "Packages other than the pinned ones, and yum's settings, where the plan assumed a stock install.")
		}
		byListing := map[*inventory.Listing][]plan.Difference{}
		for _, name := range g.Hosts {
			h := hosts[name]
			if h == nil {
				v.unknown([]string{name}, "host capture", "There is no fresh capture to compare.")
				continue
			}
			if _, done := byListing[h.Listing]; !done {
				byListing[h.Listing] = v.comparePackages(g, h.Listing)
			}
			v.compareHost(g, name, h, byListing[h.Listing])
		}
	}
}

func (v *verifier) compareHost(g *plan.Group, name string, h *inventory.Host, packages []plan.Difference) {
	v.compared = append(v.compared, name)
	for _, d := range packages {
		d.Hosts = []string{name}
		v.differences = append(v.differences, d)
	}
	for _, gap := range h.Gaps {
		// A gap that the plan was made with, and approved with, is not news.
		if !slices.ContainsFunc(v.plan.Findings, func(f plan.Finding) bool {
			return f.Rule == plan.InputIncomplete && f.Subject == gap.Subject && slices.Contains(f.Hosts, name)
		}) {
			v.unknown([]string{name}, gap.Subject, prose.Sentence(gap.Message))
		}
	}
	if v.mode == plan.VerifyBefore && !g.Assumed && h.Settings.Digest() != g.Settings {
		v.differences = append(v.differences, plan.Difference{
			Hosts: []string{name}, Subject: "yum settings", Expected: g.Settings, Actual: h.Settings.Digest(),
			Message: "yum.conf, a .repo file, a plugin's settings or the lock list has changed since the plan was made.",
		})
	}
}

// comparePackages returns a difference, without hosts, for each name whose
// builds are not as planned.
func (v *verifier) comparePackages(g *plan.Group, listing *inventory.Listing) []plan.Difference {
	planned := v.plan.End(g)
	if v.mode == plan.VerifyBefore {
		planned = v.plan.Start(g)
	}
	var found []plan.Package
	for _, n := range listing.NEVRAs() {
		found = append(found, plan.Package(n.String()))
	}
	write := func(p plan.Package) string {
		switch {
		case g.Assumed:
			return p.Version() // a stand-in's release is made up
		case g.EpochsUnknown || !listing.EpochsKnown() || p.Epoch() == "0":
			return p.VersionRelease() + "." + p.Arch()
		}
		return p.Epoch() + ":" + p.VersionRelease() + "." + p.Arch()
	}
	expected, actual := buildsByName(planned, write), buildsByName(found, write)

	var differences []plan.Difference
	names := slices.AppendSeq(slices.Collect(maps.Keys(expected)), maps.Keys(actual))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		pinned := slices.ContainsFunc(g.Pinned, func(row plan.Pinned) bool { return row.Name == name })
		if expected[name] == actual[name] || g.Assumed && !pinned {
			continue
		}
		differences = append(differences, plan.Difference{
			Subject: name, Expected: expected[name], Actual: actual[name],
			Message: fmt.Sprintf("%s is %s, and the plan has it %s.", name, installedAt(actual[name]), installedAt(expected[name])),
		})
	}
	return differences
}

func buildsByName(pkgs []plan.Package, write func(plan.Package) string) map[string]string {
	builds := map[string][]string{}
	for _, p := range pkgs {
		builds[p.Name()] = append(builds[p.Name()], write(p))
	}
	joined := map[string]string{}
	for name, versions := range builds {
		slices.Sort(versions)
		joined[name] = strings.Join(slices.Compact(versions), ", ")
	}
	return joined
}

func installedAt(versions string) string {
	if versions == "" {
		return "absent"
	}
	return "at " + versions
}
