package window

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/cause"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// errataList collects the advisories of all groups, each once.
type errataList struct {
	byID map[string]*plan.Erratum
	// unread says which errata were not at hand.
	unread []string
}

func newErrataList() *errataList { return &errataList{byID: map[string]*plan.Erratum{}} }

// add returns a cohort's advisories, or nil if it has no errata.
func (l *errataList) add(c *replay.Cohort, group plan.GroupID) (*plan.Advisories, error) {
	start, end := c.Moment().Start(), c.Moment().State
	if !slices.ContainsFunc(end.Repos, func(r txn.Repo) bool { return r.Content != nil && r.Content.Has(index.AdvisoriesKind) }) {
		return nil, nil
	}
	catalog, err := cause.Errata(c, start)
	var open []cause.Open
	if err == nil {
		open, err = cause.StillOpen(c, func(*index.Advisory) bool { return true })
	}
	if errors.Is(err, index.ErrNotAtHand) {
		if line := "Which advisories the run closes: " + err.Error() + "."; !slices.Contains(l.unread, line) {
			l.unread = append(l.unread, line)
		}
		return nil, nil
	} else if err != nil || catalog.Empty() && len(open) == 0 {
		return nil, err
	}

	applied := map[string]bool{}
	for _, e := range catalog.Applying(start.Installed) {
		applied[l.note(e.Advisory).ID] = true
	}
	for _, p := range runningParts(start) {
		for _, e := range catalog.Open(p.NEVRA()) {
			applied[l.note(e.Advisory).ID] = true
		}
	}
	ids := []string{}
	for _, o := range open {
		delete(applied, o.Advisory.ID)
		ids = append(ids, o.Advisory.ID)
		hold(l.note(o.Advisory), o.Cause, group)
	}
	slices.Sort(ids)
	return &plan.Advisories{Applied: append([]string{}, slices.Sorted(maps.Keys(applied))...), Open: ids}, nil
}

func (l *errataList) note(a *index.Advisory) *plan.Erratum {
	if l.byID[a.ID] == nil {
		l.byID[a.ID] = &plan.Erratum{ID: a.ID, Type: a.Type, Severity: a.Severity, Title: a.Title, CVEs: a.CVEs()}
	}
	return l.byID[a.ID]
}

func hold(e *plan.Erratum, why cause.Cause, group plan.GroupID) {
	if why.Kind == cause.NotAsked {
		return
	}
	o := plan.Obstacle{Ground: why.Ground(), Source: cause.Hold(why.Build).Source}
	i := slices.IndexFunc(e.Held, func(h plan.Obstacle) bool {
		return h.Ground == o.Ground && (h.Source == o.Source || h.Source != nil && o.Source != nil && *h.Source == *o.Source)
	})
	if i < 0 {
		o.Cause = why.Sentence()
		i, e.Held = len(e.Held), append(e.Held, o)
	}
	e.Held[i].Groups = append(e.Held[i].Groups, group)
}

func (l *errataList) sorted() []plan.Erratum {
	var all []plan.Erratum
	for _, e := range l.byID {
		all = append(all, *e)
	}
	slices.SortFunc(all, func(a, b plan.Erratum) int { return strings.Compare(a.ID, b.ID) })
	return all
}
