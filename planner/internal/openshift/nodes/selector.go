package nodes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/prose"
	"github.com/updrift/updrift/planner/plan"
)

// workload is something that needs a node with certain labels.
type workload struct {
	name     string
	selector labels
	variable string       // the one that sets the selector, or could
	source   *plan.Source // nil if the selector is a default
	// fresh is set if this run brings the selector in, so that it is certain to
	// be in use. Any other default is only a guess at what the cluster has.
	fresh bool
	// live is set if the cluster itself shows the selector.
	live bool
}

func (f *fleet) workloads() []workload {
	master := f.FirstMaster()
	var all []workload
	add := func(on bool, name string, fallback labels, fresh bool, variables ...string) {
		if on {
			all = append(all, f.workload(name, fallback, fresh && f.Playbook != facts.Nodes, variables...))
		}
	}
	wants := func(variable string) bool { return f.Vars.Bool(master, variable, true) }
	// An upgrade changes only the image of a router or registry, so they keep the old release's default.
	infra := parseLabels("region=infra")
	if f.start >= facts.R310 {
		infra = role("infra")
	}
	for _, w := range f.Workloads {
		name := cmp.Or(map[string]string{"router": "the router", "docker-registry": "the registry"}[w.Name], w.Name)
		all = append(all, workload{name: name, selector: w.Selector, variable: "its nodeSelector", live: true})
	}
	for _, name := range []string{"router", "registry"} {
		add(f.Workloads == nil && wants("openshift_hosted_manage_"+name), "the "+name, infra, false,
			"openshift_hosted_"+name+"_selector", "openshift_"+name+"_selector", "openshift_hosted_infra_selector")
	}
	// Where the installer does not label masters, master-label-missing speaks for the console.
	add(f.Target >= facts.R39 && f.Installer.AtLeast(labelsMasters) && wants("openshift_web_console_install"),
		"the web console", role("master"), f.start < facts.R39, "openshift_web_console_nodeselector")
	add(f.Target >= facts.R311 && wants("openshift_console_install"),
		"the admin console", role("master"), f.start < facts.R311, "openshift_console_nodeselector")
	return append(all, f.projects())
}

// projects returns the default selector of user projects, which is empty if they have none.
func (f *fleet) projects() workload {
	var fallback labels
	if f.start >= facts.R39 || f.setsProjectSelector() {
		fallback = role("compute")
	}
	return f.workload("user projects", fallback, f.start < facts.R39, "osm_default_node_selector")
}

func (f *fleet) workload(name string, fallback labels, fresh bool, variables ...string) workload {
	for _, variable := range variables {
		if v, ok := f.Vars.Get(f.FirstMaster(), variable); ok {
			return workload{name, labelsOf(v.Value), variable, cause.Source(v.At), fresh, false}
		} else if v.Unknown != "" {
			return workload{name: name} // the variable is reported as unknown
		}
	}
	return workload{name, fallback, variables[0], nil, fresh, false}
}

// placement says whether a selector finds a node.
type placement int

const (
	placed      placement = iota
	undecided             // too little is known
	nowhere               // no node matches after the run
	nowhereSoon           // none matches once the nodes have registered again
)

// place also returns the nodes that carry the workload for as long as any does.
func (f *fleet) place(w workload) (placement, []*node) {
	for _, record := range f.Strangers {
		if !record.Unschedulable && labels(record.Labels).matches(w.selector) {
			if f.Mismatched {
				return undecided, nil
			}
			return placed, nil
		}
	}
	had := f.where(func(n *node) bool { return merge(n.before, f.earlierRoles(n)).matches(w.selector) })
	now := f.where(func(n *node) bool { return n.schedulable && merge(n.roles, n.after).matches(w.selector) })
	allLive := !slices.ContainsFunc(f.nodes, func(n *node) bool { return !n.seen() })
	allKnown := !slices.ContainsFunc(f.nodes, func(n *node) bool { return !n.known })
	switch {
	case len(now) == 0 && slices.ContainsFunc(f.nodes, f.refused):
		return undecided, nil // curing that decides where the workload goes
	case w.live && allLive && len(had) == 0:
		return placed, nil // it has no node today either, which is not the run's doing
	case len(now) == 0 && w.source == nil && !w.live && !w.fresh && !slices.ContainsFunc(had, func(n *node) bool { return n.wasSchedulable }):
		return undecided, nil // the cluster must be using some other selector
	case len(now) == 0 && (allLive || allKnown && (w.fresh || len(had) > 0)):
		return nowhere, had
	}
	unsure := len(w.selector.list()) < len(w.selector) && !allLive
	for _, n := range f.nodes {
		if n.schedulable && f.comesBackWith(n).matches(w.selector) {
			return placed, nil
		}
		unsure = unsure || n.registered == nil
	}
	// Up to 3.9 a label that no input shows may well be in a file that none shows either.
	if unsure || len(now) == 0 && f.Target < facts.R310 {
		return undecided, nil
	}
	return nowhereSoon, now
}

