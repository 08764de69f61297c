package openshift

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
)

// UsageError says that the options do not name a run.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

func usage(format string, args ...any) error { return &UsageError{fmt.Sprintf(format, args...)} }

const targetList = "3.7, 3.9, 3.10 or 3.11"

// choose sets the cluster's playbook, target and installer.
func choose(c *facts.Cluster, o Options) (err error) {
	c.Playbook = facts.Playbook(cmp.Or(o.Playbook, string(facts.Upgrade)))
	if !slices.Contains([]facts.Playbook{facts.Upgrade, facts.ControlPlane, facts.Nodes}, c.Playbook) {
		return usage("--playbook %s: use upgrade, control-plane or nodes", o.Playbook)
	}
	if o.Installer != "" {
		if c.Installer, err = facts.ParseInstaller(o.Installer); err != nil {
			return usage("--installer: %v", err)
		}
	}
	if c.Target, err = chooseTarget(c, o.To); err != nil {
		return err
	}
	if o.Installer == "" {
		c.Installer = facts.LastInstaller(c.Target)
	}
	if c.Installer.Release() != c.Target {
		return usage("--installer %s is not a build of %s; an upgrade is run with the installer of its target", o.Installer, c.Target)
	}
	return nil
}

func chooseTarget(c *facts.Cluster, to string) (facts.Release, error) {
	if to != "" {
		target := facts.ReleaseOf(to)
		if _, ok := pathTo(target); !ok || strings.TrimPrefix(to, "v") != target.String() {
			return 0, usage("--to %s: use %s; a build is pinned in the inventory", to, targetList)
		}
		return target, nil
	}
	v := readVersions(c.Vars, c.FirstMaster())
	for _, s := range []setting{v.pkg, v.tag, v.version, v.release} {
		target := facts.ReleaseOf(s.typed())
		if _, ok := pathTo(target); ok {
			return target, nil
		}
		if target != 0 {
			return 0, usage("%s: %s names %s, and only upgrades to %s can be planned; give --to", s.source(), s.given.Name, target, targetList)
		}
	}
	if _, ok := pathTo(c.Installer.Release()); ok {
		return c.Installer.Release(), nil
	}
	return 0, usage("the inventory's pins name no release; give --to %s", targetList)
}
