package playbooks

import (
	"context"
	"slices"

	"github.com/updrift/updrift/planner/internal/openshift/pins"
)

// surveyInventory walks the whole playbook with no packages and without stopping,
// for all the objections that the inventory alone gives rise to.
func (t *Table) surveyInventory() []*Abort {
	r := t.newRun(context.Background(), nil) // it resolves nothing, so there is nothing to cancel
	r.survey = true
	r.playAll(t.plays)
	// One about the product's package would rest on a version that this run has only guessed.
	return slices.DeleteFunc(r.aborts, func(a *Abort) bool { return a.Subject == t.service })
}

// addLaterAborts adds what would stop the run next, once what stops it now is
// mended, so that one plan tells all that is wrong with an inventory.
func (r *run) addLaterAborts() {
	for _, later := range r.surveyed() {
		if i := slices.IndexFunc(r.aborts, func(a *Abort) bool { return a.Task == later.Task && a.Reason == later.Reason }); i >= 0 {
			r.aborts[i].Hosts = append(r.aborts[i].Hosts, later.Hosts...)
		} else if !slices.ContainsFunc(r.aborts, later.follows) {
			next := *later
			next.Next, next.Hosts = true, slices.Clone(later.Hosts)
			r.aborts = append(r.aborts, &next)
		}
	}
}

// follows reports whether an objection is only another symptom of an earlier one.
func (a *Abort) follows(earlier *Abort) bool {
	if pins.IsVariable(a.Subject) {
		return a.Subject == earlier.Subject || pins.IsVariable(earlier.Subject) && (a.Source == nil || earlier.Source != nil && *a.Source == *earlier.Source)
	}
	return a.Subject == earlier.Subject && a.Task != earlier.Task
}
