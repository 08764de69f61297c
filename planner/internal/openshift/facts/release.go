// Package facts is what every part of the OpenShift model reads: releases,
// installer builds, host roles, inventory variables and resolved versions.
package facts

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
)

// Release is a minor release of OpenShift. Releases compare with < and >; the
// zero value is "not known".
type Release int

const minorsPerMajor = 1000

// The releases that an upgrade starts from, passes through or ends on.
const (
	R36 Release = 3*minorsPerMajor + 6 + iota
	R37
	R38
	R39
	R310
	R311
)

// ReleaseOf returns the release that a version, image tag or package pin
// starts with: 3.10 for "3.10.148", "v3.10" and "-3.10*". It is zero if there is none.
func ReleaseOf(version string) Release {
	first, rest, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(version, "-"), "v"), ".")
	second := strings.TrimSuffix(rest, strings.TrimLeft(rest, "0123456789"))
	major, badMajor := strconv.ParseUint(first, 10, 8)
	minor, badMinor := strconv.ParseUint(second, 10, 8)
	if badMajor != nil || badMinor != nil {
		return 0
	}
	return Release(major*minorsPerMajor + minor)
}

func (r Release) String() string {
	if r == 0 {
		return ""
	}
	return fmt.Sprintf("%d.%d", r/minorsPerMajor, r%minorsPerMajor)
}

// Installer is a build of openshift-ansible, such as 3.10.149-1 or 3.10.0-0.39.0.
type Installer struct {
	version *semver.Version
	release Release
}

// ParseInstaller reads a build as a git tag or rpm -q prints it. A bare release
// stands for its last build.
func ParseInstaller(s string) (Installer, error) {
	text := strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(s), "openshift-ansible-"), "v")
	if r := ReleaseOf(text); r.String() == text && LastInstaller(r).version != nil {
		return LastInstaller(r), nil
	}
	for _, suffix := range []string{".git", ".el7", ".noarch"} {
		text, _, _ = strings.Cut(text, suffix)
	}
	v, err := semver.StrictNewVersion(text)
	if err != nil {
		return Installer{}, fmt.Errorf("%q is not a build of openshift-ansible, such as 3.10.149-1", s)
	}
	return Installer{v, ReleaseOf(text)}, nil
}

// LastInstaller returns the last build for a target release.
func LastInstaller(r Release) Installer {
	build, ok := map[Release]string{R37: "3.7.129-1", R39: "3.9.103-1", R310: "3.10.183-1", R311: "3.11.1159-1"}[r]
	if !ok {
		return Installer{}
	}
	return Installer{semver.MustParse(build), r}
}

// Release returns the release that the build installs.
func (i Installer) Release() Release { return i.release }

// Before reports whether i is older than build, which must be a valid build.
func (i Installer) Before(build string) bool {
	parsed, ok := milestones.Load(build)
	if !ok {
		parsed, _ = milestones.LoadOrStore(build, semver.MustParse(build))
	}
	return i.version.LessThan(parsed.(*semver.Version))
}

// milestones holds the few builds that Before is asked about, for every host of every replay.
var milestones sync.Map

// AtLeast reports whether i is build or a later one.
func (i Installer) AtLeast(build string) bool { return !i.Before(build) }

func (i Installer) String() string {
	if i.version == nil {
		return ""
	}
	return i.version.String()
}

// Versions are the effective values of the three version variables.
type Versions struct {
	Version    string // openshift_version
	PkgVersion string // openshift_pkg_version, with its leading dash
	ImageTag   string // openshift_image_tag
}

// Deployment is the value of openshift_deployment_type.
type Deployment string

// The two products.
const (
	Enterprise Deployment = "openshift-enterprise"
	Origin     Deployment = "origin"
)

// Service returns the name that the product's packages and services start with.
func (d Deployment) Service() string {
	if d == Origin {
		return "origin"
	}
	return "atomic-openshift"
}
