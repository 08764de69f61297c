package pkgconf

// DNFRelease says how a host's dnf differs from dnf 4.14.0 with libdnf 0.69.0 and
// libsolv 0.7.23, which is the zero value.
type DNFRelease struct {
	NoWeakExcludes       bool // exclude_from_weak and its autodetection do not exist
	OldChoiceRules       bool // Red Hat reverted libsolv's newer ones
	InstalledLockStep    bool // two installed arches of a name are tied even if no repository has it
	ChoiceTestsDowngrade bool // a downgrade counts as a choice only where the package would go anyway
	JobsPreferInstalled  bool // a job takes an installed name if it can
	KeepBeforeReplace    bool // what can stay is settled before what must be replaced
	ProtectedObsoletable bool // a protected package may be obsoleted
	ReinstallAnyCopy     bool // reinstall may take the build from any repository
	AutoremoveSpares     bool // autoremove counts protected packages as wanted
	SwapErasesFirst      bool
	LimitKeepsBest       bool // the install-only limit does not waive best
	NoarchErrata         bool // in selecting by errata, noarch matches any architecture
	LimitErasesOthers    bool // an eviction also bars the builds of that name that were not chosen
	NewestObsoleters     bool // install considers the obsoleters of a name's newest build only
	WeakElseChecked      bool // a weak "if ... else" does not pull in a broken package
	NoFileLists          bool // file lists are loaded only for an argument that is a path
	NoSwitchTo           bool // there is no "module switch-to"
}

// RHELDNF returns the dnf of a release of RHEL or of its rebuilds, from 8 on.
// CentOS Stream is ahead of every minor release.
func RHELDNF(major, minor int) DNFRelease {
	from := func(since8, since9 int) bool {
		return major == 8 && minor >= since8 || major == 9 && minor >= since9 || major > 9
	}
	const never = 1 << 30
	return DNFRelease{
		NoWeakExcludes:       major == 8,
		OldChoiceRules:       major <= 9,
		InstalledLockStep:    from(9, 3),
		ChoiceTestsDowngrade: major >= 10,
		JobsPreferInstalled:  major >= 10,
		KeepBeforeReplace:    major >= 10,
		ProtectedObsoletable: major >= 10,
		ReinstallAnyCopy:     from(never, 5),
		AutoremoveSpares:     major == 9 && minor >= 8 || major == 10 && minor >= 2 || major > 10,
		SwapErasesFirst:      !from(never, 1),
		LimitKeepsBest:       !from(never, 3),
		NoarchErrata:         from(8, 2),
		LimitErasesOthers:    from(10, 4),
		NewestObsoleters:     from(never, 4),
		WeakElseChecked:      from(9, 3),
		NoFileLists:          major >= 10,
		NoSwitchTo:           !from(4, 0),
	}
}

// AmazonDNF returns the dnf of Amazon Linux 2023.
func AmazonDNF() DNFRelease { return DNFRelease{LimitKeepsBest: true} }

// WithLibsolv corrects a release by the installed libsolv's version-release:
// four builds shipped the newer choice rules before Red Hat reverted them.
func (r DNFRelease) WithLibsolv(versionRelease string) DNFRelease {
	switch versionRelease {
	case "0.7.20-2.el8", "0.7.20-3.el8", "0.7.22-1.el9", "0.7.22-2.el9":
		r.OldChoiceRules = false
	}
	return r
}
