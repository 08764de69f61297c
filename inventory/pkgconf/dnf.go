package pkgconf

import "github.com/updrift/updrift/repo"

// DNFConfig holds the settings that only dnf has. Of the shared ones, SkipBroken
// stands for strict=0, and Priorities means nothing: dnf needs no plugin for that.
type DNFConfig struct {
	Best                 bool
	CleanRequirements    bool // clean_requirements_on_remove
	InstallWeakDeps      bool
	AutodetectUnwanted   bool // exclude_from_weak_autodetect
	AllowVendorChange    bool
	ProtectRunningKernel bool
	IncludePkgs          []repo.Pattern
	ExcludeFromWeak      []string
	DisableExcludes      []string // repository ids, "main" or "all"
	GroupPackageTypes    MemberTypes
	RebootNames          []string // of needs-restarting.d

	ModuleStreamSwitch bool
	ModuleObsoletes    bool
	ModulePlatformID   string // module_platform_id, such as "platform:el9"

	Release DNFRelease
}

// DNFDefaults returns the settings of a dnf whose dnf.conf sets nothing. RHEL's
// file turns Best on. A list in the file adds to InstallOnly, and replaces Protected.
func DNFDefaults() Config {
	return Config{
		Obsoletes:        true,
		InstallOnlyLimit: 3,
		InstallOnly: []string{
			"kernel", "kernel-PAE", "installonlypkg(kernel)", "installonlypkg(kernel-module)",
			"installonlypkg(vm)", "multiversion(kernel)",
		},
		Protected:      []string{"dnf"},
		MultilibPolicy: MultilibBest,
		Plugins:        true,
		DNF: DNFConfig{
			CleanRequirements: true, InstallWeakDeps: true, AutodetectUnwanted: true,
			AllowVendorChange: true, ProtectRunningKernel: true,
			GroupPackageTypes: Mandatory | Default | Conditional,
		},
	}
}

// Reason is why a package is installed, as dnf's history records it.
type Reason string

// The reasons. Only Dependency and WeakDependency let dnf clean a package up.
const (
	UnknownReason  Reason = ""
	User           Reason = "user"
	Group          Reason = "group"
	Dependency     Reason = "dependency"
	WeakDependency Reason = "weak-dependency"
)

// NameArch is what dnf keeps a reason for.
type NameArch struct{ Name, Arch string }

// Reasons holds the reason of each installed package that has one.
type Reasons map[NameArch]Reason

// Modules is what a host has on disk about module streams.
type Modules struct {
	States     map[string]ModuleState // by module name, from /etc/dnf/modules.d
	PlatformID string                 // PLATFORM_ID of os-release
	// Defaults and FailSafe are the YAML texts of the files in /etc/dnf/modules.defaults.d
	// and /var/lib/dnf/modulefailsafe, sorted by file name.
	Defaults, FailSafe []string
}

// ModuleState is one file of /etc/dnf/modules.d. The zero value is a module that has no state.
type ModuleState struct {
	Stream   string // the enabled stream, if any
	Profiles []string
	Disabled bool
}

// MemberTypes is a set of the types of a group's members, with the values of dnf's history.
type MemberTypes uint8

// The types of member.
const (
	Conditional MemberTypes = 1 << iota
	Default
	Mandatory
	Optional
)

// Groups is the history's record of installed groups and environments, by id.
type Groups struct {
	Groups, Environments map[string]GroupRecord
}

// GroupRecord is an installed group, whose members are package names, or an
// installed environment, whose members are group ids.
type GroupRecord struct {
	Name  string
	Types MemberTypes // those that were asked for
	// Installed and Absent are its members, sorted, by whether they were installed afterwards.
	Installed, Absent []string
}
