package images

import (
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

// setting is a format, name or tag, and what set it. The name is empty for a
// default of the installer, and the whole is zero where nothing is set.
type setting struct {
	value reference
	name  string
	at    plan.Source
}

// settings holds the variables that concern the whole cluster, as the first master has them.
type settings struct {
	values map[string]setting
	off    map[string]bool // switches that are false
	// search lists the registries that Docker tries for a name without a host.
	search []string
}

func readSettings(c *facts.Cluster) settings {
	master := c.FirstMaster()
	s := settings{values: map[string]setting{}, off: map[string]bool{}}
	names := []string{"oreg_url", "oreg_url_master", "openshift_image_tag", "osm_image", "osm_etcd_image"}
	for _, a := range addons {
		if c.Target < a.since {
			continue
		}
		for _, name := range a.switches {
			s.off[name] = !c.Vars.Bool(master, name, true)
		}
		names = append(names, a.image, a.format, a.prefix, a.version)
	}
	for _, name := range names {
		if name != "" {
			s.values[name] = readSetting(c, master, name)
		}
	}
	if v, ok := c.Vars.Peek(master, "openshift_docker_additional_registries"); ok && v.Unknown == "" {
		entries := strings.Split(v.Value.String(), ",")
		if list := v.Value.List(); len(list) > 0 {
			entries = nil
			for _, entry := range list {
				entries = append(entries, entry.String())
			}
		}
		for _, entry := range entries {
			if host := (newReference(entry) + "/").host(); host != "" {
				s.search = append(s.search, host)
			}
		}
	}
	s.search = append(s.search, defaultFormat(c.Deployment, facts.R310).value.host())
	return s
}

// readSetting returns the first of the variables that is set on the host.
func readSetting(c *facts.Cluster, host string, names ...string) setting {
	v, ok := c.Vars.First(host, names...)
	if !ok {
		return setting{}
	}
	return setting{newReference(v.Value.String()), v.Name, plan.Source{File: v.At.File, Line: v.At.Line}}
}

// profile is all that one host's images depend on, apart from its packages.
type profile struct {
	roles         facts.Roles
	atomic        bool
	containerized bool
	crio          bool    // CRI-O runs the pods, and has its own setting for their sandbox
	format        setting // from the inventory
	stored        setting // imageConfig.format in the captured node-config.yaml
	latest        bool    // imageConfig.latest there
	node, ovs     setting
}

func readProfile(c *facts.Cluster, h *facts.Host) profile {
	p := profile{roles: h.Roles & (facts.Master | facts.Node | facts.Etcd), atomic: h.Atomic, containerized: h.Containerized}
	if !h.Roles.Has(facts.Node) {
		return p
	}
	p.node = readSetting(c, h.Name, "osn_image")
	p.format = readSetting(c, h.Name, "oreg_url")
	if c.Target < facts.R310 {
		p.format = readSetting(c, h.Name, "oreg_url", "oreg_url_node")
		p.ovs = readSetting(c, h.Name, "osn_ovs_image")
	}
	p.crio = c.Vars.Bool(h.Name, "openshift_use_crio", false) && (c.Target < facts.R310 ||
		c.Vars.Bool(h.Name, "openshift_use_crio_only", false) ||
		strings.HasSuffix(c.Vars.String(h.Name, "openshift_node_group_name", ""), "-crio"))
	if h.Capture != nil && h.Capture.NodeConfig != nil {
		p.latest = h.Capture.NodeConfig.ImageLatest
		if format := h.Capture.NodeConfig.ImageFormat; format != "" {
			p.stored = setting{newReference(format), "imageConfig.format", nodeConfig}
		}
	}
	return p
}

var nodeConfig = plan.Source{File: "/etc/origin/node/node-config.yaml"}

func defaultFormat(d facts.Deployment, r facts.Release) setting {
	name, in310, in311 := "openshift3/ose-", "registry.access.redhat.com/", "registry.redhat.io/"
	if d == facts.Origin {
		name, in310, in311 = "openshift/origin-", "docker.io/", "quay.io/"
	}
	switch {
	case r >= facts.R311:
		name = in311 + name
	case r == facts.R310:
		name = in310 + name
	}
	return setting{value: reference(name + componentMark + ":" + versionMark)}
}
