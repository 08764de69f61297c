package openshift

import (
	"slices"
	"testing"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/goal"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
)

const (
	pinned310 = "openshift_pkg_version=-3.10.20; openshift_image_tag=v3.10.20"
	pinned311 = "openshift_pkg_version=-3.11.20; openshift_image_tag=v3.11.20"
	pinned39  = "openshift_pkg_version=-3.9.20; openshift_image_tag=v3.9.20"
	pinned37  = "openshift_pkg_version=-3.7.20; openshift_image_tag=v3.7.20"
	origin    = "openshift_deployment_type=origin; openshift_enable_origin_repo=false"
	login     = "oreg_auth_user=me; oreg_auth_password=hunter2"
	htpasswd  = "openshift_master_identity_providers=[{'name': 'local', 'kind': 'HTPasswdPasswordIdentityProvider'}]"
)

var (
	to310 = scenario{Options: Options{To: "3.10"}, from: "3.9.10", builds: "3.10.20"}
	to311 = scenario{Options: Options{To: "3.11"}, from: "3.10.20", builds: "3.11.20 3.11.30", vars: login}
	to39  = scenario{Options: Options{To: "3.9"}, from: "3.7.10", builds: "3.8.5 3.9.20 3.9.30"}
	to37  = scenario{Options: Options{To: "3.7"}, from: "3.6.10", builds: "3.7.20 3.7.30"}

	nodesOnly = Options{Playbook: "nodes"}
)

