package openshift

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
)

const useSDN = "openshift_use_openshift_sdn"

// member is what the inventory says about one host, read once for all runs.
type member struct {
	*facts.Host
	first, selected bool
	roles           []string

	given         versions
	dockerVersion setting

	sdn, crio, crioOnly, nsx         bool
	dockerUpgrade, dockerPackaged    bool
	etcdUpgrade                      bool
	etcdSpec                         string
	clock, firewall, firewalld       bool
	systemContainers, imageCheck     bool
	htpasswd                         bool
	mainExcluderOn, dockerExcluderOn bool
	repos                            addedRepos

	// The objections of the checks that need only the inventory.
	sanitize, sanity, nodeGroup []objection
}

func newMember(in *inspection, h *facts.Host) *member {
	m := &member{Host: h, first: h.Name == in.FirstMaster(), given: readVersions(in.Vars, h.Name)}
	m.roles = m.roleNames()
	m.sdn = in.flag(useSDN, true)
	m.crio = in.flag("openshift_use_crio", false)
	m.crioOnly = in.flag("openshift_use_crio_only", false)
	m.nsx = in.flag("openshift_use_nsx", false)
	m.clock = in.flag("openshift_clock_enabled", true)
	m.dockerUpgrade = in.flag("docker_upgrade", true)
	m.dockerVersion = readSetting(in.Vars, h.Name, "docker_version")
	m.etcdUpgrade = in.flag("openshift_etcd_upgrade", true)
	m.repos = readAddedRepos(in)

	excluders := in.firstFlag(true, "openshift_enable_excluders", "enable_excluders")
	m.mainExcluderOn = in.firstFlag(excluders, "openshift_enable_openshift_excluder", "enable_openshift_excluder")
	m.dockerExcluderOn = in.firstFlag(excluders, "openshift_enable_docker_excluder", "enable_docker_excluder")

	m.sanitize = in.apply(sanitizeChecks)
	if in.Target >= facts.R310 {
		m.sanity = in.apply(sanityChecks)
		m.htpasswd = len(in.htpasswdProviders()) > 0
	} else {
		m.readBefore310(in)
	}
	return m
}

func (m *member) readBefore310(in *inspection) {
	m.imageCheck = !slices.Contains(in.disabledChecks(), "docker_image_availability")
	for _, part := range []string{"system_containers", "etcd_system_container", "openvswitch_system_container", "node_system_container", "master_system_container"} {
		m.systemContainers = m.systemContainers || in.flag("openshift_use_"+part, false)
	}
	m.etcdSpec = "etcd"
	if in.Target != facts.R37 {
		return
	}
	m.firewall = in.flag("os_firewall_enabled", true)
	m.firewalld = in.flag("os_firewall_use_firewalld", false)
	m.dockerPackaged = !m.crioOnly && !in.flag("openshift_docker_use_system_container", false)
	if version := in.text("etcd_version"); version != "" {
		m.etcdSpec += "-" + version
	}
}

func (in *inspection) firstFlag(fallback bool, names ...string) bool {
	if v, ok := in.Vars.First(in.host, names...); ok {
		return v.Value.Bool()
	}
	return fallback
}

// disabledChecks reads a list, or names with commas between them.
func (in *inspection) disabledChecks() []string {
	v, _ := in.Vars.Get(in.host, "openshift_disable_check")
	if v.Value.Kind() == inventory.String {
		return strings.Fields(strings.ReplaceAll(v.Value.String(), ",", " "))
	}
	var checks []string
	for _, check := range v.Value.List() {
		checks = append(checks, check.String())
	}
	return checks
}

func (m *member) roleNames() []string {
	var list []string
	for i, name := range []string{"master", "node", "etcd", "lb", "nfs", "new_etcd"} {
		if m.Roles.Has(1 << i) {
			list = append(list, name)
		}
	}
	return list
}
