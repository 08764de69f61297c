package inventory

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/updrift/updrift/inventory/internal/hostfs"
	"github.com/updrift/updrift/inventory/internal/pkglist"
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/repo/index"
)

// platform is what the installed packages say about the kind of host.
type platform struct {
	arch     string // "" if every package is noarch
	yum, dnf string // the version of each, if it is listed
	builtFor pkgconf.Manager
	atomic   bool
	key      string // covers all that reading the usual settings depends on
}

var (
	dnfRelease = regexp.MustCompile(`\.(el([89]|\d\d)|fc(2[2-9]|[3-9]\d)|amzn20\d\d)(\D|$)`)
	yumRelease = regexp.MustCompile(`\.(el[5-7]|amzn[12])(\D|$)`)
)

// BuiltFor counts builds by the manager of the system that their release names, such
// as el7 or el9. The zero value is ready for use.
type BuiltFor struct{ yum, dnf int }

// Add counts a build.
func (b *BuiltFor) Add(release string) {
	switch {
	case strings.Contains(release, ".el7") || yumRelease.MatchString(release):
		b.yum++
	case strings.Contains(release, ".el9") || dnfRelease.MatchString(release):
		b.dnf++
	}
}

// Manager returns the manager of most builds, or "" if they do not tell.
func (b BuiltFor) Manager() pkgconf.Manager {
	switch {
	case b.dnf > b.yum:
		return pkgconf.DNF
	case b.yum > 0:
		return pkgconf.Yum
	}
	return ""
}

func platformOf(entries []pkglist.Entry) platform {
	var p platform
	var builds BuiltFor
	for _, e := range entries {
		n := e.NEVRA
		builds.Add(n.Release)
		p.noticeArch(n)
		if strings.Contains(n.Name, "-release") {
			p.key += n.String() + sumOf(e)
		}
		switch n.Name {
		case "yum":
			if strings.HasPrefix(n.Version, "3.") {
				p.yum = n.Version
			} else if dnfRelease.MatchString(n.Release) {
				p.dnf = cmp.Or(p.dnf, n.Version) // dnf's own package of links
			}
		case "dnf", "dnf-yum", "python3-dnf":
			p.dnf = cmp.Or(p.dnf, n.Version)
		case "dnf5":
			// Fedora offered it beside dnf 4, whose package "dnf" sorts before it.
			p.dnf = cmp.Or(p.dnf, n.Version)
		case "redhat-release-atomic-host", "centos-release-atomic", "redhat-release-coreos":
			p.atomic = true
		}
	}
	p.builtFor = builds.Manager()
	return p
}

func (p *platform) noticeArch(n index.NEVRA) {
	switch {
	case n.Arch == "noarch" || n.Arch == "src":
	case n.Name == "kernel" && n.Arch == "i686" && strings.Contains(n.Release, ".el"):
		p.arch = n.Arch
	case pkglist.IsX86(n.Arch):
		p.arch = cmp.Or(p.arch, "x86_64")
	case p.arch != "s390x" && p.arch != "ppc64": // these also have packages of a smaller architecture
		p.arch = n.Arch
	}
}

// manager returns the manager that the capture shows, with its version if that is
// listed, or "" if it does not tell.
func (p platform) manager(tree *hostfs.Tree, os osRelease) (m pkgconf.Manager, version string) {
	switch {
	case p.yum != "": // EL7 offers dnf beside yum, and the playbooks still run yum there
		return pkgconf.Yum, p.yum
	case p.dnf != "" || tree.Exists("/etc/dnf/dnf.conf"):
		return pkgconf.DNF, p.dnf
	}
	return cmp.Or(os.manager(), p.builtFor), ""
}
