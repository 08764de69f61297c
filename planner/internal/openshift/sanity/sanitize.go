package sanity

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
)

// inventoryCheck is one task that can fail on the inventory alone.
type inventoryCheck struct {
	task       string
	from, till facts.Release // the targets that have it; zero is open
	since      facts.Builds
	// unsupported checks are off under openshift_enable_unsupported_configurations.
	unsupported bool
	check       func(*inspection)
}

const allowUnsupported = "openshift_enable_unsupported_configurations"

func (in *inspection) apply(checks []inventoryCheck) []Objection {
	for _, c := range checks {
		if in.Target < c.from || c.till != 0 && in.Target > c.till || !c.since.Include(in.Installer) {
			continue
		}
		if in.guessed = false; c.unsupported && in.flag(allowUnsupported, false) {
			continue
		}
		in.task = c.task
		c.check(in)
	}
	return in.take()
}

// sanitizeChecks is the role openshift_sanitize_inventory, which each host
// runs on itself before anything changes.
var sanitizeChecks = []inventoryCheck{
	{task: "Abort when deployment type is invalid", till: facts.R39, check: checkDeploymentType},
	{task: "Abort when conflicting deployment type variables are set", till: facts.R37, check: checkDeploymentAlias},
	{task: "Abort when openshift_release is invalid", check: checkReleaseSyntax},
	{task: "Ensure that openshift_use_dnsmasq is true", till: facts.R310, unsupported: true, check: mustBe(true, "openshift_use_dnsmasq")},
	{task: "Ensure that openshift_node_dnsmasq_install_network_manager_hook is true", till: facts.R310, unsupported: true,
		check: mustBe(true, "openshift_node_dnsmasq_install_network_manager_hook")},
	{task: "Ensure that dynamic provisioning is set if using dynamic storage", unsupported: true, check: checkDynamicStorage},
	{task: "Ensure the hosted registry's GlusterFS storage is configured correctly", unsupported: true, check: checkRegistryGlusterFS},
	{task: "Check for deprecated prometheus/grafana install", from: facts.R311, unsupported: true,
		check: mustBe(false, "openshift_hosted_prometheus_deploy", "openshift_hosted_grafana_deploy")},
	{task: "Ensure clusterid is set along with the cloudprovider", check: cloudNeeds("aws", "openshift_", "clusterid")},
	{task: "Ensure ansible_service_broker_remove and ansible_service_broker_install are mutually exclusive", check: checkBroker("ansible")},
	{task: "Ensure template_service_broker_remove and template_service_broker_install are mutually exclusive", check: checkBroker("template")},
	{task: "Ensure that all requires vsphere configuration variables are set", from: facts.R39,
		check: cloudNeeds("vsphere", "openshift_cloudprovider_vsphere_", "username", "password", "host", "datacenter", "datastore")},
	{task: "ensure provider configuration variables are defined", from: facts.R310,
		check: cloudNeeds("azure", "openshift_cloudprovider_azure_", "client_id", "client_secret", "tenant_id", "subscription_id", "resource_group", "location")},
	{task: "Ensure removed web console extension variables are not set", from: facts.R39, check: checkRemoved(removedExtensions)},
	{task: "Ensure that web console port matches API server port", from: facts.R39, check: checkConsolePort},
	{task: "At least one master is schedulable", from: facts.R39, since: mastersMustSchedule, check: checkMastersSchedulable},
	{task: "Ensure openshift_master_cluster_hostname is set when deploying multiple masters", from: facts.R311, since: clusterHostnameChecked, check: checkClusterHostname},
}

func checkDeploymentType(in *inspection) {
	const name = "openshift_deployment_type"
	v, ok := in.Vars.Peek(in.host, name)
	if !ok {
		v, _ = in.Vars.Peek(in.host, "deployment_type")
	}
	if d := facts.Deployment(v.Value.String()); v.Unknown == "" && d != facts.Origin && d != facts.Enterprise {
		in.object("deployment_type", name, "Set it to origin or openshift-enterprise.", "%s is neither origin nor openshift-enterprise", name)
	}
}

func checkDeploymentAlias(in *inspection) {
	if old, current := in.text("deployment_type"), in.text("openshift_deployment_type"); old != "" && current != "" && old != current {
		in.object("deployment_type", "deployment_type", "Remove deployment_type.", "deployment_type and openshift_deployment_type differ")
	}
}

var releaseSyntax = regexp.MustCompile(`^\d+(\.\d+){1,3}$`)

func checkReleaseSyntax(in *inspection) {
	release := pins.ReadRelease(in.Vars, in.host)
	if !release.Set || releaseSyntax.MatchString(release.Value) {
		return
	}
	advice := "Set it to " + strconv.Quote(in.Target.String()) + "."
	if release.Extra {
		advice = "Pass " + in.Target.String() + ": the playbook cannot strip a v from a value given with -e."
	}
	in.object("release_syntax", pins.ReleaseVar, advice, "%s=%s is not two to four dotted numbers", pins.ReleaseVar, release.Value)
}

func mustBe(want bool, names ...string) func(*inspection) {
	return func(in *inspection) {
		for _, name := range names {
			if in.flag(name, want) != want {
				in.object("unsupported_configuration", name, "Remove it, or set "+allowUnsupported+"=true.", "%s=%t is not supported", name, !want)
			}
		}
	}
}

