package openshift

import "github.com/updrift/updrift/planner/internal/openshift/facts"

// builds names, for each release, the first build of openshift-ansible with
// some behaviour. Every build of a release that is not named has it.
type builds map[facts.Release]string

func (b builds) include(i facts.Installer) bool {
	first, ok := b[i.Release()]
	return !ok || i.AtLeast(first)
}

// The behaviour that --installer selects, from openshift-ansible's history.
var (
	siblingsNamed          = builds{facts.R39: "3.9.30-1", facts.R310: "3.10.0-0.54.0"}
	missingNameFails       = builds{facts.R310: "3.10.0-0.51.0"}
	crioUpdated            = builds{facts.R39: "3.9.41-1", facts.R310: "3.10.0-0.67.0"}
	openvswitchRemoved     = builds{facts.R310: "3.10.0-0.20.0"}
	masterPackageRemoved   = builds{facts.R310: "3.10.30-1"}
	installedVersionCut    = builds{facts.R311: "3.11.318-1"}
	epelInstalled          = builds{facts.R311: "3.11.218-1"}
	kernelChecked          = builds{facts.R39: "3.9.101-1", facts.R310: "3.10.172-1", facts.R311: "3.11.143-1"}
	mastersMustSchedule    = builds{facts.R39: "3.9.30-1"}
	nodeGroupsChecked      = builds{facts.R310: "3.10.0-0.65.0"}
	htpasswdDefaultKnown   = builds{facts.R310: "3.10.28-1"}
	hostnameRemoved        = builds{facts.R310: "3.10.54-1"}
	nodeIPRemoved          = builds{facts.R310: "3.10.147-1", facts.R311: "3.11.116-1"}
	clusterHostnameChecked = builds{facts.R311: "3.11.155-1"}
	cafileChecked          = builds{facts.R311: "3.11.319-1"}
)
