package openshift

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/planner/internal/openshift/assumed"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// AssumedInstall returns what stands in for a host's capture, or nil if nothing does.
func (u *Upgrade) AssumedInstall(host string) *assumed.Install {
	h := u.Host(host)
	if u.Assumed == "" || h.Capture != nil || assumed.OtherArch(u.Service(), u.Repos) != "" {
		return nil
	}
	return u.installs.Of(h, u.Assumed)
}

// AssumedDoubts reports where stand-ins may take the place of what the
// repositories ought to have, or where no host can be assumed at all.
func (u *Upgrade) AssumedDoubts() []plan.Finding {
	hosts := slices.DeleteFunc(u.Hosts(), func(name string) bool { return u.Assumed == "" || u.Host(name).Capture != nil })
	if len(hosts) == 0 {
		return nil
	}
	var findings []plan.Finding
	doubt := func(subject string, hosts []string, advice, format string, args ...any) {
		f := plan.NewFinding(plan.InputIncomplete, subject, hosts, fmt.Sprintf(format, args...))
		f.Advice = advice
		findings = append(findings, f)
	}
	if arch := assumed.OtherArch(u.Service(), u.Repos); arch != "" {
		doubt("architecture", hosts, "Check the upgrade by other means.", "The repositories are for %s, and only hosts of %s can be assumed.", arch, assumed.Arch)
		return findings
	}
	// An empty repository matters where it may be the system's own, which stand-ins replace.
	hasSystem := slices.ContainsFunc(u.Repos, func(r *index.Repository) bool { return len(r.Index().Named("bash")) > 0 })
	for _, r := range u.Repos {
		if r.Index().Len() == 0 && !hasSystem {
			doubt("repository "+r.ID(), hosts, "Sync it again or, if it is meant to be empty, leave it out.",
				"Repository %s has no package, and no other has the base system. The assumed hosts' stand-ins take its place.", r.ID())
		}
	}
	for _, name := range hosts {
		for _, hole := range u.AssumedInstall(name).Holes {
			doubt(hole.Package.Name, []string{name}, "Add the repository that has it, or sync the mirror again.",
				"%s needs %s, which no repository has. An assumed host is taken to have both, but a host with an older %s would fail to update it.", hole.Package, hole.Need, hole.Package.Name)
		}
	}
	return findings
}