func TestUpgradeTo310(t *testing.T) {
	runScenarios(t, to310, []scenario{
		{name: "pin holds", vars: pinned310, target: "3.10 -3.10.20 v3.10.20", ends: "master=3.10.20 node2=3.10.20",
			warns: "!floating-package-pin !excluder-left-off",
			runs: []string{"master: install S-docker-excluder-3.10.20*", "master: install S-excluder-3.10.20*", "master: install -y --downloadonly S-3.10.20",
				"master: install -y S-3.10.20 S-hyperkube-3.10.20 S-node-3.10.20 S-clients-3.10.20", "master: remove openvswitch", "master: remove S-master"}},
		{name: "leftovers drag the pin", vars: pinned310, builds: "3.10.20 3.10.30", errors: "image-drift", ends: "master=3.10.30 node1=3.10.30"},
		{name: "no pin", builds: "3.10.20 3.10.30", target: "3.10 -3.10* v3.10", warns: "floating-package-pin", says: []string{"openshift_pkg_version=-3.10.30"},
			runs: []string{"master: install S-excluder*"}},
		{name: "a glob with several builds", vars: "openshift_pkg_version=-3.10.2*", builds: "3.10.2 3.10.20", warns: "floating-package-pin", says: []string{"3.10.2 and 3.10.20"}},
		{name: "a glob with one build", vars: "openshift_pkg_version=-3.10.2*", warns: "!floating-package-pin"},
		{name: "a stale release is overwritten", vars: "openshift_release=v3.9", target: "3.10 -3.10* v3.10"},
		{name: "but not one from -e", extra: []string{"openshift_release=3.10.20"}, errors: "playbook-aborts/release_not_target"},
		{name: "a node's own pin moves only its excluders", vars: pinned310, node1: "openshift_pkg_version=-3.10.2",
			runs: []string{"node1: install S-excluder-3.10.2*", "node1: install -y S-3.10.20 "}},
		{name: "control plane alone", Options: Options{Playbook: "control-plane"}, vars: pinned310, ends: "master=3.10.20", skips: []string{"node1:"}},
		{name: "nodes alone follow the master's build", Options: nodesOnly, from: "3.10.20", target: "3.10.20 -3.10.20* v3.10.20", skips: []string{"master:"}},
		{name: "nodes before masters", Options: nodesOnly, vars: pinned310, builds: "3.9.10 3.10.20", errors: "version-skew", ends: "master=3.9.10 node1=3.10.20"},
		{name: "nodes before masters, old build gone", Options: nodesOnly, vars: pinned310, errors: "playbook-aborts/version_unavailable", says: []string{"control plane to 3.10 first"}},
		{name: "drift trips the gate", vars: "openshift_version=3.10.20", builds: "3.10.20 3.10.30", late: true,
			errors: "playbook-aborts/masters_not_upgraded image-drift", warns: "excluder-left-off", ends: "node1=cut-short"},
		{name: "a later release drags the nodes past the masters", Options: nodesOnly, from: "3.9.10", vars: pinned310, builds: "3.9.10 3.10.20 3.11.5",
			errors: "version-skew image-drift", says: []string{"Hide 3.11"}},
		{name: "two releases at once", from: "3.7.10", offers: "docker-1.13.1", errors: "unsupported-path", says: []string{"3.7, then 3.9, then 3.10"}},
		{name: "origin refuses two releases", vars: origin, from: "3.7.10", errors: "playbook-aborts/installed_too_old", says: []string{"3.7, then 3.9, then 3.10"}},
		{name: "a stop before the versions are resolved", vars: "openshift_pkg_version=-3.10.99", ends: "master=fails", target: "3.10 -3.10.99 v3.10"},
		{name: "a build as the release pins nothing", vars: "openshift_release=3.10.20", warns: "floating-package-pin", says: []string{"overwrites openshift_release=3.10.20"}},
		{name: "an unknown pin is no drift", vars: "openshift_pkg_version={{ lookup('env', 'PIN') }}; openshift_image_tag=v3.10.20", builds: "3.10.20 3.10.30",
			warns: "input-incomplete !floating-package-pin", target: "3.10  v3.10.20"},
		{name: "an unknown tag does not float", vars: "openshift_image_tag={{ lookup('env', 'TAG') }}", warns: "input-incomplete !floating-image-tag"},
		{name: "origin", vars: origin + "; " + pinned310, ends: "node1=3.10.20"},
		{name: "pins disagree", vars: "openshift_pkg_version=-3.10.20; openshift_image_tag=v3.10.30", errors: "pin-mismatch image-drift"},
		{name: "cri-o", vars: pinned310 + "; openshift_use_crio=true", offers: "docker-1.13.1 cri-o-1.10.5 cri-tools-1.0",
			runs: []string{"node1: install -y --downloadonly cri-o cri-tools", "node1: install cri-o cri-tools"}},
		{name: "docker moves", has: "docker-1.12.6", runs: []string{"node1: install -y --downloadonly docker-1.13.1", "node1: install -y docker-1.13.1"}},
		{name: "docker is held", vars: "docker_upgrade=false", has: "docker-1.12.6", skips: []string{"docker-1"}},
		{name: "docker is too old", has: "docker-1.12.6", offers: "docker-1.12.6", errors: "playbook-aborts/docker_unavailable"},
		{name: "no docker in a host's repositories", offers: "other-1", errors: "playbook-aborts/docker_unavailable"},
		{name: "no docker in the snapshot of assumed hosts", assumed: true, offers: "other-1", warns: "input-incomplete", ends: "node1=3.10.20"},
		{name: "etcd on its own host", groups: "[etcd]; store", has: "etcd-3.1.9", offers: "docker-1.13.1 etcd-3.2.22 etcd-3.3.11",
			runs: []string{"store: install etcd-3.2*"}, skips: []string{"master: install etcd", "store: install S"}},
		{name: "etcd is left alone on CentOS", vars: origin, groups: "[etcd]; store", has: "etcd-3.1.9", skips: []string{"etcd"}},
		{name: "base packages", vars: htpasswd, has: "chrony-0 httpd-tools-0", offers: "docker-1.13.1 ntp-4.2 httpd-tools-2.4",
			runs: []string{"master: install ntp", "master: install httpd-tools"}},
		{name: "NSX keeps openvswitch", vars: "openshift_use_nsx=true; openshift_use_openshift_sdn=false", has: "openvswitch-2.9", skips: []string{"remove openvswitch"}},
		{name: "Atomic hosts run no yum", atomic: true, vars: pinned310, target: "3.10 -3.10.20 v3.10.20", skips: []string{":"}},
		{name: "and do not show their release", atomic: true, has: "atomic-openshift-excluder-0", warns: "input-incomplete !floating-package-pin", says: []string{"may skip one"}},
		{name: "nor does an excluder that a stopped run has moved", atomic: true, has: "atomic-openshift-excluder-3.10.20", warns: "input-incomplete"},
		{name: "their kubelets do", atomic: true, has: "atomic-openshift-excluder-0", errors: "unsupported-path",
			columns: "NAME STATUS VERSION", live: "master Ready v1.7.6+a08f5eeb62; node1 Ready v1.7.6+a08f5eeb62; node2 Ready v1.7.6+a08f5eeb62"},
		{name: "or the user does", Options: Options{AssumeInstalled: "3.9.10"}, atomic: true, has: "atomic-openshift-excluder-0"},
		{name: "a containerized jump", assumed: true, from: "3.7.10", vars: "containerized=true; enable_excluders=false", errors: "unsupported-path"},
		{name: "which origin stops", assumed: true, from: "3.7.10", vars: origin + "; containerized=true; enable_excluders=false", errors: "playbook-aborts/installed_too_old"},
		{name: "Atomic docker is too old", atomic: true, has: "docker-1.12.6", errors: "playbook-aborts/docker_unavailable"},
		{name: "containerized RHEL gets RPMs", vars: pinned310 + "; containerized=true", ends: "node1=3.10.20"},
		{name: "excluders gated off", vars: pinned310 + "; openshift_enable_excluders=false", skips: []string{"excluder"}, warns: "!excluder-left-off"},
		{name: "OpenShift is missing", has: "node1:atomic-openshift-0 node1:atomic-openshift-node-0", late: true, errors: "playbook-aborts/not_installed"},
		{name: "old kernel", has: "redhat-release-server-7.6 kernel-3.10.0", errors: "playbook-aborts/kernel_too_old"},
		{name: "old kernel, older installer", Options: Options{Installer: "3.10.149"}, has: "redhat-release-server-7.6 kernel-3.10.0"},
		{name: "an early installer keeps the master package", Options: Options{Installer: "3.10.21-1"}, skips: []string{"remove S-master"}},
		{name: "a pre-release installer names two packages", Options: Options{Installer: "3.10.0-0.53.0"}, vars: pinned310,
			runs: []string{"master: install -y S-node-3.10.20 S-clients-3.10.20 PyYAML"}},
	})
}

