package sanity

import "github.com/updrift/updrift/planner/internal/openshift/facts"

// The builds of openshift-ansible that brought a check in, from its history.
var (
	mastersMustSchedule    = facts.Builds{facts.R39: "3.9.30-1"}
	htpasswdDefaultKnown   = facts.Builds{facts.R310: "3.10.28-1"}
	hostnameRemoved        = facts.Builds{facts.R310: "3.10.54-1"}
	nodeIPRemoved          = facts.Builds{facts.R310: "3.10.147-1", facts.R311: "3.11.116-1"}
	clusterHostnameChecked = facts.Builds{facts.R311: "3.11.155-1"}
	cafileChecked          = facts.Builds{facts.R311: "3.11.319-1"}
)
