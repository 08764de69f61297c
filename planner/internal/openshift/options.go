package openshift

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
	"github.com/updrift/updrift/planner/internal/openshift/playbooks"
)

// Options choose the run. Each may be empty.
type Options struct {
	To, Playbook, Installer, AssumeInstalled string
	// Pins are the user's own, beside the inventory's.
	Pins []goal.Pin
}

var assumedVersion = regexp.MustCompile(`^3\.\d{1,3}(\.\d+)*$`)

// assume sets the version of the hosts that do not show theirs.
func assume(c *facts.Cluster, version string) error {
	if version = strings.TrimPrefix(version, "v"); version != "" && !assumedVersion.MatchString(version) {
		return fmt.Errorf("--assume-installed %s: give a version of OpenShift 3, such as 3.9.83", version)
	}
	c.Assumed = version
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
		c.Installer = cmp.Or(controllersInstaller(c), facts.LastInstaller(c.Target))
	}
	if c.Installer.Release() != c.Target {
		return fmt.Errorf("--installer %s is not a build of %s; an upgrade is run with the installer of its target", o.Installer, c.Target)
	}
	return assume(c, o.AssumeInstalled)
}

// controllersInstaller returns the build that collect found on the controller, if it is of the target.
func controllersInstaller(c *facts.Cluster) facts.Installer {
	for _, h := range c.Hosts {
		if h.Capture == nil {
			continue
		}
		if found, err := facts.ParseInstaller(h.Capture.Installer); err == nil && found.Release() == c.Target {
			return found
		}
	}
	return facts.Installer{}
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