func TestUpgradeTo311(t *testing.T) {
	runScenarios(t, to311, []scenario{
		{name: "pin holds", vars: pinned311, ends: "master=3.11.20 node1=3.11.20", skips: []string{"remove"}},
		{name: "the release pins", vars: "openshift_release=3.11.20", target: "3.11.20 -3.11.20* v3.11.20", warns: "!floating-package-pin",
			runs: []string{"master: install S-excluder-3.11.20**"}},
		{name: "a stale release aborts", vars: `openshift_release="3.10"`, errors: "playbook-aborts/tag_lacks_release"},
		{name: "registry helpers come first", has: "atomic-0", offers: "docker-1.13.1 atomic-1.22", runs: []string{"master: install atomic", "master: install S-docker-excluder"}},
		{name: "z-stream", from: "3.11.10", vars: pinned311, ends: "node1=3.11.20"},
		{name: "nodes alone take the release", Options: nodesOnly, from: "3.11.20", target: "3.11 -3.11* v3.11", ends: "node1=3.11.30"},
		{name: "even if they stop early", Options: nodesOnly, from: "3.11.20", vars: "openshift_pkg_version=-3.11.99", ends: "node1=fails", target: "3.11 -3.11.99 v3.11"},
		{name: "nodes alone, older installer", Options: Options{Playbook: "nodes", Installer: "3.11.317"}, from: "3.11.20", target: "3.11.20 -3.11.20* v3.11.20"},
		{name: "a label limits the excluders too", vars: pinned311 + "; openshift_upgrade_nodes_label=zone=a", live: "master Ready zone=m; node1 Ready zone=a; node2 Ready zone=b",
			ends: "node1=3.11.20 node2=3.10.20", warns: "!excluder-left-off"},
		{name: "a label that only a stranger has", vars: "openshift_upgrade_nodes_label=zone=z", live: "master Ready a=b; node1 Ready a=b; node2 Ready a=b; other Ready zone=z",
			late: true, errors: "playbook-aborts/no_node_matches_label"},
		{name: "EPEL comes from a URL", vars: origin, has: "epel-release-0", warns: "input-incomplete", says: []string{"enables EPEL"}},
		{name: "EPEL comes by name", vars: origin + "; openshift_epel_rpm_url=epel-release", has: "epel-release-0", offers: "docker-1.13.1 epel-release-7",
			runs: []string{"master: install epel-release"}},
	})
}