func checkDynamicStorage(in *inspection) {
	if in.defined("openshift_cloudprovider_kind") || in.flag("openshift_master_dynamic_provisioning_enabled", false) || !in.flag("dynamic_volumes_check", true) {
		return
	}
	for _, name := range in.Inventory.Names(in.host) {
		if strings.HasPrefix(name, "openshift_") && strings.Contains(name, "_storage_kind") && in.text(name) == "dynamic" {
			in.object("dynamic_storage", name, "Set openshift_master_dynamic_provisioning_enabled=true, or name a cloud provider.",
				"%s is dynamic, but nothing provisions volumes", name)
		}
	}
}

func checkRegistryGlusterFS(in *inspection) {
	const kind, ips = "openshift_hosted_registry_storage_kind", "openshift_hosted_registry_storage_glusterfs_ips"
	if in.text(kind) != "glusterfs" {
		return
	}
	groups := in.Inventory.Groups()
	ownGroup := slices.Contains(groups, "glusterfs_registry")
	if list, ok := in.Vars.Get(in.host, ips); ok && list.Value.Truthy() && ownGroup {
		in.object("registry_glusterfs", ips, "Keep one of the two.", "the registry has both %s and a glusterfs_registry group", ips)
	}
	if in.Target >= facts.R39 && !in.defined(ips) && !ownGroup && !slices.Contains(groups, "glusterfs") {
		in.object("registry_glusterfs", kind, "Set "+ips+", or add a glusterfs_registry group.", "the registry is on GlusterFS, but no GlusterFS host is named")
	}
}

func cloudNeeds(kind, prefix string, settings ...string) func(*inspection) {
	return func(in *inspection) {
		if in.text("openshift_cloudprovider_kind") != kind || in.sealed() {
			return
		}
		var missing []string
		for _, setting := range settings {
			if !in.defined(prefix + setting) {
				missing = append(missing, prefix+setting)
			}
		}
		if list := strings.Join(missing, ", "); list != "" {
			in.object("cloud_provider", "openshift_cloudprovider_kind", "Set "+list+".", "the cloud provider %s needs %s", kind, list)
		}
	}
}

func checkBroker(kind string) func(*inspection) {
	remove, install := kind+"_service_broker_remove", kind+"_service_broker_install"
	return func(in *inspection) {
		if in.flag(remove, false) && in.flag(install, true) {
			in.object("broker_conflict", remove, "Set "+install+"=false, or drop "+remove+".", "%s and %s are both true", remove, install)
		}
	}
}

func checkConsolePort(in *inspection) {
	const consolePort, apiPort = "openshift_master_console_port", "openshift_master_api_port"
	console, ok := in.Vars.Get(in.host, consolePort)
	if !ok {
		return
	}
	api, known := in.Vars.Get(in.host, apiPort)
	port := "8443"
	if known {
		port = api.Value.String()
	}
	if api.Unknown == "" && console.Value.String() != port {
		in.object("console_port", consolePort, "Give both the same port.", "%s is %s, but %s is %s", consolePort, console.Value.String(), apiPort, port)
	}
}

// checkMastersSchedulable fails on any unschedulable master, despite the task's title.
func checkMastersSchedulable(in *inspection) {
	for _, master := range in.Masters {
		if v, ok := in.Vars.Get(master.Name, "openshift_schedulable"); ok && !v.Value.Bool() {
			in.found = append(in.found, Objection{
				Task: in.task, Code: "master_unschedulable", Subject: v.Name, Source: facts.Source(v),
				Reason: "a master has openshift_schedulable=false",
				Advice: "Remove it from every master. The default node selector keeps user pods off the masters.",
			})
		}
	}
}

func checkClusterHostname(in *inspection) {
	const name = "openshift_master_cluster_hostname"
	v, ok := in.Vars.Peek(in.host, name)
	if len(in.Masters) > 1 && (!ok || v.Unknown == "" && v.Value.Kind() == inventory.String && v.Value.String() == "") {
		in.object("cluster_hostname_missing", name, "Set it to the name of the masters' load balancer.", "there are several masters, but no %s", name)
	}
}

// groupObjections are the checks of evaluate_groups.yml, which end the run at once.
func groupObjections(in *inspection) []Objection {
	in.found = limitObjections(in.Cluster)
	if len(in.Inventory.Group("nfs")) > 1 {
		in.task = "Evaluate groups - g_nfs_hosts is single host"
		in.object("nfs_hosts", "[nfs]", "Keep one host in the group.", "the nfs group has more than one host")
	}
	embedded := in.Target == facts.R37 && in.flag("openshift_master_unsupported_embedded_etcd", false)
	if in.Target <= facts.R39 && len(in.Etcd) == 0 && !embedded && !in.flag("openshift_node_bootstrap", false) {
		in.task = "Evaluate groups - Fail if no etcd hosts group is defined"
		in.object("etcd_group_missing", "[etcd]", "Migrate the embedded etcd, and list its hosts in [etcd].", "the inventory has no etcd host")
	}
	return in.take()
}