// refused reports whether the playbook stops at the node's settings: for want of
// a group, or since it is a master that is to stay unschedulable.
func (f *fleet) refused(n *node) bool {
	return f.Target >= facts.R310 && n.group == nil && f.Installer.AtLeast(checksGroups) ||
		n.Roles.Has(facts.Master) && !f.Vars.Bool(n.Name, "openshift_schedulable", true) && f.Installer.AtLeast(refusesCordon)
}

// earlierRoles returns the role labels that an earlier run of 3.9 is taken to have set.
func (f *fleet) earlierRoles(n *node) labels {
	if n.start == facts.R39 {
		return n.roles
	}
	return nil
}

// comesBackWith returns the labels that count after a node registers again.
// A 3.9 node is allowed its role labels, which are in no configuration of that
// release: to hold that against the selectors would fail every such cluster.
func (f *fleet) comesBackWith(n *node) labels {
	return merge(n.registered, merge(n.roles, n.after).filter(func(key, _ string) bool {
		return automatic(key) || strings.HasPrefix(key, rolePrefix) && n.start < facts.R310 && !f.converts(n)
	}))
}

// selectorUnschedulable reports each selector that would match no node, with all the workloads that use it.
func selectorUnschedulable(f *fleet, r *Report) {
	type stranded struct {
		first     workload
		placement placement
		nodes     []*node
		workloads []string
	}
	var all []*stranded
	var unchecked []string
	for _, w := range f.workloads() {
		if len(w.selector) == 0 || len(f.nodes) == 0 {
			continue
		}
		switch where, nodes := f.place(w); where {
		case placed:
		case undecided:
			unchecked = append(unchecked, w.name)
		case nowhere, nowhereSoon:
			at := slices.IndexFunc(all, func(s *stranded) bool { return s.first.selector.String() == w.selector.String() })
			if at < 0 {
				at, all = len(all), append(all, &stranded{first: w, placement: where, nodes: nodes})
			}
			all[at].workloads = append(all[at].workloads, w.name)
		}
	}
	for _, s := range all {
		r.Findings = append(r.Findings, f.strandedFinding(s.first, strings.Join(s.workloads, " and "), s.placement, s.nodes))
	}
	if len(unchecked) > 0 {
		r.NotChecked = append(r.NotChecked, "Whether a node matches the selector of "+strings.Join(unchecked, ", ")+": the labels or the selector in use are not known.")
	}
}

func (f *fleet) strandedFinding(w workload, users string, where placement, nodes []*node) plan.Finding {
	message := fmt.Sprintf("After this run, none of the %s is schedulable and matches %s, the selector of %s.", prose.Count(len(f.nodes), "node"), w.selector, users)
	advice := fmt.Sprintf("Give that label to the nodes meant for them, or set %s to one that they have.", w.variable)
	if where == nowhereSoon {
		message = fmt.Sprintf("Once the nodes have been deleted and have registered again, none matches %s, the selector of %s.", w.selector, users)
		advice = "Add the label to those nodes' node-config.yaml"
		if f.Target >= facts.R310 {
			advice = "Add the label to those nodes' group in " + groupsVar
			if slices.ContainsFunc(nodes, func(n *node) bool { return len(f.lostLabels(n)) > 0 }) {
				advice = "Use the node groups that labels-lost prints"
			}
		}
		advice += ", or change the selector in the cluster and in " + w.variable + "."
	}
	if w.source == nil && !w.live {
		advice += " The selector is taken to be the default one, since that variable is not set."
	}
	finding := plan.NewFinding(plan.SelectorUnschedulable, w.selector.String(), names(nodes), message)
	finding.Advice = advice
	if finding.Source = w.source; finding.Source == nil {
		finding.Source = f.source(labelsVar, slices.Concat(nodes, f.nodes))
	}
	return finding
}