func TestUpgradeTo39(t *testing.T) {
	runScenarios(t, to39, []scenario{
		{name: "masters pass through 3.8", vars: pinned39, target: "3.9.20 -3.9.20 v3.9.20", ends: "master=3.9.20 node1=3.9.20", skips: []string{"node1: install -y S-3.8"},
			runs: []string{"master: install S-excluder-3.9.20*", "master: install -y S-3.8.5 S-master-3.8.5 S-node-3.8.5 S-sdn-ovs-3.8.5 S-clients-3.8.5 --exclude *S*3.9*",
				"master: install -y docker-1.13.1", "master: install -y openvswitch }}", "master: install -y S-3.9.20 S-master-3.9.20"}},
		{name: "no pin takes the newest", target: "3.9.30 -3.9.30 v3.9.30", warns: "floating-package-pin"},
		{name: "z-stream", from: "3.9.10", vars: pinned39, skips: []string{"3.8"}},
		{name: "a pin from -e spoils the 3.8 pass", extra: []string{"openshift_pkg_version=-3.9.20"}, ends: "master=fails"},
		{name: "a pin that another build starts with", from: "3.9.1", vars: "openshift_pkg_version=-3.9.2", builds: "3.9.2 3.9.20", late: true, errors: "playbook-aborts/version_differs"},
		{name: "a glob makes no tag", Options: Options{Playbook: "control-plane"}, vars: "openshift_pkg_version=-3.9*", errors: "pin-malformed", says: []string{"v3.9* is no tag"}},
		{name: "without the SDN", vars: pinned39 + "; openshift_use_openshift_sdn=false", skips: []string{"sdn-ovs", "openvswitch"}},
		{name: "an early installer names one package", Options: Options{Installer: "3.9.14"}, from: "3.9.10", vars: "openshift_pkg_version=-3.9.20", errors: "image-drift",
			runs: []string{"node1: install -y S-node-3.9.20 PyYAML openvswitch"}, ends: "node1=3.9.30"},
		{name: "the image check installs its tools", has: "skopeo-0", offers: "docker-1.13.1 skopeo-0.1", runs: []string{"master: install skopeo"}},
		{name: "unless it is disabled", vars: "openshift_disable_check=memory_availability, docker_image_availability", has: "skopeo-0", skips: []string{"skopeo"}},
		{name: "etcd climbs", has: "etcd-3.0.15", offers: "docker-1.13.1 etcd-3.1.9 etcd-3.2.22", runs: []string{"master: install etcd-3.1*", "master: install etcd-3.2*"}},
		{name: "containerized with a tag", vars: "containerized=true; openshift_image_tag=v3.9.20", target: "3.9.20 -3.9.20 v3.9.20",
			runs: []string{"node1: install S-excluder*"}, skips: []string{"S-node"}},
		{name: "containerized without a tag", vars: "containerized=true", target: "3.9.30 -3.9.30 v3.9.30", warns: "input-incomplete"},
	})
}

func TestUpgradeTo37(t *testing.T) {
	runScenarios(t, to37, []scenario{
		{name: "pin holds", vars: pinned37, ends: "master=3.7.20 node1=3.7.20", warns: "!excluder-left-off", skips: []string{"--downloadonly", "docker-1.13"},
			runs: []string{"master: install S-3.7.20 S-master-3.7.20 S-node-3.7.20 S-sdn-ovs-3.7.20 S-clients-3.7.20 tuned-profiles-S-node-3.7.20\n"}},
		{name: "no pin", target: "3.7.30 -3.7.30-1.el7 v3.7.30", runs: []string{"node1: install -y S-3.7.30 S-node"}},
		{name: "control plane alone", Options: Options{Playbook: "control-plane"}, ends: "master=3.7.30 node1=3.6.10"},
		{name: "nodes alone need the very version", Options: nodesOnly, from: "3.7.20", errors: "playbook-aborts/masters_not_upgraded"},
		{name: "a later excluder is in sight", builds: "3.7.20 3.9.5", errors: "playbook-aborts/excluder_too_new"},
		{name: "a later release is in sight", vars: "openshift_enable_excluders=false", builds: "3.7.20 3.9.5", errors: "playbook-aborts/release_mismatch"},
		{name: "the release must be bare", vars: "openshift_release=3.7.20", errors: "playbook-aborts/release_not_target"},
		{name: "docker would go back", has: "docker-1.13.1", errors: "playbook-aborts/docker_downgrade"},
		{name: "origin's repository has no number without a release", vars: "openshift_deployment_type=origin", warns: "input-incomplete", says: []string{"repository centos-openshift-origin,"}},
		{name: "firewalld", vars: "os_firewall_use_firewalld=true", offers: "docker-1.12.6 firewalld-0.5", runs: []string{"master: install firewalld"}},
		{name: "docker on an etcd host", vars: "docker_version=1.12.6", groups: "[etcd]; store", has: "store:docker-1.10.3", runs: []string{"store: install docker-1.12.6"}},
	})
}

