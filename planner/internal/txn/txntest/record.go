package txntest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo/index"
)

// CheckRecord verifies what every Result promises, whatever its outcome: the changes
// add up to After, and each change and problem leads back to an argument.
func CheckRecord(h txn.Host, c txn.Command, r txn.Result) error {
	if (r.Outcome == txn.Error) != (len(r.Problems) > 0) || (r.Outcome == txn.Changes) != (len(r.Changes) > 0) && !r.Reconfigures {
		return fmt.Errorf("outcome %s with %d problems and %d changes", r.Outcome, len(r.Problems), len(r.Changes))
	}
	var add, remove []index.Package
	for _, change := range slices.Concat(r.Changes, r.Unplanned) {
		if err := checkChain(c, r, change.Decision); err != nil {
			return fmt.Errorf("%s %s %s: %w", change.Action, change.From, change.To, err)
		}
		if d := r.Decisions[change.Decision]; change.Action != txn.Remove && (d.Package != change.To || d.Undone) {
			return fmt.Errorf("%s %s has a decision about %s, undone: %t", change.Action, change.To, d.Package, d.Undone)
		}
		remove = append(remove, change.From)
		if !change.To.IsZero() {
			add = append(add, change.To)
		}
	}
	if got := NEVRAs(h.Installed.With(add, remove).Packages()); !slices.Equal(got, NEVRAs(r.After.Installed.Packages())) {
		return fmt.Errorf("the changes give %v, not After", got)
	}
	for _, p := range r.Problems {
		if p.Kind == txn.MissingNeed && (p.Package.IsZero() || p.Need.Name == "") || p.Message == "" {
			return fmt.Errorf("incomplete problem %+v", p)
		}
		if p.Kind == txn.NoRepository {
			continue
		}
		if err := checkChain(c, r, p.Decision); err != nil {
			return fmt.Errorf("%s: %w", p.Message, err)
		}
	}
	return nil
}

func checkChain(c txn.Command, r txn.Result, i int) error {
	for i >= 0 {
		d := r.Decisions[i]
		switch {
		case (d.Kind == txn.Requested || d.Kind == txn.Member) && d.Parent == -1:
			if slices.ContainsFunc(c.Args(), func(arg string) bool { return strings.TrimPrefix(arg, "@") == d.Argument || arg == d.Argument }) {
				return nil
			}
			return fmt.Errorf("%q is no argument of the command", d.Argument)
		case d.Parent >= i || d.Subject().IsZero():
			return fmt.Errorf("malformed decision %d: %+v", i, d)
		}
		i = d.Parent
	}
	return fmt.Errorf("it leads to no request")
}
