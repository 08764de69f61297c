package playbooks

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
	"github.com/updrift/updrift/planner/internal/openshift/sanity"
	"github.com/updrift/updrift/planner/internal/openshift/yumrepos"
)

// member is what the inventory says about one host, read once for all runs.
type member struct {
	*facts.Host
	first, selected bool
	unsteered       bool

	inventoried   pins.Versions
	dockerVersion pins.Setting

	crioOnly, nsx                 bool
	dockerUpgrade, dockerPackaged bool
	etcdUpgrade                   bool
	etcdSpec                      string
	clock, firewall, firewalld    bool
	systemContainers, imageCheck  bool
	repos                         yumrepos.Changes
	checked                       sanity.Host
}

func newMember(c *facts.Cluster, h *facts.Host, checked sanity.Host) *member {
	m := &member{Host: h, first: h.Name == c.FirstMaster(), inventoried: pins.Read(c.Vars, h.Name), checked: checked}
	flag := func(name string, fallback bool) bool { return c.Vars.Bool(h.Name, name, fallback) }
	m.unsteered = unsteered(c, h, m.inventoried)
	m.crioOnly = flag("openshift_use_crio_only", false)
	m.nsx = flag("openshift_use_nsx", false)
	m.clock = flag("openshift_clock_enabled", true)
	m.dockerUpgrade = flag("docker_upgrade", true)
	m.dockerVersion = pins.ReadSetting(c.Vars, h.Name, "docker_version")
	m.etcdUpgrade = flag("openshift_etcd_upgrade", true)
	m.repos = yumrepos.Read(c, h.Name)
	if c.Target >= facts.R310 {
		return m
	}
	m.imageCheck = !slices.Contains(disabledChecks(c.Vars, h.Name), "docker_image_availability")
	for _, part := range []string{"system_containers", "etcd_system_container", "openvswitch_system_container", "node_system_container", "master_system_container"} {
		m.systemContainers = m.systemContainers || flag("openshift_use_"+part, false)
	}
	m.etcdSpec = "etcd"
	if c.Target != facts.R37 {
		return m
	}
	m.firewall = flag("os_firewall_enabled", true)
	m.firewalld = flag("os_firewall_use_firewalld", false)
	m.dockerPackaged = !m.crioOnly && !flag("openshift_docker_use_system_container", false)
	if version := c.Vars.String(h.Name, "etcd_version", ""); version != "" {
		m.etcdSpec += "-" + version
	}
	return m
}

// disabledChecks reads a list, or names with commas between them.
func disabledChecks(vars *facts.Vars, host string) []string {
	v, _ := vars.Get(host, "openshift_disable_check")
	if v.Value.Kind() == inventory.String {
		return strings.Fields(strings.ReplaceAll(v.Value.String(), ",", " "))
	}
	var checks []string
	for _, check := range v.Value.List() {
		checks = append(checks, check.String())
	}
	return checks
}
