package openshift

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
)

// aborts turns "variables => code" into scenarios; no code means that the run passes.
func aborts(lines ...string) []scenario {
	var scenarios []scenario
	for _, line := range lines {
		vars, codes, _ := strings.Cut(line, " =>")
		s := scenario{name: vars, vars: vars}
		for _, code := range strings.Fields(codes) {
			if !strings.Contains(code, "-") {
				code = "playbook-aborts/" + code
			}
			s.errors += " " + code
		}
		scenarios = append(scenarios, s)
	}
	return scenarios
}

func TestInventoryChecksOf310(t *testing.T) {
	const glusterFS, secret32 = "openshift_hosted_registry_storage_kind=glusterfs", "'hunter2hunter2hunter2hunter2hunt'"
	runScenarios(t, to310, aborts(
		"openshift_deployment_type=enterprise => deployment_type",
		"openshift_release=latest => release_syntax",
		"openshift_use_dnsmasq=false => unsupported_configuration",
		"openshift_use_dnsmasq=false; openshift_enable_unsupported_configurations=true =>",
		"openshift_metrics_storage_kind=dynamic => dynamic_storage",
		"openshift_metrics_storage_kind=dynamic; openshift_cloudprovider_kind=gce =>",
		glusterFS+" => registry_glusterfs",
		glusterFS+"; openshift_hosted_registry_storage_glusterfs_ips=['192.0.2.1'] =>",
		"openshift_cloudprovider_kind=aws => cloud_provider",
		"openshift_cloudprovider_kind=aws; openshift_clusterid=one =>",
		"openshift_cloudprovider_kind=vsphere; openshift_cloudprovider_vsphere_password=hunter2 => cloud_provider",
		"openshift_cloudprovider_kind=azure => cloud_provider",
		"template_service_broker_remove=true => broker_conflict",
		"template_service_broker_remove=true; template_service_broker_install=false =>",
		"openshift_master_extensions=[] => removed_variable",
		"openshift_master_console_port=443 => console_port",
		"openshift_master_console_port=443; openshift_master_api_port=443 =>",
		"openshift_use_calico=true => network_plugins",
		"openshift_public_hostname="+strings.Repeat("n", 64)+" => name_too_long",
		"openshift_master_session_auth_secrets=['hunter2']; openshift_master_session_encryption_secrets=["+secret32+"] => session_secrets",
		"openshift_master_session_auth_secrets=["+secret32+"] => session_secrets",
		"openshift_master_session_auth_secrets=["+secret32+"]; openshift_master_session_encryption_secrets=["+secret32+"] =>",
		"openshift_hosted_registry_storage_kind=nfs => unsupported_nfs",
		"openshift_master_manage_htpasswd=false; openshift_master_identity_providers=[{'kind': 'HTPasswdPasswordIdentityProvider', 'filename': '/f'}] => htpasswd_file",
		"openshift_master_identity_providers=[{'kind': 'LDAPPasswordIdentityProvider', 'bindPassword': 'hunter2'}] =>",
		"openshift_logging_kibana_image_version=v3.10; openshift_web_console_prefix=x => removed_variable removed_variable",
		"openshift_logging_image_version=v3.10 =>",
		"openshift_master_ca_certificate={'certfile': '/ca.crt'} => master_ca",
		"openshift_node_groups=[{'name': 'only', 'labels': ['a=b']}] => node_groups_invalid",
		"openshift_node_groups=[{'name': 'only'}] => node_groups_invalid",
		"openshift_image_tag=latest => tag_lacks_release",
		"openshift_image_tag=v3.10.20-rc.0 => tag_format",
		"openshift_image_tag=3.10.20 => tag_no_v pin-malformed",
		"openshift_version=3.10.99 => version_unavailable",
	))
}