func TestFailuresAndSelection(t *testing.T) {
	const zones = "master Ready zone=m; node1 Ready zone=a; node2 Ready zone=b"
	// The download passes, and so the fault comes in the batched play.
	brokenNode := scenario{has: "node1:dnsmasq-0"}
	runScenarios(t, scenario{Options: to310.Options, from: to310.from, builds: to310.builds, vars: pinned310}, []scenario{
		{name: "a node drops out alone", lacks: "node1", late: true, errors: "playbook-aborts/excluder_unavailable", ends: "node1=fails node2=3.10.20 master=completes"},
		{name: "a batch that fails ends the run", has: brokenNode.has, ends: "node1=fails node2=cut-short node2=3.9.10 master=completes", warns: "excluder-left-off"},
		{name: "a batch may lose some", has: brokenNode.has, ends: "node1=fails node2=completes",
			extra: []string{"openshift_upgrade_nodes_serial=100%", "openshift_upgrade_nodes_max_fail_percentage=50"}},
		{name: "but none by default", has: brokenNode.has, extra: []string{"openshift_upgrade_nodes_serial=2"}, ends: "node1=fails node2=cut-short"},
		{name: "a fatal play", has: "node1:yum-utils-0", ends: "node1=fails node2=cut-short node2=3.9.10"},
		{name: "a second master is missed at the gate", groups: "[masters]; master2; [nodes]; master2 openshift_node_group_name=node-config-master", lacks: "master2",
			errors: "playbook-aborts/excluder_unavailable", ends: "master=3.10.20 master=cut-short node1=3.9.10"},
		{name: "a label leaves the others unprotected", vars: "openshift_upgrade_nodes_label=zone=a", live: zones,
			ends: "node1=3.10.20 node2=3.9.10", warns: "excluder-left-off", runs: []string{"node2: install S-excluder-3.10.20*"}},
		{name: "a label that no node has", vars: "openshift_upgrade_nodes_label=zone=z", live: zones, errors: "playbook-aborts/no_node_matches_label"},
		{name: "a label without live nodes", vars: "openshift_upgrade_nodes_label=zone=a", node1: `openshift_node_labels="{'zone': 'a'}"`,
			warns: "input-incomplete", ends: "node1=3.10.20 node2=3.9.10"},
		{name: "a limit", limit: "localhost,master,node2", ends: "node2=3.10.20", skips: []string{"node1:"}},
		{name: "a limit without localhost", limit: "all", errors: "playbook-aborts/limit_without_localhost", skips: []string{": install"}},
		{name: "a limit that only excludes", limit: "!node1", errors: "playbook-aborts/limit_without_localhost"},
		{name: "a limit that loses localhost again", limit: "localhost,all,&nodes", errors: "playbook-aborts/limit_without_localhost"},
		{name: "a limit with localhost by address", limit: "127.0.0.1,all"},
		{name: "a limit without a second master", groups: "[masters]; node2", limit: "localhost,master,node1", errors: "playbook-aborts/limit_without_master", ends: "node1=3.9.10"},
		{name: "a limit with nothing to upgrade", Options: nodesOnly, from: "3.10.20", limit: "localhost,master", warns: "input-incomplete", says: []string{"upgrades no host"}},
		{name: "a limit without the first master", Options: nodesOnly, from: "3.10.20", limit: "localhost,node2", errors: "playbook-aborts/limit_without_first_master"},
		{name: "a host left in new_nodes", groups: "[new_nodes]; node9", warns: "input-incomplete", says: []string{"[new_nodes] has node9"}},
		{name: "or in new_masters", groups: "[new_masters]; node1", warns: "input-incomplete"},
		{name: "empty groups of a scale-up", groups: "[new_nodes]; [new_masters]"},
		{name: "a label that only a stranger has", vars: "openshift_upgrade_nodes_label=zone=z", live: zones + "; other Ready zone=z", ends: "node1=3.10.20 node2=3.10.20"},
	})
}

