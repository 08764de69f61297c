package openshift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
)

// Repins proposes pins that say exactly what the inventory means, or else the
// newest build of the release, which yum takes in any case.
func (u *Upgrade) Repins(run *replay.Run) []replay.Repin {
	// The playbook's pin is the one that matches as a yum spec; any other is the user's own.
	pin := run.Stated.All()[slices.IndexFunc(run.Stated.All(), func(p goal.Pin) bool { return p.Whole })]
	var builds []txn.Build
	for _, c := range run.Known() {
		builds = append(builds, cause.Visible(cause.ViewsOf(c).Builds(pin.Packages[0]))...)
		if c.Stopped() {
			// The run may end before it lifts the excluder that hides them.
			builds = append(builds, c.View().Builds(pin.Packages[0])...)
		}
	}
	builds = slices.DeleteFunc(builds, func(b txn.Build) bool { return b.Hidden.Kind == txn.Disabled })

	var repins []replay.Repin
	meant := goal.Pin{Version: pin.Version}
	if b, ok := cause.Newest(cause.OnPin(builds, meant)); ok {
		evr := b.Package.EVR()
		repins = append(repins,
			pinTo(run, "pin exactly "+evr.Version, evr.Version, evr.Version),
			pinTo(run, "add the release to the pin", evr.Version+"-"+evr.Release, evr.Version))
	}
	if b, ok := cause.Newest(cause.OnPin(builds, goal.Pin{Version: run.Target.Release})); ok {
		version := b.Package.EVR().Version
		r := pinTo(run, "move the pins to "+version+", the newest build", version, version)
		r.Moves = "The cluster ends on " + version + ", not on the version that was asked for."
		repins = append(repins, r)
	}
	return slices.DeleteFunc(repins, func(r replay.Repin) bool { return len(r.Assignments) == 0 })
}

// Repin prepares the same playbook for an inventory with other values.
func (u *Upgrade) Repin(assignments []string) (replay.Repinner, error) {
	c, o := u.input, u.options
	for _, assignment := range assignments {
		name, value, _ := strings.Cut(assignment, "=")
		c.Inventory = c.Inventory.Set(name, value)
	}
	o.To = u.Target.String()
	again, err := Prepare(c, o)
	if err != nil {
		return nil, err
	}
	return again, nil
}

// pinTo sets the package pin, and each other variable that names a build.
func pinTo(run *replay.Run, title, pkg, version string) replay.Repin {
	var assignments []string
	set := func(name, now, value string) {
		if now != value {
			assignments = append(assignments, name+"="+value)
		}
	}
	set(pins.PkgVar, run.Target.PkgVersion, "-"+pkg)
	if pins.IsBuild(run.Target.ImageTag) {
		set(pins.TagVar, run.Target.ImageTag, "v"+version)
	}
	for _, v := range run.Variables {
		if (v.Name == pins.VersionVar || v.Name == pins.ReleaseVar) && pins.IsBuild(v.Value) {
			set(v.Name, strings.TrimPrefix(v.Value, "v"), version)
		}
	}
	assignments = slices.Compact(assignments)
	return replay.Repin{Title: title, Assignments: assignments, Edit: whereToSet(assignments, run.Variables)}
}

// whereToSet says where each variable stands, and its value to go back to.
func whereToSet(assignments []string, variables []plan.Variable) string {
	var places []string
	for _, assignment := range assignments {
		name, _, _ := strings.Cut(assignment, "=")
		known := len(places)
		for _, v := range variables {
			if v.Name == name && v.Source != nil {
				places = append(places, fmt.Sprintf("replace %s=%s at %s", name, v.Value, v.Source))
			}
		}
		if len(places) == known {
			places = append(places, "add "+name+" to [OSEv3:vars]")
		}
	}
	return "In the inventory, " + strings.Join(places, "; ") + "."
}
