package inventory

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/inventory/internal/capture"
	"github.com/updrift/updrift/inventory/internal/hostfs"
	"github.com/updrift/updrift/inventory/internal/pkglist"
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/repo/index"
)

// OSRelease is the variables of a host's os-release file.
type OSRelease map[string]string

func readOSRelease(tree *hostfs.Tree) OSRelease {
	content, err := tree.Text("/etc/os-release")
	if err != nil {
		content, _ = tree.Text("/usr/lib/os-release")
	}
	return capture.OSRelease(content)
}

// isDebian reports whether dnf is Debian's build, which is the one that the resolver is held to.
func (os OSRelease) isDebian() bool { return os["ID"] == "debian" }

var enterpriseLinux = regexp.MustCompile(`\.el(\d+)`)

// dnfReleaseOf says how the host's dnf differs from Debian's. The release package is
// preferred to os-release, since only it gives a rebuild's minor release everywhere.
func dnfReleaseOf(os OSRelease, p platform) pkgconf.DNFRelease {
	const latest = 99 // CentOS Stream is ahead of every minor release
	version := os["VERSION_ID"]
	if isReleasePackage(p.system.Name) && !strings.Contains(version, ".") {
		version = p.system.Version
	} else if m := enterpriseLinux.FindStringSubmatch(p.system.Release); m != nil && version == "" {
		version = m[1]
	}
	var major, minor int
	if n, _ := fmt.Sscanf(version, "%d.%d", &major, &minor); n < 2 || p.system.Name == "centos-stream-release" {
		minor = latest
	}
	switch {
	case os.isDebian():
	case major >= 2022:
		return pkgconf.AmazonDNF()
	case major >= 40: // Fedora, from which RHEL 10 was made
		return pkgconf.RHELDNF(10, 0)
	case major >= 8 && major < 20:
		return pkgconf.RHELDNF(major, minor).WithLibsolv(p.libsolv.Version + "-" + p.libsolv.Release)
	}
	return pkgconf.DNFRelease{}
}

// platformID stands in for the PLATFORM_ID of an os-release that was not captured.
func (p platform) platformID(os OSRelease) string {
	if m := enterpriseLinux.FindStringSubmatch(p.system.Release); m != nil && len(os) == 0 {
		return "platform:el" + m[1]
	}
	return ""
}

// manager returns "" for a system that has neither, or is not known.
func (os OSRelease) manager() pkgconf.Manager {
	major, _, _ := strings.Cut(os["VERSION_ID"], ".")
	version, err := strconv.Atoi(major)
	switch family := " " + os["ID"] + " " + os["ID_LIKE"] + " "; {
	case os.isDebian():
		return ""
	case os["PLATFORM_ID"] != "":
		return pkgconf.DNF
	case err != nil || !strings.Contains(family, " rhel ") && !strings.Contains(family, " fedora "):
		return ""
	case version <= 7 || os["ID"] == "amzn" && version < 2022:
		return pkgconf.Yum
	}
	return pkgconf.DNF
}

// releasever follows yum's _getsysver: it is the version at which a package provides the
// first of distroverpkg that any does, or else that package's own version.
func (l *Listing) releasever(distroverpkg []string) string {
	for _, name := range distroverpkg {
		for _, e := range l.entries {
			if e.NEVRA.Name == name {
				return e.NEVRA.Version
			}
			provides := releaseProvides(e)
			i := slices.IndexFunc(provides, func(c index.Capability) bool { return c.Name == name })
			if i >= 0 && provides[i].Op == index.Equal {
				return provides[i].EVR.String()
			} else if i >= 0 {
				return e.NEVRA.Version
			}
		}
	}
	return ""
}

// releaseProvides returns e's provides. For a plain list, those are what the
// distributions' release packages are known to provide.
func releaseProvides(e *pkglist.Entry) []index.Capability {
	if e.Build != nil {
		return e.Build.Header.Relations[index.Provides]
	}
	variant, ok := releaseVariants[e.NEVRA.Name]
	if !ok {
		return nil
	}
	major, _, _ := strings.Cut(e.NEVRA.Version, ".")
	if dnfRelease.MatchString(e.NEVRA.Release) {
		if variant = ""; e.NEVRA.Name == "system-release" { // Amazon Linux 2023 keeps to a dated snapshot
			major = e.NEVRA.Version
		}
	}
	version := index.EVR{Version: strings.TrimSuffix(major, variant) + variant}
	return []index.Capability{
		{Name: "system-release(releasever)", Op: index.Equal, EVR: version},
		{Name: "redhat-release", Op: index.Equal, EVR: version},
	}
}

// releaseVariants holds each distribution's release package, with what follows the number in its $releasever.
var releaseVariants = map[string]string{
	"redhat-release-server": "Server", "redhat-release-atomic-host": "Server", "redhat-release-workstation": "Workstation",
	"redhat-release-client": "Client", "redhat-release-computenode": "ComputeNode", "oraclelinux-release": "Server",
	"redhat-release": "", "centos-release": "", "centos-linux-release": "", "centos-stream-release": "", "rocky-release": "",
	"almalinux-release": "", "sl-release": "", "system-release": "", "fedora-release": "",
}

func isReleasePackage(name string) bool {
	_, ok := releaseVariants[name]
	return ok
}
