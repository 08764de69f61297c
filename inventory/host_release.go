package inventory

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/inventory/internal/hostfs"
	"github.com/updrift/updrift/inventory/internal/pkglist"
	"github.com/updrift/updrift/inventory/internal/yumconf"
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/repo/index"
)

// osRelease is the variables of /etc/os-release. It is empty if the file was not captured.
type osRelease map[string]string

func readOSRelease(tree *hostfs.Tree) osRelease {
	os := osRelease{}
	for _, file := range []string{"/etc/os-release", "/usr/lib/os-release"} {
		content, err := tree.Text(file)
		for line := range strings.Lines(content) {
			if name, value, ok := strings.Cut(strings.TrimSpace(line), "="); ok {
				os[name] = strings.Trim(value, `"'`)
			}
		}
		if err == nil {
			break
		}
	}
	return os
}

// manager returns "" for a system that has neither, or is not known.
func (os osRelease) manager() pkgconf.Manager {
	major, _, _ := strings.Cut(os["VERSION_ID"], ".")
	version, err := strconv.Atoi(major)
	switch family := " " + os["ID"] + " " + os["ID_LIKE"] + " "; {
	case os["PLATFORM_ID"] != "":
		return pkgconf.DNF
	case err != nil || !strings.Contains(family, " rhel ") && !strings.Contains(family, " fedora "):
		return ""
	case version <= 7 || os["ID"] == "amzn" && version < 2022:
		return pkgconf.Yum
	}
	return pkgconf.DNF
}

func (l *Listing) yumFacts() yumconf.Facts {
	arch := cmp.Or(l.platform.arch, "x86_64")
	facts := yumconf.Facts{Arch: arch, BaseArch: arch, Releasever: l.releasever}
	if facts.Arch == "i686" {
		facts.BaseArch = "i386"
	}
	return facts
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
func releaseProvides(e pkglist.Entry) []index.Capability {
	if e.Build != nil {
		return e.Build.Header.Relations[index.Provides]
	}
	variant, ok := map[string]string{
		"redhat-release-server": "Server", "redhat-release-atomic-host": "Server", "redhat-release-workstation": "Workstation",
		"redhat-release-client": "Client", "redhat-release-computenode": "ComputeNode", "oraclelinux-release": "Server",
		"redhat-release": "", "centos-release": "", "sl-release": "", "system-release": "", "fedora-release": "",
	}[e.NEVRA.Name]
	if !ok {
		return nil
	}
	major, _, _ := strings.Cut(e.NEVRA.Version, ".")
	version := index.EVR{Version: strings.TrimSuffix(major, variant) + variant}
	return []index.Capability{
		{Name: "system-release(releasever)", Op: index.Equal, EVR: version},
		{Name: "redhat-release", Op: index.Equal, EVR: version},
	}
}
