package assumed

import (
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/excluder"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/repo/index"
)

// standInVersion is the version of a system package that no repository has.
func standInVersion(name string, release facts.Release) index.EVR {
	evr := index.EVR{Epoch: "0", Version: "0", Release: "0"}
	switch name {
	case "docker":
		if evr.Epoch, evr.Version = "2", "1.13.1"; release <= facts.R37 {
			evr.Version = "1.12.6"
		}
	case "cri-o":
		evr.Version = "1" + strings.TrimPrefix(release.String(), "3") + ".0"
	case "openvswitch":
		evr.Version = "2.9.0"
	case "etcd":
		evr.Version = "3.2.22"
	case "yum":
		evr.Version = "3.4.3"
	}
	return evr
}

// ProductHeader returns the relations that origin.spec gives a package.
func ProductHeader(service, name string, build index.EVR) index.Header {
	release := facts.ReleaseOf(build.Version)
	h := index.Header{NEVRA: index.NEVRA{Name: name, EVR: build, Arch: "x86_64"}, SourceRPM: service + "-" + build.Version + "-" + build.Release + ".src.rpm"}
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
