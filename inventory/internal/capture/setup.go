package capture

import (
	"encoding/json"
	"maps"
	"strings"
)

// OSRelease returns the variables of an os-release file.
func OSRelease(content string) map[string]string {
	variables := map[string]string{}
	for line := range strings.Lines(content) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), "="); ok {
			variables[name] = strings.Trim(value, `"'`)
		}
	}
	return variables
}

// distributions holds Ansible's name for each ID of os-release.
var distributions = map[string]string{
	"rhel": "RedHat", "centos": "CentOS", "rocky": "Rocky", "almalinux": "AlmaLinux", "ol": "OracleLinux",
	"amzn": "Amazon", "fedora": "Fedora", "scientific": "Scientific",
}

// setupFacts returns the few facts that playbooks branch on, as Ansible's setup module
// would give them. One that the collector's lines do not settle is left out.
func setupFacts(factLines, osRelease string) string {
	said := map[string]string{}
	for line := range strings.Lines(factLines) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		said[key] = value
	}
	hostname, _, _ := strings.Cut(said["nodename"], ".")
	facts := map[string]string{
		"ansible_system": "Linux", "ansible_kernel": said["kernel"], "ansible_machine": said["arch"], "ansible_architecture": said["arch"],
		"ansible_nodename": said["nodename"], "ansible_hostname": hostname, "ansible_fqdn": said["fqdn"], "ansible_service_mgr": said["init"],
	}
	os := OSRelease(osRelease)
	if name := distributions[os["ID"]]; name != "" {
		major, _, hasMinor := strings.Cut(os["VERSION_ID"], ".")
		facts["ansible_os_family"], facts["ansible_distribution"], facts["ansible_distribution_major_version"] = "RedHat", name, major
		if hasMinor || name == "Fedora" || name == "Amazon" { // CentOS has its minor release in another file
			facts["ansible_distribution_version"] = os["VERSION_ID"]
		}
		if facts["ansible_pkg_mgr"] = "yum"; os["PLATFORM_ID"] != "" {
			facts["ansible_pkg_mgr"] = "dnf"
		}
		if said["kind"] == "atomic" {
			facts["ansible_pkg_mgr"] = "atomic_container"
		}
	}
	maps.DeleteFunc(facts, func(_, value string) bool { return value == "" })
	encoded, _ := json.MarshalIndent(map[string]map[string]string{"ansible_facts": facts}, "", " ") // strings always encode
	return string(encoded) + "\n"
}
