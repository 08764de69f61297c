package verify

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// compareCaches doubts a host that keeps its metadata of a repository for days, and has
// neither what the plan read nor today's. A doubt that the plan was approved with is not news.
func (v *verifier) compareCaches(in plan.Input, today []*index.Repository) {
	subject := "cache of " + in.Name
	algorithm, hex, _ := strings.Cut(in.Checksum, ":")
	fresh := []index.Checksum{{Algorithm: algorithm, Hex: hex}}
	for _, r := range today {
		fresh = append(fresh, r.Checksum())
	}
	approved := map[string]bool{}
	for _, f := range v.plan.Findings {
		for _, host := range f.Hosts {
			if f.Rule == plan.InputIncomplete && f.Subject == subject {
				approved[host] = true
			}
		}
	}
	for _, name := range v.compared {
		h := v.Hosts[name]
		has := func(c index.Checksum) bool { same, known := h.CachedAs(in.Name, c); return same && known }
		for _, d := range h.Settings.Repos {
			if d.ID == in.Name && d.Access.KeepsCache && !approved[name] && !slices.ContainsFunc(fresh, has) {
				v.unknown(subject, "metadata_expire lets the host keep old metadata of "+in.Name+
					", and the capture does not show that it has the planned one. Run `yum clean all` on the host, and `updrift collect` again.", name)
			}
		}
	}
}
