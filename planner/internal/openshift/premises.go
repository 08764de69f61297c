package openshift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/openshift/nodes"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
	"github.com/updrift/updrift/planner/internal/openshift/sanity"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/plan"
)

// gatherPremises collects what is the same in every replay.
func (u *Upgrade) gatherPremises(checked sanity.Report, selection nodes.Selection) replay.Account {
	var unread []string
	for _, name := range checked.Unread {
		unread = append(unread, fmt.Sprintf("The playbook's checks of %s, whose value is not known.", name))
	}
	fleet := nodes.Check(u.Cluster, nodes.Run{Covers: u.table.Covers})
	hooks := u.unreplayedHooks()
	reads := u.Vars.Reads()
	return replay.Account{
		Findings:    slices.Concat(selection.Findings, pins.Malformed(u.Cluster), fleet.Findings, u.scaleUpGroups(), u.nothingToUpgrade(), hooks, unknownVariables(reads), sealedFiles(u.Cluster)),
		Nodes:       fleet.Nodes,
		Assumptions: slices.Concat(u.assumptions(), selection.Assumptions, fleet.Assumptions),
		NotChecked:  slices.Concat(u.notChecked(), unread, fleet.NotChecked),
		Variables:   variables(reads),
	}
}

func (u *Upgrade) assumptions() []string {
	build := u.Installer.String()
	if controllersInstaller(u.Cluster).String() == build {
		build += ", as on the controller"
	}
	list := []string{fmt.Sprintf("The playbooks are those of openshift-ansible %s; --installer chooses another build.", build)}
	if u.Target <= facts.R39 && slices.ContainsFunc(u.Etcd, func(h *facts.Host) bool { return h.Containerized && !h.Atomic }) {
		list = append(list, "A containerized etcd runs the version of its host's etcd package.")
	}
	return list
}

// notChecked lists the playbook's checks and steps that rest on live state.
func (u *Upgrade) notChecked() []string {
	list := []string{
		"The health checks for disk space, memory and images, the etcd3 storage backend, drains and service restarts.",
		"Packages that only live state brings in: NetworkManager where it is not active, and those for renewing etcd's certificates.",
	}
	switch u.Target {
	case facts.R310:
		list = append(list, "That the node groups' ConfigMaps exist, and that each node's configured name is the detected one.")
	case facts.R311:
		list = append(list, "That no certificate expires within 183 days.")
	}
	if u.Target >= facts.R310 {
		list = append(list, "The masters' CA certificate, the paths in master-config.yaml, and edits to the default security constraints.")
	}
	return list
}

// variables lists each value of a variable once, where it is first defined.
func variables(reads []facts.Read) []plan.Variable {
	var list []plan.Variable
	seen := map[plan.Variable]bool{}
	for _, read := range reads {
		value := read.Value.String()
		switch {
		case read.Unknown != "":
			value = "(unknown)"
		case read.Secret || strings.Contains(value, "://") || strings.Contains(value, "@"):
			// A URL may hold a password or a token.
			value = "(not shown)"
		}
		if v := (plan.Variable{Name: read.Name, Value: value}); !seen[v] {
			seen[v] = true
			v.Source = facts.Source(read.Variable)
			list = append(list, v)
		}
	}
	return list
}
