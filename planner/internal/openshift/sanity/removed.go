package sanity

import (
	"maps"
	"slices"
	"strings"
)

// removals maps a variable that is fatal if defined at all to what replaces it.
type removals map[string]string

// with adds prefix+name+suffix for each name and suffix, replaced as replace says.
func (r removals) with(prefix, names, suffixes string, replace func(stem, variable string) string) removals {
	for name := range strings.SplitSeq(names, " ") {
		for suffix := range strings.SplitSeq(suffixes, " ") {
			r[prefix+name+suffix] = replace(prefix+name, prefix+name+suffix)
		}
	}
	return r
}

func byImage(stem, _ string) string { return stem + "_image" }

func byDroppingHosted(_, variable string) string { return strings.Replace(variable, "hosted_", "", 1) }

var removedExtensions = removals{
	"openshift_master_extension_scripts":     "openshift_web_console_extension_script_urls",
	"openshift_master_extension_stylesheets": "openshift_web_console_extension_stylesheet_urls",
	"openshift_master_extensions":            "openshift_web_console_extension_script_urls",
}

var removedHostname = removals{"openshift_hostname": "openshift_kubelet_name_override"}

var removedNodeIP = removals{"openshift_set_node_ip": ""}

var removedInBoth = removals{}.with("openshift_", "cockpit_deployer", "_prefix _basename _version", byImage)

// The misspelt names are the installer's: the right spellings pass its check.
var removedIn310 = removals{
	"openshift_metrics_image_prefix":                  "openshift_metrics_<component>_image",
	"openshift_metrics_image_version":                 "openshift_metrics_<component>_image",
	"openshift_logging_image_prefix":                  "openshift_logging_image",
	"openshift_logging_image_verion":                  "openshift_logging_image",
	"openshift_prometheus_altermanager_image_prefix":  "openshift_prometheus_alertmanager_image",
	"openshift_prometheus_alertmanager_image_version": "openshift_prometheus_alertmanager_image",
	"openshift_docker_gc_version":                     "openshift_docker_gc_image",
}.
	with("openshift_logging_", "curator elasticsearch elasticsearch_proxy fluentd kibana kibana_proxy mux", "_image_prefix _image_version", byImage).
	with("openshift_", "grafana_proxy prometheus prometheus_proxy prometheus_alertbuffer prometheus_node_exporter descheduler", "_image_prefix _image_version", byImage).
	with("openshift_", "web_console", "_prefix _version _image_name", byImage).
	with("openshift_storage_", "glusterfs glusterfs_block glusterfs_s3 glusterfs_heketi", "_version", byImage).
	with("openshift_storage_glusterfs_", "registry registry_block registry_s3 registry_heketi", "_version", byImage)

var removedIn311 = removals{
	"openshift_node_labels":         "the labels of a group in openshift_node_groups",
	"openshift_node_kubelet_args":   "the edits of a group in openshift_node_groups",
	"oreg_url_master":               "oreg_url",
	"oreg_url_node":                 "oreg_url",
	"oreg_auth_credentials_replace": "",
	"logging_ops_hostname":          "openshift_logging_kibana_ops_hostname",

	"openshift_hosted_logging_deploy":                         "openshift_logging_install_logging",
	"openshift_hosted_logging_deployer_prefix":                "openshift_logging_image_prefix",
	"openshift_hosted_logging_deployer_version":               "openshift_logging_image_version",
	"openshift_hosted_logging_elasticsearch_cluster_size":     "logging_elasticsearch_cluster_size",
	"openshift_hosted_logging_elasticsearch_instance_ram":     "openshift_logging_es_memory_limit",
	"openshift_hosted_logging_elasticsearch_nodeselector":     "openshift_logging_es_nodeselector",
	"openshift_hosted_logging_elasticsearch_ops_cluster_size": "logging_elasticsearch_ops_cluster_size",
	"openshift_hosted_logging_elasticsearch_ops_instance_ram": "openshift_logging_es_ops_memory_limit",
	"openshift_hosted_logging_elasticsearch_ops_nodeselector": "openshift_logging_es_ops_nodeselector",
	"openshift_hosted_logging_elasticsearch_pvc_prefix":       "openshift_logging_es_pvc_prefix",
	"openshift_hosted_logging_enable_ops_cluster":             "openshift_logging_use_ops",
	"openshift_hosted_logging_fluentd_nodeselector_label":     "openshift_logging_fluentd_nodeselector",
	"openshift_hosted_logging_hostname":                       "openshift_logging_kibana_hostname",
	"openshift_hosted_logging_journal_read_from_head":         "openshift_logging_fluentd_journal_read_from_head",
	"openshift_hosted_logging_journal_source":                 "openshift_logging_fluentd_journal_source",
	"openshift_hosted_logging_ops_hostname":                   "openshift_logging_kibana_ops_hostname",
	"openshift_hosted_metrics_deploy":                         "openshift_metrics_install_metrics",
	"openshift_hosted_metrics_deployer_prefix":                "openshift_metrics_image_prefix",
	"openshift_hosted_metrics_deployer_version":               "openshift_metrics_image_version",
	"openshift_hosted_metrics_public_url":                     "openshift_metrics_hawkular_hostname",
}.
	with("openshift_hosted_", "logging loggingops metrics", "_storage_kind _storage_host _storage_labels _storage_volume_size", byDroppingHosted).
	with("openshift_hosted_", "logging", "_storage_access_modes _image_pull_secret _master_public_url", byDroppingHosted).
	with("openshift_hosted_", "metrics", "_storage_access_modes _storage_nfs_directory _storage_volume_name", byDroppingHosted).
	with("openshift_hosted_logging_", "kibana kibana_ops curator curator_ops", "_nodeselector", byDroppingHosted)

func checkRemoved(removed removals) func(*inspection) {
	names := slices.Sorted(maps.Keys(removed))
	return func(in *inspection) {
		for _, name := range names {
			if !in.defined(name) {
				continue
			}
			advice := "Remove it."
			if removed[name] != "" {
				advice = "Replace it with " + removed[name] + "."
			}
			in.object("removed_variable", name, advice, "%s no longer accepts the variable %s", in.Target, name)
		}
	}
}
