package sanity

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
)

// PluginTask is the task that runs the plugin sanity_checks.
const PluginTask = "Run variable sanity checks"

// sanityChecks is the action plugin sanity_checks of 3.10 and later, in which
// the first master judges the variables of other hosts. Its checks of the
// version variables depend on the run, which makes them itself.
var sanityChecks = []inventoryCheck{
	{task: PluginTask, check: checkDeploymentType},
	{task: PluginTask, from: facts.R311, check: checkAllowedRegistries},
	{task: PluginTask, check: checkNetworkPlugins},
	{task: PluginTask, check: checkNameLengths},
	{task: PluginTask, check: checkSessionSecrets},
	{task: PluginTask, unsupported: true, check: notOnNFS("logging", "loggingops", "metrics")},
	{task: PluginTask, till: facts.R310, unsupported: true,
		check: notOnNFS("hosted_registry", "prometheus", "prometheus_alertbuffer", "prometheus_alertmanager")},
	{task: PluginTask, check: checkHTPasswdFile},
	{task: PluginTask, since: hostnameRemoved, check: checkRemoved(removedHostname)},
	{task: PluginTask, since: nodeIPRemoved, check: checkRemoved(removedNodeIP)},
	{task: PluginTask, check: checkRemoved(removedInBoth)},
	{task: PluginTask, till: facts.R310, check: checkRemoved(removedIn310)},
	{task: PluginTask, from: facts.R311, check: checkRemoved(removedIn311)},
	{task: PluginTask, till: facts.R310, check: checkGlusterFSImages},
	{task: PluginTask, from: facts.R311, check: checkJSON},
	{task: PluginTask, from: facts.R311, check: checkRegistryLogin},
}

func checkNetworkPlugins(in *inspection) {
	var on []string
	for _, name := range []string{facts.UseSDN, "openshift_use_flannel", "openshift_use_nuage", "openshift_use_contiv",
		"openshift_use_calico", "openshift_use_kuryr", "openshift_use_nsx"} {
		if in.flag(name, name == facts.UseSDN) {
			on = append(on, name)
		}
	}
	if len(on) > 1 {
		in.object("network_plugins", on[1], "Leave one true. "+facts.UseSDN+" is true unless it is set to false.",
			"several network plugins are on: %s", strings.Join(on, ", "))
	}
}

func checkNameLengths(in *inspection) {
	const longest = 63
	for _, name := range []string{"openshift_public_hostname", "openshift_kubelet_name_override"} {
		// These often come from facts, and are then no reason to doubt the plan.
		if v, ok := in.secret(name); ok && len(v.String()) > longest {
			in.object("name_too_long", name, "Use a shorter name.", "%s is longer than %d characters", name, longest)
		}
	}
}

func checkSessionSecrets(in *inspection) {
	const authVar, encryptionVar = "openshift_master_session_auth_secrets", "openshift_master_session_encryption_secrets"
	auth, hasAuth := in.secret(authVar)
	encryption, hasEncryption := in.secret(encryptionVar)
	if !hasAuth && !hasEncryption || slices.Contains(in.unread, authVar) || slices.Contains(in.unread, encryptionVar) {
		return
	}
	const advice = "Give two lists of one length: authentication secrets of 32 characters or more, and encryption secrets of 16, 24 or 32."
	switch {
	case auth.Kind() != inventory.List || encryption.Kind() != inventory.List || len(auth.List()) != len(encryption.List()):
		in.object("session_secrets", authVar, advice, "%s and %s are not lists of one length", authVar, encryptionVar)
	case slices.ContainsFunc(auth.List(), func(s inventory.Value) bool { return len(s.String()) < 32 }):
		in.object("session_secrets", authVar, advice, "a secret in %s is too short", authVar)
	case slices.ContainsFunc(encryption.List(), func(s inventory.Value) bool { return !slices.Contains([]int{16, 24, 32}, len(s.String())) }):
		in.object("session_secrets", encryptionVar, advice, "a secret in %s has a wrong length", encryptionVar)
	}
}

