package openshift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// statedPins puts the user's pins beside the playbook's. A package has one pin,
// so where both cover it the narrower counts, and two that clash are reported.
func (u *Upgrade) statedPins(playbook goal.Pin) (*goal.Set, []plan.Finding) {
	var narrower, others []goal.Pin
	var clashes []plan.Finding
	for _, pin := range u.options.Pins {
		shared := slices.DeleteFunc(u.productNames(), func(name string) bool { return !pin.Covers(name) || !playbook.Covers(name) })
		switch {
		case len(shared) == 0:
		case within(pin, playbook):
			spelled := pin
			spelled.Packages = shared
			narrower = append(narrower, spelled)
		case !within(playbook, pin):
			f := plan.NewFinding(plan.PinMismatch, pin.Packages[0], nil,
				fmt.Sprintf("The pin %s=%s and the playbook's, %s, name different builds.", pin.Packages[0], pin.Version, playbook.Version))
			f.Expected, f.Actual, f.Source = pin.Version, playbook.Version, playbook.Source
			f.Advice = "Name the same build in --pin and in " + pins.PkgVar + "."
			clashes = append(clashes, f)
		}
		if pin.Except = shared; !slices.Equal(shared, pin.Packages) {
			others = append(others, pin)
		}
	}
	return goal.NewSet(slices.Concat(narrower, []goal.Pin{playbook}, others)...), clashes
}

// within reports whether the builds of one pin are all on another.
func within(narrow, wide goal.Pin) bool {
	return wide.Holds(index.NEVRA{EVR: index.ParseEVR(strings.TrimRight(narrow.Version, "*."))})
}

// productNames returns the names that origin.spec builds, from 3.6 to 3.11.
func (u *Upgrade) productNames() []string {
	return strings.Fields(strings.ReplaceAll(`{S} {S}-clients {S}-clients-redistributable {S}-cluster-capacity {S}-docker-excluder {S}-dockerregistry
		{S}-excluder {S}-federation-services {S}-hyperkube {S}-hypershift {S}-master {S}-node {S}-pod {S}-sdn-ovs {S}-service-catalog
		{S}-template-service-broker {S}-tests tuned-profiles-{S}-node`, "{S}", u.Service()))
}
