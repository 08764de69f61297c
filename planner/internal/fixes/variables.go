package fixes

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// newPins changes the inventory's pins: to say exactly what they mean, or else
// to the newest build of the release, which yum takes in any case.
func (d *diagnosis) newPins() []remedy {
	if d.Prepare == nil || d.Stated.Empty() {
		return nil
	}
	pin := d.Stated.All()[0]
	var builds []txn.Build
	for _, c := range d.Known() {
		builds = append(builds, cause.Visible(cause.SightOf(c).Builds(pin.Packages[0]))...)
		if c.Stopped() {
			// The run may end before it lifts the excluder that hides them.
			builds = append(builds, c.View().Builds(pin.Packages[0])...)
		}
	}
	builds = slices.DeleteFunc(builds, func(b txn.Build) bool { return b.Hidden.Kind == txn.Disabled })

	var remedies []remedy
	meant := goal.Pin{Version: pin.Version}
	if b, ok := cause.Newest(cause.OnPin(builds, meant)); ok {
		evr := b.Package.EVR()
		remedies = append(remedies,
			d.pinTo(bySharperPin, "pin exactly "+evr.Version, evr.Version, evr.Version),
			d.pinTo(bySharperPin, "add the release to the pin", evr.Version+"-"+evr.Release, evr.Version))
	}
	if b, ok := cause.Newest(cause.OnPin(builds, goal.Pin{Version: d.Target.Release})); ok {
		version := b.Package.EVR().Version
		r := d.pinTo(byMovingThePin, "move the pins to "+version+", the newest build", version, version)
		r.caveats = []string{"The cluster ends on " + version + ", not on the version that was asked for."}
		remedies = append(remedies, r)
	}
	return remedies
}

// pinTo sets the package pin, and each other variable that names a build.
func (d *diagnosis) pinTo(how approach, summary, pkg, version string) remedy {
	var values []string
	set := func(name, now, value string) {
		if now != value {
			values = append(values, name+"="+value)
		}
	}
	namesBuild := func(value string) bool { return strings.Count(value, ".") >= 2 }
	set("openshift_pkg_version", d.Target.PkgVersion, "-"+pkg)
	if namesBuild(d.Target.ImageTag) {
		set("openshift_image_tag", d.Target.ImageTag, "v"+version)
	}
	for _, v := range d.Variables {
		if (v.Name == "openshift_version" || v.Name == "openshift_release") && namesBuild(v.Value) {
			set(v.Name, strings.TrimPrefix(v.Value, "v"), version)
		}
	}
	if len(values) == 0 {
		return remedy{}
	}
	hosts := sortedSet(d.Procedure.Hosts())
	return remedy{approach: how, summary: summary, actions: []action{{kind: plan.FixSet, hosts: hosts, values: slices.Compact(values)}}}
}
