package inventory

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/internal/pkglist"
	"github.com/updrift/updrift/inventory/internal/yumconf"
	"github.com/updrift/updrift/repo/index"
)

// platform is what the installed packages say about the kind of host.
type platform struct {
	arch                           string
	yum3, dnf, atomic, versionlock bool
	gaps                           []Gap
	key                            string // covers all that yum's usual variables depend on
}

var (
	dnfRelease    = regexp.MustCompile(`\.(el([89]|\d\d)|fc(2[2-9]|[3-9]\d)|amzn20\d\d)(\D|$)`)
	oldYumRelease = regexp.MustCompile(`\.el[56](\D|$)`)
)

func dnfGap() Gap {
	return Gap{"dnf", "the host's package manager is dnf, and only yum 3.4.3 is modelled"}
}

func platformOf(entries []pkglist.Entry) platform {
	p := platform{arch: "x86_64"}
	forDnf := 0
	for _, e := range entries {
		n := e.NEVRA
		if !pkglist.IsX86(n.Arch) && n.Arch != "src" || n.Name == "kernel" && n.Arch == "i686" && strings.Contains(n.Release, ".el") {
			p.arch = n.Arch
		}
		if !strings.Contains(n.Release, ".el7") && dnfRelease.MatchString(n.Release) {
			forDnf++
		}
		if strings.Contains(n.Name, "-release") {
			p.key += n.String() + sumOf(e)
		}
		p.notice(n)
	}
	// EL7 offers dnf beside yum, and the playbooks still run yum there.
	if p.dnf = !p.yum3 && (p.dnf || 2*forDnf > len(entries)); p.dnf {
		p.gaps = append(p.gaps, dnfGap())
	}
	if p.arch != "x86_64" {
		p.gaps = append(p.gaps, Gap{"architecture", fmt.Sprintf("the host's architecture is %s, and only x86_64 is modelled", p.arch)})
	}
	p.key += p.arch
	return p
}

func (p *platform) notice(n index.NEVRA) {
	switch n.Name {
	case "yum":
		p.yum3 = p.yum3 || strings.HasPrefix(n.Version, "3.")
		p.dnf = p.dnf || dnfRelease.MatchString(n.Release)
		if oldYumRelease.MatchString(n.Release) {
			p.gaps = append(p.gaps, Gap{"yum", fmt.Sprintf("the host has yum %s, and only yum 3.4.3 is modelled", n.Version)})
		}
	case "dnf", "dnf5", "dnf-yum", "python3-dnf":
		p.dnf = true
	case "redhat-release-atomic-host", "centos-release-atomic", "redhat-release-coreos":
		p.atomic = true
	case "yum-plugin-versionlock":
		p.versionlock = true
	}
}

func (l *Listing) yumFacts() yumconf.Facts {
	facts := yumconf.Facts{Arch: l.platform.arch, BaseArch: l.platform.arch, Releasever: l.releasever}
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
