// Package images says which container images an OpenShift cluster runs before
// and after an upgrade, and checks their tags.
//
// An image's name comes from a format such as host/ose-${component}:${version}.
// Ansible puts openshift_image_tag into the images that it deploys. The format
// is also stored in the masters' and nodes' configuration, and there each
// binary puts in its own version, which no image tag can pin.
package images

import (
	"context"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// Model is what the inventory says about images. It is read-only, and serves
// every replay of one inventory.
type Model struct {
	cluster  *facts.Cluster
	settings settings
	profiles []profile // of cluster.Hosts, in order
}

// New reads the inventory's image settings.
func New(c *facts.Cluster) *Model {
	m := &Model{cluster: c, settings: readSettings(c)}
	for _, h := range c.Hosts {
		m.profiles = append(m.profiles, readProfile(c, h))
	}
	return m
}

// State is one host's packages around the run; the sets are nil if not known.
type State struct {
	Before, After *index.Set
	// Upgraded is set if the run upgrades OpenShift on the host, to the end.
	Upgraded bool
}

// Run is the outcome of one replay.
type Run struct {
	Versions facts.Versions
	State    func(host *facts.Host) State
	// Registry is nil if no registry is to be asked.
	Registry Registry
}

// Report is the images of a run, and what is wrong with them.
type Report struct {
	// Images is keyed by host. Hosts that are alike share one slice. The
	// components that belong to the whole cluster are listed with the masters.
	Images      map[string][]plan.Image
	Findings    []plan.Finding
	Assumptions []string
	NotChecked  []string
}

// Check works out the images of a run, once for each distinct kind of host.
func (m *Model) Check(ctx context.Context, run Run) Report {
	classes := m.classify(run)
	answers := m.ask(ctx, run.Registry, classes)
	tag := run.Versions.ImageTag

	report := Report{Images: map[string][]plan.Image{}}
	for _, c := range classes {
		rows := c.rows(tag, answers)
		for _, host := range c.hosts {
			report.Images[host] = rows
		}
	}
	uses := usesOf(classes)
	report.Findings = append(report.Findings, drift(uses, tag)...)
	report.Findings = append(report.Findings, m.floating(uses, run.Versions, answers)...)
	report.Findings = append(report.Findings, missing(uses, answers)...)
	report.Findings = append(report.Findings, unanswered(uses, answers)...)
	report.NotChecked = unjudged(uses)
	if len(uses) > 0 && run.Registry == nil {
		report.NotChecked = append(report.NotChecked, "Whether the registry has the images; --check-registry asks it.")
	}
	if len(uses) > 0 {
		report.Assumptions = []string{"Before the run, the images that Ansible deployed are at the version of the installed packages."}
	}
	return report
}