func TestInventoryChecksOf311(t *testing.T) {
	const allowed = "openshift_master_image_policy_allowed_registries_for_import=['*.example.com:5000']; openshift_logging_image_prefix="
	runScenarios(t, to311, aborts(
		"openshift_hosted_metrics_deploy=true => removed_variable",
		"openshift_web_console_prefix=x =>",
		"openshift_hosted_registry_storage_kind=nfs =>",
		"openshift_hosted_grafana_deploy=true => unsupported_configuration",
		"openshift_master_audit_config={'enabled': true} => invalid_json",
		`openshift_master_audit_config={"enabled": true} =>`,
		`openshift_master_identity_providers=[{"kind": "AllowAllPasswordIdentityProvider", "login": true}] => providers_not_list`,
		`openshift_master_identity_providers=[{"kind": "AllowAllPasswordIdentityProvider", "login": true}]; openshift_master_manage_htpasswd=true =>`,
		"openshift_master_named_certificates=[{'certfile': '/c'}] => cafile_missing",
		allowed+"quay.io/logging- => registry_not_allowed",
		allowed+"images.example.com/logging- =>",
		"openshift_pkg_version=3.11.20 => pkg_format pin-malformed",
		"openshift_release=3.11.20.1 => release_format",
	))
	runScenarios(t, scenario{Options: to311.Options, from: to311.from, builds: to311.builds}, aborts(
		"no_login=here => registry_login_missing",
		"oreg_url=images.example.com/ose-${component}:${version} =>",
		"oreg_auth_password={{ lookup('env', 'PASSWORD') }} =>",
	))
}

func TestWhereAndWhenACheckFails(t *testing.T) {
	runScenarios(t, to310, []scenario{
		{name: "on a node, 3.10 sees it late", node1: "openshift_hostname=n1", late: true, errors: "playbook-aborts/removed_variable",
			says: []string{"master,node1 ", "By then the masters are upgraded", "openshift_kubelet_name_override. hosts:11"}, ends: "master=3.10.20 node2=3.9.10"},
		{name: "an older installer accepts it", Options: Options{Installer: "3.10.47"}, node1: "openshift_hostname=n1"},
		{name: "unknown node group", groups: "[nodes]; node3 openshift_node_group_name=big", errors: "playbook-aborts/node_group_unknown", says: []string{"master,node3 "}},
		{name: "no node group", groups: "[nodes]; node3", errors: "playbook-aborts/node_group_missing"},
		{name: "unschedulable master", master: "openshift_schedulable=false", errors: "playbook-aborts/master_unschedulable", says: []string{"hosts:10"}},
		{name: "two nfs hosts", groups: "[nfs]; node1; node2", errors: "playbook-aborts/nfs_hosts"},
		{name: "a pin that cannot be known", vars: "openshift_pkg_version={{ lookup('env', 'PIN') }}", warns: "input-incomplete !floating-package-pin", says: []string{"hosts:16"}},
		{name: "a variable that no check needs", vars: "openshift_master_default_subdomain={{ ansible_fqdn }}"},
	})
	runScenarios(t, to311, []scenario{
		{name: "several masters need a name", groups: "[masters]; node2", errors: "playbook-aborts/cluster_hostname_missing"},
	})
}

