// Package sanity makes the playbooks' checks that need nothing but the
// inventory. The playbooks decide when, and on which hosts, each one counts.
package sanity

import (
	"github.com/updrift/updrift/planner/internal/lists"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
)

// Report holds the objections, by the part of the playbooks that raises them.
type Report struct {
	Groups, MasterCA, Certificates []Objection
	Hosts                          map[string]Host
	// Unread names the variables that a check skipped for want of a value.
	Unread []string
}

// Host is what the checks find in one host's variables.
type Host struct {
	Sanitize, Plugin, NodeGroup []Objection
	// HTPasswd is set if an identity provider reads an htpasswd file.
	HTPasswd bool
}

// Check makes the checks of the cluster's target and installer.
func Check(c *facts.Cluster) Report {
	first := &inspection{Cluster: c, host: c.FirstMaster()}
	r := Report{Groups: groupObjections(first), Hosts: map[string]Host{}}
	var nodeGroups []string
	if c.Target >= facts.R310 {
		r.MasterCA, r.Certificates = masterCAObjections(first), certificateObjections(first)
		nodeGroups = nodeGroupNames(first)
		r.Hosts[first.host] = Host{NodeGroup: first.take()}
	}
	r.Unread = first.unread
	for _, h := range c.Hosts {
		in, found := &inspection{Cluster: c, host: h.Name}, r.Hosts[h.Name]
		found.Sanitize = in.apply(sanitizeChecks)
		if c.Target >= facts.R310 {
			providers, _ := in.structure(identityProviders)
			found.Plugin, found.HTPasswd = in.apply(sanityChecks), len(htpasswdProviders(providers.Evaluated())) > 0
			if h.Roles.Has(facts.Node) {
				found.NodeGroup = append(found.NodeGroup, nodeGroupObjections(in, nodeGroups)...)
			}
		}
		r.Hosts[h.Name], r.Unread = found, append(r.Unread, in.unread...)
	}
	r.Unread = lists.Set(r.Unread)
	return r
}