func TestRepositoriesThatThePlaybookAdds(t *testing.T) {
	runScenarios(t, to310, []scenario{
		{name: "origin's own", vars: "openshift_deployment_type=origin", warns: "input-incomplete", says: []string{"centos-openshift-origin310"}},
		{name: "may hold what is missing", vars: "openshift_deployment_type=origin", builds: "3.9.10", warns: "input-incomplete", says: []string{"Unless a repository"}},
		{name: "or the pinned build", vars: "openshift_deployment_type=origin; openshift_pkg_version=-3.10.99", warns: "input-incomplete", ends: "master=cut-short", says: []string{"can cure it"}},
		{name: "an additional one", vars: "openshift_additional_repos=[{'name': 'mine', 'baseurl': 'https://me:hunter2@example.com', 'enabled': 1}]", warns: "input-incomplete", says: []string{"repository mine"}},
		{name: "one that stays disabled", vars: "openshift_additional_repos=[{'name': 'mine', 'baseurl': 'https://example.com'}]"},
		{name: "one that the host has", vars: "openshift_additional_repos=[{'name': 'product', 'baseurl': 'https://example.com', 'enabled': 1}]"},
		{name: "one written as JSON", vars: `openshift_additional_repos=[{"name": "mine", "baseurl": "https://example.com", "enabled": true}]`, warns: "input-incomplete", says: []string{"repository mine"}},
		{name: "one from -e", extra: []string{`openshift_additional_repos='[{"name":"mine","baseurl":"https://example.com","enabled":1}]'`}, warns: "input-incomplete", says: []string{"repository mine"}},
		{name: "one without a name", vars: "openshift_additional_repos=[{'id': 'mine', 'baseurl': 'https://example.com'}]", errors: "playbook-aborts/additional_repos_invalid"},
		{name: "no list at all", vars: "openshift_additional_repos=[{'name': 'mine'", errors: "playbook-aborts/additional_repos_invalid"},
		{name: "subscriptions", vars: "rhsub_user=me; rhsub_pass=hunter2", warns: "input-incomplete", says: []string{"rhel-7-server-ose-3.10-rpms"}},
	})
}

func TestHooks(t *testing.T) {
	pause := write(t, "pause.yml", "- name: Ask\n  pause: prompt=Go?\n- block:\n  - local_action: wait_for port=22\n    become: false\n")
	patch := write(t, "patch.yml", "- block:\n  - debug: msg=Patching\n  always:\n  - yum: name=* state=latest\n")
	runScenarios(t, to310, []scenario{
		{name: "one that only waits", vars: "openshift_master_upgrade_pre_hook=" + pause},
		{name: "one that runs yum", vars: "openshift_node_upgrade_hook=" + patch, warns: "input-incomplete", says: []string{"node1,node2 openshift_node_upgrade_hook", "the module yum"}},
		{name: "one that this playbook never reaches", Options: Options{Playbook: "control-plane"}, vars: "openshift_node_upgrade_hook=" + patch},
		{name: "one that is not here", node1: "openshift_node_upgrade_post_hook=" + patch + ".gone", warns: "input-incomplete", says: []string{"node1 openshift_node_upgrade_post_hook"}},
		{name: "one below the installer", vars: "openshift_master_upgrade_hook=pause.yml", warns: "input-incomplete"},
	})
}

func TestValuesThatAreNotKnown(t *testing.T) {
	const lookup = "={{ lookup('env', 'X') }}"
	var scenarios []scenario
	for _, name := range []string{"openshift_pkg_version", "openshift_version", "docker_upgrade", "enable_excluders", "openshift_additional_repos"} {
		// Taken as unset, each would lead to a stop for want of docker.
		scenarios = append(scenarios, scenario{name: name, vars: name + lookup, offers: "other-1", warns: "input-incomplete", skips: []string{": "}, ends: "node1=not-planned"})
	}
	runScenarios(t, to310, append(scenarios,
		scenario{name: "on one node", node1: `docker_version="{{ lookup('env', 'X') }}"`, warns: "input-incomplete", ends: "node1=not-planned node2=3.10.20"},
		scenario{name: "the inventory is still checked", vars: "openshift_pkg_version" + lookup, node1: "openshift_hostname=n", late: true, warns: "input-incomplete", errors: "playbook-aborts/removed_variable"},
		scenario{name: "but not on a guess", vars: "openshift_use_calico=true; openshift_use_openshift_sdn" + lookup, warns: "input-incomplete"},
	))
	runScenarios(t, to311, []scenario{
		{name: "identity providers", vars: "openshift_master_identity_providers" + lookup, warns: "input-incomplete"},
		{name: "only their password", vars: `openshift_master_identity_providers=[{'kind': 'LDAPPasswordIdentityProvider', 'bindPassword': "{{ lookup('env', 'X') }}"}]`},
	})
}

