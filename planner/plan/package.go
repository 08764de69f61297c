package plan

import "strings"

// Package is a build, written name-epoch:version-release.arch with epoch 0
// spelled out. Its methods return "" for a part that is missing.
type Package string

// Name returns the package's name.
func (p Package) Name() string {
	head, _, _ := strings.Cut(string(p), ":")
	name, _ := cutLast(head, "-")
	return name
}

// Epoch returns the package's epoch.
func (p Package) Epoch() string {
	head, _, _ := strings.Cut(string(p), ":")
	_, epoch := cutLast(head, "-")
	return epoch
}

// Version returns the package's version, without epoch or release.
func (p Package) Version() string {
	version, _ := cutLast(p.VersionRelease(), "-")
	return version
}

// VersionRelease returns version-release, without the epoch.
func (p Package) VersionRelease() string {
	_, tail, _ := strings.Cut(string(p), ":")
	versionRelease, _ := cutLast(tail, ".")
	return versionRelease
}

// Arch returns the package's architecture.
func (p Package) Arch() string {
	_, arch := cutLast(string(p), ".")
	return arch
}

func cutLast(s, sep string) (before, after string) {
	i := strings.LastIndex(s, sep)
	if i < 0 {
		return s, ""
	}
	return s[:i], s[i+len(sep):]
}