func notOnNFS(components ...string) func(*inspection) {
	return func(in *inspection) {
		for _, component := range components {
			if name := "openshift_" + component + "_storage_kind"; in.text(name) == "nfs" {
				in.object("unsupported_nfs", name, "Use other storage, or set "+allowUnsupported+"=true.", "%s=nfs is not supported", name)
			}
		}
	}
}

const identityProviders = "openshift_master_identity_providers"

func htpasswdProviders(providers inventory.Value) []inventory.Value {
	return slices.DeleteFunc(slices.Clone(providers.List()), func(provider inventory.Value) bool {
		kind, _ := provider.Get("kind")
		return kind.String() != "HTPasswdPasswordIdentityProvider"
	})
}

func checkHTPasswdFile(in *inspection) {
	// Only later 3.10 builds know that the variable defaults to true.
	if in.flag("openshift_master_manage_htpasswd", in.Target == facts.R310 && htpasswdDefaultKnown.Include(in.Installer)) {
		return
	}
	// The plugin reads the variable itself, so JSON with true or false in it stays a string.
	providers := in.mustKnow(identityProviders)
	if providers.Truthy() && providers.Kind() != inventory.List && (in.Target < facts.R311 || json.Valid([]byte(providers.String()))) { // checkJSON has the rest
		in.object("providers_not_list", identityProviders, "Write it as a Python list, with 'true' and 'false' in quotes, or set openshift_master_manage_htpasswd=true.",
			"Ansible reads %s as a %s, and the check wants a list", identityProviders, providers.Kind())
	}
	for _, provider := range htpasswdProviders(providers) {
		for _, key := range []string{"file", "fileName", "file_name", "filename"} {
			if _, ok := provider.Get(key); ok {
				in.object("htpasswd_file", identityProviders, "Move the file to /etc/origin/master/htpasswd, and remove the key.",
					"an HTPasswd provider in %s has the key %s", identityProviders, key)
			}
		}
	}
}

// checkGlusterFSImages gives up at the first unset variable, as the plugin does.
func checkGlusterFSImages(in *inspection) {
	var untagged []string
	for _, part := range []string{"", "_block", "_s3", "_heketi", "_registry", "_registry_block", "_registry_s3", "_registry_heketi"} {
		name := "openshift_storage_glusterfs" + part + "_image"
		image := in.text(name)
		if image == "" {
			return
		}
		if !strings.Contains(path.Base(image), ":") {
			untagged = append(untagged, name)
		}
	}
	for _, name := range untagged {
		in.object("image_without_tag", name, "Add a tag.", "%s has no tag", name)
	}
}

var jsonVariables = []string{
	"container_runtime_extra_storage", "openshift_additional_projects", "openshift_additional_repos",
	"openshift_builddefaults_json", "openshift_buildoverrides_json", "openshift_crio_docker_gc_node_selector",
	"openshift_hosted_routers", "openshift_master_admission_plugin_config", "openshift_master_audit_config",
	"openshift_master_htpasswd_users", identityProviders, allowedRegistries, imagePolicy,
	"openshift_master_oauth_templates", "openshift_master_open_ports", "openshift_node_open_ports",
}

// checkJSON judges only strings: a value that Ansible has parsed already passes.
func checkJSON(in *inspection) {
	for _, name := range jsonVariables {
		if v, ok := in.secret(name); ok && v.Kind() == inventory.String && !json.Valid([]byte(v.String())) {
			in.object("invalid_json", name, "Correct its brackets and quotes.", "%s is neither a list, a mapping nor valid JSON", name)
		}
	}
}

