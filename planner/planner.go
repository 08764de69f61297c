// Package planner predicts what an upgrade will do, as each host's yum 3.4 or
// dnf 4 would run it. It returns a [plan.Plan]: the drift against the pins, its
// cause, and fixes proved by planning again.
//
// Read a [Cluster] with packages inventory and repo; [Definitions] says which
// repositories to load. Then plan one of four kinds of run:
//
//   - [Simulate]: one command on one host.
//   - [Recipe]: the user's own commands, on groups of hosts.
//   - [Playbook]: the user's own playbook, which a [Driver] has Ansible evaluate.
//   - [Upgrade]: an upgrade of OpenShift 3.
//
// For any of them, [Window] adds exact commands and a backout, [Downloads] lists
// the package files, and [Today] holds the plan against fresh captures, before
// the run or after it. Package report writes plans for people.
//
// The planner does no I/O but through what it is given, and the same inputs give
// the same plan. A run that would fail is a plan; an error means that no plan
// could be made, as when the context is done.
package planner

import (
	"context"
	"fmt"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/checks"
	"github.com/updrift/updrift/planner/internal/document"
	"github.com/updrift/updrift/planner/internal/fixes"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/internal/window"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
)

// Cluster is what is known before an upgrade.
type Cluster struct {
	Inventory *inventory.Inventory
	// Hosts holds the captures by inventory name. A host that has none makes
	// the verdict unknown.
	Hosts map[string]*inventory.Host
	Repos *repo.Catalog
}

// UsageError says that the options, and not the inputs, are at fault.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

func usagef(format string, args ...any) error { return &UsageError{fmt.Sprintf(format, args...)} }

// conclude judges a scenario, looks a day ahead, searches for fixes, and
// writes it all down.
func conclude(ctx context.Context, kind plan.Kind, s scenario.Scenario, f *fleet, noFixes bool, w Window) (p *plan.Plan, err error) {
	if w.Like != nil {
		if s.Like, err = scenario.NewLike(w.Like, &plan.Source{File: w.LikeInput.Name}); err != nil {
			return nil, err
		}
	}
	s.Starts, s.Evidence = f.starts, f.evidence
	j, err := s.Judge(ctx)
	if err != nil {
		return nil, err
	}
	fragile, err := s.Fragile(ctx, j)
	if err != nil {
		return nil, err
	}
	j.Findings = checks.Merge(append(j.Findings, fragile...))

	p = document.Write(kind, j, f.captures)
	p.Assumptions = append(p.Assumptions, f.assumptions()...)
	if err := window.Annex(ctx, p, j.Run, window.Options{Exact: w.Exact, Backout: w.Backout}); err != nil {
		return nil, err
	}
	switch {
	case !fixes.Needed(j) && noFixes:
	case !fixes.Needed(j):
		closing, err := fixes.CloseAdvisories(ctx, s, j)
		if err != nil {
			return nil, err
		}
		if len(closing) > 0 {
			p.Fixes, p.FixSearch = closing, plan.FixesFound
		}
	case noFixes:
		p.FixSearch = plan.FixesSkipped
	default:
		if p.Fixes, p.FixSearch, err = fixes.Search(ctx, s, j); err != nil {
			return nil, err
		}
	}
	if w.Like != nil {
		p.Inputs = append(p.Inputs, w.LikeInput)
	}
	f.record(p, j.Run) // last, since it notes which metadata was read
	return p, nil
}