func TestAllThatBlocksAnInventory(t *testing.T) {
	runScenarios(t, to310, []scenario{
		{name: "checks of several plays and hosts", vars: "openshift_use_dnsmasq=false", master: "openshift_hostname=m", groups: "[nodes]; node3 openshift_hostname=n",
			errors: "playbook-aborts/unsupported_configuration playbook-aborts/removed_variable playbook-aborts/node_group_missing", says: []string{"master,node3 Once it gets that far"}},
		{name: "behind a step that fails", vars: "openshift_pkg_version=-3.9.83", ends: "master=fails", errors: "playbook-aborts/pkg_lacks_release"},
	})
	runScenarios(t, to39, []scenario{
		{name: "the old release is named, and not the mirror", vars: "openshift_release=v3.7", errors: "playbook-aborts/version_unavailable",
			says: []string{"openshift_release asks for 3.7, not for the target 3.9", "Make openshift_release name 3.9."}},
	})
}

func TestWhatACaptureTells(t *testing.T) {
	installer := func(build string) func(*inventory.Host) { return func(h *inventory.Host) { h.Installer = build } }
	cluster := func(selector string) func(*inventory.Host) {
		return func(h *inventory.Host) {
			h.Cluster.Nodes = &inventory.Nodes{Items: []inventory.Node{
				{Name: "master", Labels: map[string]string{"node-role.kubernetes.io/master": "true"}},
				{Name: "node1", Labels: map[string]string{"edge": "yes"}}, {Name: "node2"},
			}}
			h.Cluster.Workloads = []inventory.Workload{{Name: "router", Selector: map[string]string{selector: "yes"}}}
		}
	}
	runScenarios(t, to310, []scenario{
		{name: "the controller's installer", capture: installer("3.10.21-1.git.0.6446011.el7"), skips: []string{"remove S-master"}, says: []string{"3.10.21-1, as on the controller"}},
		{name: "one of another release", capture: installer("3.9.40-1.git.0.188c954.el7"), says: []string{"3.10.183-1;"}},
		{name: "the option wins", Options: Options{Installer: "3.10.149"}, capture: installer("3.10.21-1"), runs: []string{"remove S-master"}},
		{name: "no word of the labels", warns: "labels-unchecked"},
		{name: "the router's own selector", capture: cluster("edge"), errors: "selector-unschedulable", warns: "labels-lost !labels-unchecked", says: []string{"edge=yes, the selector of the router"}},
		{name: "a router that has no node today", capture: cluster("parked")},
	})
}

func TestUsersPins(t *testing.T) {
	for _, c := range []struct {
		inventory, packages, version string
		want                         string // the pin that judges the node package
		clashes                      bool
	}{
		{"3.10*", "atomic-openshift*", "3.10.20", "3.10.20", false},
		{"3.10*", "*-node", "3.10.20-1.el7", "3.10.20-1.el7", false},
		{"3.10.20", "atomic-openshift-node", "3.10", "3.10.20", false},
		{"3.10.20", "atomic-openshift-n*", "3.10", "3.10.20", false},
		{"3.10.20", "atomic-openshift-node", "3.10.30", "3.10.20", true},
		{"3.10.20", "docker", "1.13", "3.10.20", false},
	} {
		s := scenario{Options: to310.Options, from: to310.from, builds: to310.builds, vars: "openshift_pkg_version=-" + c.inventory}
		s.Pins = []goal.Pin{{Packages: []string{c.packages}, Version: c.version}}
		u, err := Prepare(s.cluster(t), s.Options)
		check(t, err)
		run, err := replay.Replay(t.Context(), u, s.starts(t, u))
		check(t, err)
		node, _ := run.Stated.For("atomic-openshift-node")
		_, docker := run.Stated.For("docker")
		clashes := slices.ContainsFunc(run.Findings, func(f plan.Finding) bool { return f.Rule == plan.PinMismatch })
		if node.Version != c.want || clashes != c.clashes || docker != (c.packages == "docker") {
			t.Errorf("%+v: the node is held to %s; clash %t, docker pinned %t", c, node.Version, clashes, docker)
		}
	}
}
