package images

import (
	"cmp"
	"regexp"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
)

// addon is a component that runs somewhere in the cluster and that the
// control-plane phase upgrades. The strings name inventory variables.
type addon struct {
	component string
	since     facts.Release
	switches  []string // any of them, if false, leaves the component out
	ofMasters bool     // oreg_url_master wins over oreg_url

	format          string // a format of its own
	image           string // from 3.10: the whole name
	prefix, version string // in 3.9: what stands around the component's name
}

const catalogSwitch = "openshift_enable_service_catalog"

var addons = []addon{
	{component: "haproxy-router", ofMasters: true, switches: []string{"openshift_hosted_manage_router"},
		format: "openshift_hosted_router_registryurl"},
	{component: "docker-registry", ofMasters: true, switches: []string{"openshift_hosted_manage_registry"},
		format: "openshift_hosted_registry_registryurl"},
	{component: "registry-console", ofMasters: true,
		switches: []string{"openshift_hosted_manage_registry", "openshift_hosted_manage_registry_console"},
		format:   "openshift_hosted_registry_registryurl"},
	{component: "web-console", since: facts.R39, ofMasters: true, switches: []string{"openshift_web_console_install"},
		image: "openshift_web_console_image", prefix: "openshift_web_console_prefix", version: "openshift_web_console_version"},
	{component: "console", since: facts.R311, switches: []string{"openshift_console_install"},
		image: "openshift_console_image_name"},
	{component: "service-catalog", since: facts.R39, switches: []string{catalogSwitch},
		image: "openshift_service_catalog_image", prefix: "openshift_service_catalog_image_prefix", version: "openshift_service_catalog_image_version"},
	{component: "ansible-service-broker", since: facts.R39, switches: []string{catalogSwitch, "ansible_service_broker_install"},
		image: "ansible_service_broker_image", prefix: "ansible_service_broker_image_prefix", version: "ansible_service_broker_image_tag"},
	{component: "template-service-broker", since: facts.R39, switches: []string{catalogSwitch, "template_service_broker_install"},
		image: "template_service_broker_image", prefix: "template_service_broker_prefix", version: "template_service_broker_version"},
	{component: "cluster-monitoring-operator", since: facts.R311, switches: []string{"openshift_cluster_monitoring_operator_install"},
		image: "openshift_cluster_monitoring_operator_image"},
}

func (s scene) addonImages() []image {
	var all []image
	for _, a := range addons {
		on := s.release >= a.since && (a.component != "registry-console" || s.cluster.Deployment != facts.Origin)
		for _, name := range a.switches {
			on = on && !s.settings.off[name]
		}
		if on {
			all = append(all, s.deployed(a.component, s.addonFormat(a)))
		}
	}
	return all
}

var productPrefix = regexp.MustCompile(`(origin|ose)-\$\{component\}`)

func (s scene) addonFormat(a addon) setting {
	v := s.settings.values
	if s.release < facts.R310 && a.prefix != "" {
		return s.prefixedFormat(a)
	}
	format := s.format()
	if a.ofMasters {
		format = s.masterFormat()
	}
	origin := s.cluster.Deployment == facts.Origin
	switch {
	case a.component == "ansible-service-broker" && origin && format.name == "":
		format.value = "docker.io/ansibleplaybookbundle/origin-" + componentMark + ":" + versionMark
	case a.component == "cluster-monitoring-operator" && origin:
		format = setting{value: s.defaultAt(s.release).value.with(versionMark, "v3.11")}
	}
	format = cmp.Or(v[a.image], v[a.format], format)
	if a.component == "registry-console" {
		format.value = reference(productPrefix.ReplaceAllString(string(format.value), a.component))
		if s.release < facts.R39 {
			format = setting{value: format.value.with(versionMark, "v"+s.release.String())}
		}
	}
	return format
}

// prefixedFormat is the 3.9 way to name an add-on, in which oreg_url has no part.
func (s scene) prefixedFormat(a addon) setting {
	var prefix, tag reference = "registry.access.redhat.com/openshift3/ose-", versionMark
	if s.cluster.Deployment == facts.Origin {
		prefix = "docker.io/openshift/origin-"
		if a.component == "ansible-service-broker" {
			prefix, tag = "ansibleplaybookbundle/origin-", "v3.9"
		}
	}
	format := s.settings.values[a.version]
	format.value = cmp.Or(s.settings.values[a.prefix].value, prefix) + componentMark + ":" + cmp.Or(format.value, tag)
	return format
}