// The numbers are those of the reports' issues in openshift/openshift-ansible, or in openshift/origin.
func TestFieldReports(t *testing.T) {
	const rack = `openshift_node_labels="{'rack': 'r1'}"`
	runScenarios(t, to311, []scenario{
		{name: "9875: the repository is behind", vars: origin + "; openshift_release=v3.11", builds: "3.9.0 3.10.0",
			errors: "playbook-aborts/excluder_unavailable", says: []string{"3.11; the newest is 3.10.0"}},
		{name: "11680: labels are fatal in 3.11", node1: rack, errors: "playbook-aborts/removed_variable", skips: []string{": install"}},
	})
	runScenarios(t, to39, []scenario{
		{name: "8363: no 3.8", builds: "3.9.20", errors: "playbook-aborts/version_unavailable", says: []string{"pass through 3.8"}, target: "3.9.20 -3.9.20 v3.9.20"},
		{name: "9675: excluders ahead of the cluster", from: "3.9.10", vars: pinned39, has: "atomic-openshift-excluder-3.10.0",
			runs: []string{"master: install S-excluder-3.9.20*"}, ends: "master=3.9.20"},
		{name: "origin 17272: a newer build that no step selects", from: "3.9.20", vars: pinned39, ends: "master=3.9.20 node1=3.9.20", warns: "!floating-package-pin"},
	})
	runScenarios(t, to37, []scenario{
		{name: "3858: the old excluder's words are lifted first", vars: pinned37, ends: "node1=3.7.20"},
		{name: "10374: the excluder hides the only docker", has: "docker-1.13.1", offers: "docker-1.13.1",
			errors: "playbook-aborts/docker_unavailable", says: []string{"no docker at all", "hides 1.13.1"}},
		{name: "8192: a doubled version", vars: "openshift_pkg_version=-3.7-3.7.20-1.el7", errors: "pin-malformed", ends: "master=fails",
			says: []string{"Write openshift_pkg_version=-3.7.20-1.el7."}},
	})
	runScenarios(t, to310, []scenario{
		{name: "11680: labels are lost in 3.10", node1: rack, warns: "labels-lost"},
		{name: "9753: 3.10 becomes 3.1", vars: "openshift_release=3.10", errors: "pin-malformed", says: []string{`the number 3.1. Write openshift_release="3.10". hosts:16`}},
		{name: "9753: in quotes", vars: `openshift_release="3.10"`},
		{name: "9753: the package pin", vars: "openshift_pkg_version=-3.10", errors: "pin-malformed playbook-aborts/pkg_not_string"},
		{name: "8611: no dash", vars: "openshift_pkg_version=3.10.20", errors: "pin-malformed playbook-aborts/pkg_no_dash"},
		{name: "1189: no wildcard", vars: `openshift_pkg_version="-3.10"`, errors: "pin-malformed", ends: "master=fails", says: []string{`"-3.10*"`}},
	})
}

// The advice is to remove each variable that it names, and to add the snippet at the end.
func TestAdviceForLostLabelsFollowedLiterally(t *testing.T) {
	const rack = `openshift_node_labels="{'region':'infra'}" openshift_node_kubelet_args="{'max-pods':['40']}"`
	for name, s := range map[string]scenario{
		"3.10, one node of a group": {Options: to310.Options, from: to310.from, builds: to310.builds, node1: rack},
		"3.10, a whole group":       {Options: to310.Options, from: to310.from, builds: to310.builds, master: rack},
		"3.11":                      {Options: to311.Options, from: to311.from, builds: to311.builds, vars: login, node1: rack},
		"3.11, the masters first":   {Options: Options{To: "3.11", Playbook: "control-plane"}, from: to311.from, builds: to311.builds, vars: login, master: rack, node1: rack},
	} {
		t.Run(name, func(t *testing.T) {
			c := s.cluster(t)
			findings := func() []plan.Finding {
				u, err := Prepare(c, s.Options)
				check(t, err)
				run, err := replay.Replay(t.Context(), u, s.starts(t, u))
				check(t, err)
				return run.Findings
			}
			before := findings()
			i := slices.IndexFunc(before, func(f plan.Finding) bool { return f.Rule == plan.LabelsLost })
			if i < 0 {
				t.Fatalf("no label is lost: %v", before)
			}
			text, err := os.ReadFile(c.Inventory.Files()[0].Name)
			check(t, err)
			removal, _, _ := strings.Cut(before[i].Advice, ". ")
			for _, variable := range regexp.MustCompile(`openshift_\w+`).FindAllString(removal, -1) {
				text = regexp.MustCompile(variable+`=\S*`).ReplaceAll(text, nil)
			}
			c.Inventory, err = inventory.Load(inventory.Options{Sources: []string{write(t, "hosts", string(text)+before[i].Snippet)}})
			check(t, err)
			s.Playbook = ""
			for _, f := range findings() {
				if f.Severity == plan.Error || f.Rule == plan.LabelsLost || f.Rule == plan.KubeletArgsLost {
					t.Errorf("%s: %s", f.Key, f.Message)
				}
			}
			if s.node1 != "" && strings.Count(before[i].Snippet, "region=infra") < 1+strings.Count(s.master, "region") {
				t.Errorf("a node's label is in no group:\n%s", before[i].Snippet)
			}
		})
	}
}
