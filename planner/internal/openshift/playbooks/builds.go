package playbooks

import "github.com/updrift/updrift/planner/internal/openshift/facts"

// The behaviour that --installer selects, from openshift-ansible's history.
var (
	siblingsNamed        = facts.Builds{facts.R39: "3.9.30-1", facts.R310: "3.10.0-0.54.0"}
	missingNameFails     = facts.Builds{facts.R310: "3.10.0-0.51.0"}
	crioUpdated          = facts.Builds{facts.R39: "3.9.41-1", facts.R310: "3.10.0-0.67.0"}
	openvswitchRemoved   = facts.Builds{facts.R310: "3.10.0-0.20.0"}
	masterPackageRemoved = facts.Builds{facts.R310: "3.10.30-1"}
	installedVersionCut  = facts.Builds{facts.R311: "3.11.318-1"}
	epelInstalled        = facts.Builds{facts.R311: "3.11.218-1"}
	kernelChecked        = facts.Builds{facts.R39: "3.9.101-1", facts.R310: "3.10.172-1", facts.R311: "3.11.143-1"}
	nodeGroupsChecked    = facts.Builds{facts.R310: "3.10.0-0.65.0"}
)
