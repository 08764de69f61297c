package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// packageComparer compares listings with a plan's builds. Hosts differ in much the
// same ways, so it spells each build and each difference once.
type packageComparer struct {
	spelled map[index.NEVRA]plan.Package
	made    map[string]*plan.Difference
}

func newPackageComparer() *packageComparer {
	return &packageComparer{map[index.NEVRA]plan.Package{}, map[string]*plan.Difference{}}
}

// compare returns a difference, without hosts, for each name whose builds are not as planned.
func (c *packageComparer) compare(g *plan.Group, planned []plan.Package, listing *inventory.Listing) (differences []*plan.Difference) {
	var found []plan.Package
	for _, n := range listing.NEVRAs() {
		if c.spelled[n] == "" {
			c.spelled[n] = plan.Package(n.String())
		}
		found = append(found, c.spelled[n])
	}
	write := func(p plan.Package) string {
		switch {
		case g.Assumed:
			return p.Version() // a stand-in's release is made up
		case p.Epoch() == "0":
			return p.VersionRelease() + "." + p.Arch()
		}
		return p.Epoch() + ":" + p.VersionRelease() + "." + p.Arch()
	}
	if g.EpochsUnknown || !listing.EpochsKnown() {
		planned, found = withoutEpochs(planned), withoutEpochs(found)
	}
	for _, d := range plan.ComparePackages(planned, found) {
		if g.Assumed && !slices.ContainsFunc(g.Pinned, func(row plan.Pinned) bool { return row.Name == d.Name }) {
			continue
		}
		expected, actual := joined(d.Old, write), joined(d.New, write)
		if expected == actual {
			continue
		}
		key := d.Name + " " + expected + " / " + actual
		if c.made[key] == nil {
			c.made[key] = &plan.Difference{Subject: d.Name, Expected: expected, Actual: actual, Builds: &d, Message: tell(d.Name, expected, actual)}
		}
		differences = append(differences, c.made[key])
	}
	return differences
}

func withoutEpochs(pkgs []plan.Package) []plan.Package {
	bare := slices.Clone(pkgs)
	for i, p := range bare {
		if p.Epoch() != "0" {
			bare[i] = plan.Package(p.Name() + "-0:" + p.VersionRelease() + "." + p.Arch())
		}
	}
	return bare
}

func joined(pkgs []plan.Package, write func(plan.Package) string) string {
	versions := make([]string, len(pkgs))
	for i, p := range pkgs {
		versions[i] = write(p)
	}
	return strings.Join(slices.Compact(versions), ", ")
}

// tell speaks only of the builds that differ, since a host may have several of a name.
func tell(name, expected, actual string) string {
	switch {
	case actual == "":
		return fmt.Sprintf("%s %s is not installed, and the plan has it.", name, expected)
	case expected == "":
		return fmt.Sprintf("%s %s is installed, and the plan lacks it.", name, actual)
	}
	return fmt.Sprintf("%s is at %s, and the plan has it at %s.", name, actual, expected)
}
