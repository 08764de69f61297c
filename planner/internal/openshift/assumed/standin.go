package assumed

import (
	"cmp"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/excluder"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// line is the minor versions of a system package that went with a release of
// OpenShift, and the one that stands in. The zero line holds every version.
type line struct{ epoch, first, last, usual string }

// versionLine also reports whether the playbooks update the package whenever a newer build is in sight.
func versionLine(name string, release facts.Release) (l line, updated bool) {
	switch minor := "1" + strings.TrimPrefix(release.String(), "3"); {
	case name == "docker" && release <= facts.R37:
		return line{"2", "1.12", "1.12", "1.12.6"}, false
	case name == "docker":
		return line{"2", "1.13", "1.13", "1.13.1"}, false
	case name == "cri-o":
		return line{"0", minor, minor, minor}, true
	case name == "cri-tools":
		return line{}, true
	case name == "openvswitch":
		return line{"0", "2.6", "2.9", "2.6.1"}, true
	case name == "etcd":
		return line{"0", "3.2", "3.2", "3.2.22"}, false
	case name == "yum":
		return line{"0", "3.4", "3.4", "3.4.3"}, false
	}
	return line{}, false
}

func (l line) holds(p index.Package) bool {
	minor := facts.ReleaseOf(p.EVR().Version)
	return l == line{} || facts.ReleaseOf(l.first) <= minor && minor <= facts.ReleaseOf(l.last)
}

func (l line) standIn() index.EVR {
	return index.EVR{Epoch: cmp.Or(l.epoch, "0"), Version: cmp.Or(l.usual, "0"), Release: plan.AssumedRelease}
}

// ProductHeader returns the relations that origin.spec gives a package.
func ProductHeader(service, name string, build index.EVR) index.Header {
	release := facts.ReleaseOf(build.Version)
	h := index.Header{NEVRA: index.NEVRA{Name: name, EVR: build, Arch: Arch}, SourceRPM: service + "-" + build.Version + "-" + build.Release + ".src.rpm"}
	if strings.HasSuffix(name, excluder.Main) {
		h.NEVRA.Arch = "noarch"
	}
	part := strings.Replace(name, service, "{S}", 1)
	node := part == "{S}-node"
	for _, need := range wanted(
		row{"{S}-clients iptables", part == "{S}"},
		row{"git", part == "{S}-clients" && release <= facts.R39},
		row{"bash-completion", part == "{S}-clients" && release <= facts.R310},
		row{"{S} systemd", part == "{S}-master"},
		row{"util-linux socat systemd", node},
		row{"{S} docker nfs-utils ethtool device-mapper-persistent-data conntrack-tools", node && release <= facts.R310},
		row{"tuned-profiles-{S}-node", node && release <= facts.R37},
		row{"cifs-utils", node && release > facts.R37 && release <= facts.R310},
		row{"{S}-hyperkube", node && release >= facts.R310},
		row{"{S}-node openvswitch bridge-utils bind-utils ethtool procps-ng iproute", part == "{S}-sdn-ovs"},
		row{"tuned", part == "tuned-profiles-{S}-node"},
	) {
		capability := index.Capability{Name: strings.Replace(need, "{S}", service, 1)}
		if capability.Name != need {
			capability.Op, capability.EVR = index.Equal, build
		}
		h.Relations[index.Requires] = append(h.Relations[index.Requires], capability)
	}
	if node && release > facts.R37 {
		profile := []index.Capability{{Name: "tuned-profiles-" + name}}
		h.Relations[index.Provides], h.Relations[index.Obsoletes] = profile, profile
	}
	return h
}
