package openshift

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
	"github.com/updrift/updrift/planner/internal/openshift/playbooks"
)

// Options choose the run. Each may be empty.
type Options struct{ To, Playbook, Installer, AssumeInstalled string }

var assumedVersion = regexp.MustCompile(`^3\.\d{1,3}(\.\d+)*$`)

// assume gives the hosts with no capture the version that they are taken to run.
func assume(c *facts.Cluster, version string) error {
	if version = strings.TrimPrefix(version, "v"); version != "" && !assumedVersion.MatchString(version) {
		return fmt.Errorf("--assume-installed %s: give a version of OpenShift 3, such as 3.9.83", version)
	}
	for _, h := range c.Hosts {
		if h.Capture == nil {
			h.Assumed = version
		}
	}
	return nil
}

const targetList = "3.7, 3.9, 3.10 or 3.11"

// choose sets the cluster's playbook, target and installer.
func choose(c *facts.Cluster, o Options) (err error) {
	c.Playbook = facts.Playbook(cmp.Or(o.Playbook, string(facts.Upgrade)))
	if !slices.Contains([]facts.Playbook{facts.Upgrade, facts.ControlPlane, facts.Nodes}, c.Playbook) {
		return fmt.Errorf("--playbook %s: use upgrade, control-plane or nodes", o.Playbook)
	}
	if o.Installer != "" {
		if c.Installer, err = facts.ParseInstaller(o.Installer); err != nil {
			return fmt.Errorf("--installer: %w", err)
		}
	}
	if c.Target, err = chooseTarget(c, o.To); err != nil {
		return err
	}
	if o.Installer == "" {
		c.Installer = facts.LastInstaller(c.Target)
	}
	if c.Installer.Release() != c.Target {
		return fmt.Errorf("--installer %s is not a build of %s; an upgrade is run with the installer of its target", o.Installer, c.Target)
	}
	return assume(c, o.AssumeInstalled)
}

func chooseTarget(c *facts.Cluster, to string) (facts.Release, error) {
	if to != "" {
		target := facts.ReleaseOf(to)
		if !playbooks.Exist(target) || strings.TrimPrefix(to, "v") != target.String() {
			return 0, fmt.Errorf("--to %s: use %s; a build is pinned in the inventory", to, targetList)
		}
		return target, nil
	}
	v := pins.Read(c.Vars, c.FirstMaster())
	for _, s := range []pins.Setting{v.Pkg, v.Tag, v.Version, v.Release} {
		target := facts.ReleaseOf(s.Typed())
		if playbooks.Exist(target) {
			return target, nil
		}
		if target != 0 {
			return 0, fmt.Errorf("%s: %s names %s, and only upgrades to %s can be planned; give --to", s.Source(), s.Given.Name, target, targetList)
		}
	}
	if playbooks.Exist(c.Installer.Release()) {
		return c.Installer.Release(), nil
	}
	return 0, fmt.Errorf("the inventory's pins name no release; give --to %s", targetList)
}
