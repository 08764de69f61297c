package verify

import (
	"maps"
	"slices"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/lists"
	"github.com/updrift/updrift/planner/internal/record"
	"github.com/updrift/updrift/planner/plan"
)

// asPlanned gives each host whose capture does not tell its manager the one that the plan took it to run.
func asPlanned(p *plan.Plan, hosts map[string]*inventory.Host) map[string]*inventory.Host {
	settled := maps.Clone(hosts)
	for _, g := range p.Groups {
		for _, name := range g.Hosts {
			if h := hosts[name]; h != nil {
				settled[name] = h.As(pkgconf.Manager(g.Manager))
			}
		}
	}
	return settled
}

func (v *verifier) compareHosts() {
	starts := v.plan.Starts()
	packages, captures := newPackageComparer(), newCaptureComparer(v)
	for i := range v.plan.Groups {
		g := &v.plan.Groups[i]
		if g.Assumed && v.plan.Kind != plan.KindUpgrade {
			continue // a host that does not exist yet
		}
		planned := starts[g.ID]
		if v.mode == plan.VerifyAfter {
			planned = g.EndFrom(planned)
		}
		byListing := map[*inventory.Listing][]*plan.Difference{}
		differences := func(h *inventory.Host) []*plan.Difference {
			if _, done := byListing[h.Listing]; !done {
				byListing[h.Listing] = packages.compare(g, planned, h.Listing)
			}
			return byListing[h.Listing]
		}
		for _, name := range g.Hosts {
			switch h := v.Hosts[name]; {
			case !v.InLimit(name):
				if v.mode == plan.VerifyBefore || h == nil || g.Status != plan.StatusCompletes || len(differences(h)) > 0 {
					v.due = append(v.due, name)
				}
			case g.Status == plan.StatusNotPlanned:
				v.unknown("plan", "The plan predicts nothing for these hosts. Plan again, with their captures.", name)
			case h == nil:
				v.unknown("host capture", "There is no fresh capture to compare.", name)
			default:
				v.compared = append(v.compared, name)
				for _, d := range differences(h) {
					v.add(*d, name)
				}
				captures.compare(g, name, h, len(differences(h)) == 0)
			}
		}
	}
	v.findOwnCaptures()
	v.findUnplanned()
}

// findOwnCaptures tells of a comparison of the plan with what it was made from.
func (v *verifier) findOwnCaptures() {
	i := slices.IndexFunc(v.plan.Inputs, func(in plan.Input) bool { return in.Kind == plan.InputHosts })
	if i < 0 {
		return
	}
	planned := v.plan.Inputs[i]
	same := record.Hosts(v.Hosts).Checksum == planned.Checksum
	for _, name := range v.compared {
		switch at := record.Time(v.Hosts[name].Captured); {
		case at == "" || planned.Latest == "":
			if same {
				v.own = append(v.own, name)
			}
		case at < planned.Time:
			v.unknown("host capture", "The capture is older than those that the plan was made from. Collect again.", name)
		case at <= planned.Latest:
			v.own = append(v.own, name)
		}
	}
}

// findUnplanned names the hosts that the plan lacks, and doubts those that the run may visit.
func (v *verifier) findUnplanned() {
	planned, leftOut, listed := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, g := range v.plan.Groups {
		for _, name := range g.Hosts {
			planned[name] = true
		}
	}
	for _, name := range v.invocation().LeftOut {
		leftOut[name] = true
	}
	names, widened := v.Others, false
	if v.Inventory != nil {
		for _, name := range v.Inventory.Hosts() {
			listed[name] = true
		}
		limit := v.Inventory.Options().Limit
		names, widened = slices.Concat(names, v.Inventory.Hosts()), limit != "" && v.invocation().Limit != ""
	}
	for _, name := range lists.Set(names) {
		if planned[name] || !v.InLimit(name) {
			continue
		}
		v.unplanned = append(v.unplanned, name)
		// An earlier format does not say whom the run leaves out. There the inventory's checksums must tell.
		if mayRun := v.Inventory == nil || listed[name]; mayRun && v.plan.Basis != nil && v.plan.Kind != plan.KindSimulate && (!leftOut[name] || widened) {
			v.unknown("hosts that the plan lacks", "The run may visit hosts that the plan lacks: nothing was predicted for them. Plan again.", name)
		}
	}
}
