package yumconf

import (
	"slices"
	"strings"
)

// fixed is a setting that changes yum's answer, and of which one value is modelled.
type fixed struct{ owner, key, value string }

// fixedSettings lists them. The owner is "main", "repo" or a plugin.
func fixedSettings() []fixed {
	return []fixed{
		{"main", "assumeno", "0"},
		{"main", "clean_requirements_on_remove", "0"},
		{"main", "depsolve_loop_limit", "100"},
		{"main", "disable_excludes", ""},
		{"main", "exactarchlist", ""},
		{"main", "installroot", "/"},
		{"main", "protected_multilib", "1"},
		{"main", "remove_leaf_only", "0"},
		{"main", "skip_broken", "0"},
		{"main", "skip_missing_names_on_install", "1"},
		{"main", "skip_missing_names_on_update", "1"},
		{"main", "tolerant", "1"},
		{"main", "upgrade_requirements_on_install", "0"},
		{"repo", "compare_providers_priority", "80"},
		{"versionlock", "follow_obsoletes", "0"},
		{"priorities", "check_obsoletes", "0"},
		{"priorities", "only_samearch", "0"},
		{"search-disabled-repos", "notify_only", "1"},
		{"subscription-manager", "disable_system_repos", "0"},
	}
}

func (r *reader) checkFixed(v *values, owner string) {
	for _, f := range fixedSettings() {
		if f.owner != owner {
			continue
		}
		same := v.str(f.key, f.value) == f.value
		if on := f.value == "1"; on || f.value == "0" {
			same = v.boolean(f.key, on) == on
		}
		if !same {
			r.unmodelled(v, f.key)
		}
	}
}

func (r *reader) unmodelled(v *values, key string) {
	value := strings.Join(strings.Fields(v.str(key, "")), " ")
	r.gap(key, "%s sets %s=%.80s, which can change yum's answer and is not modelled", v.where(key), key, value)
}

// Keys returns the options that a capture must keep: those that are read, less user
// names and passwords, and a few that help a person to know the file again.
func Keys() []string {
	keys := strings.Fields(`
		baseurl cachedir cost distroverpkg enabled exactarch exclude gpgcheck gpgkey includepkgs
		installonly_limit installonlypkgs langpack_locales locklist metalink mirrorlist multilib_policy
		obsoletes pluginconfpath plugins priority protected_packages proxy repo_gpgcheck reposdir retries
		skip_if_unavailable sslcacert sslclientcert sslclientkey sslverify timeout tsflags`)
	for _, f := range fixedSettings() {
		keys = append(keys, f.key)
	}
	slices.Sort(keys)
	return keys
}