func checkRegistryLogin(in *inspection) {
	const password, registry = "oreg_auth_password", "registry.redhat.io"
	if v, ok := in.Vars.Peek(in.host, password); ok && (v.Unknown != "" || v.Value.Kind() != inventory.Null) {
		return
	}
	if strings.Contains(in.text("oreg_url"), registry) || !in.defined("oreg_url") && in.Deployment == facts.Enterprise {
		in.object("registry_login_missing", password, "Set oreg_auth_user and oreg_auth_password, or point oreg_url at a registry that needs no login.",
			"images come from %s, but oreg_auth_user and oreg_auth_password are not set", registry)
	}
}

const (
	allowedRegistries = "openshift_master_image_policy_allowed_registries_for_import"
	imagePolicy       = "openshift_master_image_policy_config"
)

// checkAllowedRegistries leaves out oreg_url, which the plugin means to check
// but misses for want of a comma.
func checkAllowedRegistries(in *inspection) {
	allowed, restricted := in.allowedRegistries()
	if !restricted {
		return
	}
	for _, name := range []string{"openshift_metrics_image_prefix", "openshift_logging_image_prefix",
		"openshift_service_catalog_image_prefix", "openshift_docker_insecure_registries"} {
		v, ok := in.Vars.Get(in.host, name)
		if !ok || !v.Value.Truthy() {
			continue
		}
		values := []inventory.Value{v.Value}
		if v.Value.Kind() == inventory.List {
			values = v.Value.List()
		}
		if slices.ContainsFunc(values, func(v inventory.Value) bool { return !registryAllowed(v.String(), allowed) }) {
			in.object("registry_not_allowed", name, "Add the registry to "+allowedRegistries+".", "%s names a registry that the image policy does not allow", name)
		}
	}
}

func (in *inspection) allowedRegistries() (patterns []string, restricted bool) {
	if list, ok := in.Vars.Get(in.host, allowedRegistries); ok && list.Value.Kind() == inventory.List {
		for _, pattern := range list.Value.List() {
			patterns = append(patterns, pattern.String())
		}
		return patterns, true
	}
	policy, _ := in.Vars.Get(in.host, imagePolicy)
	list, restricted := policy.Evaluated().Get("allowedRegistriesForImport")
	for _, entry := range list.List() {
		domain, _ := entry.Get("domainName")
		patterns = append(patterns, domain.String())
	}
	return patterns, restricted
}

// registryAllowed compares host names alone, without ports.
func registryAllowed(image string, patterns []string) bool {
	if _, rest, ok := strings.Cut(image, "://"); ok {
		image = rest
	}
	host, _, _ := strings.Cut(image, "/")
	host, _, _ = strings.Cut(strings.ToLower(host), ":")
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern, _, _ = strings.Cut(pattern, ":")
		ok, _ := path.Match(pattern, host)
		return ok
	})
}

// certificateObjections is 3.11's validate_cert_params.yml.
func certificateObjections(in *inspection) []Objection {
	const name = "openshift_master_named_certificates"
	if !cafileChecked.Include(in.Installer) {
		return nil
	}
	certificates := in.mustKnow(name)
	hasCA := func(c inventory.Value) bool { _, ok := c.Get("cafile"); return ok }
	if len(certificates.List()) > 0 && !slices.ContainsFunc(certificates.List(), hasCA) && !in.flag("openshift_named_certificate_omit_cafile", false) {
		in.task = "Fail if the cafile is not configured when using " + name
		in.object("cafile_missing", name, "Add cafile, or set openshift_named_certificate_omit_cafile=true.", "no entry of %s has a cafile", name)
	}
	return in.take()
}

// masterCAObjections checks the keys; the certificate file itself is not read.
func masterCAObjections(in *inspection) []Objection {
	const name = "openshift_master_ca_certificate"
	v, ok := in.structure(name)
	ca := v.Value
	_, hasCertificate := ca.Get("certfile")
	_, hasKey := ca.Get("keyfile")
	if ok && ca.Kind() == inventory.Map && (!hasCertificate || !hasKey) {
		in.task = "Validate " + name + " when defined"
		in.object("master_ca", name, "Give both keys.", "%s lacks certfile or keyfile", name)
	}
	return in.take()
}
