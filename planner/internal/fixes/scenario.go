// Package fixes searches for changes to the inputs that cure a run's errors.
//
// It reads the recorded cause of each error (trouble.go), derives remedies from
// it (remedies.go lists them), applies each to the inputs (scenario.go) and
// plans again (search.go). A remedy that only helps is tried further, with the
// remedies for what is left. Nothing is called a fix unless the plan made with
// it shows the cure. The same replay against a repository with one more build
// (tomorrow.go) tells whether a fix, or a clean plan, will last.
package fixes

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/checks"
	"github.com/updrift/updrift/planner/internal/recipe"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/scenario"
	"github.com/updrift/updrift/planner/internal/tasks"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
)

// Scenario is the inputs of a plan, as a fix may change them.
type Scenario struct {
	scenario.Scenario
	// Settings holds each known host's yum settings as captured.
	Settings map[string]*inventory.Settings
	// Prepare returns the procedure for other values of inventory variables.
	// It is nil if the procedure reads none.
	Prepare func(variables map[string]string) (replay.Procedure, error)

	Context context.Context

	variables map[string]string
}

// Judge replays the scenario and checks the result.
func (s Scenario) Judge() (checks.Judgement, error) { return s.Scenario.Judge(s.Context) }

// action is one change to the inputs.
type action struct {
	kind   plan.FixKind
	hosts  []string
	values []string
	// step is the recipe step to amend, from 1.
	step int
	// file and section hold the words or lines that the action edits.
	file, section string
	// switchOn is set where the versionlock plugin is installed, but off.
	switchOn bool
}

// apply returns the scenario with an action carried out, if it can be.
func (s Scenario) apply(a action) (Scenario, bool) {
	switch a.kind {
	case plan.FixAmend:
		s.Procedure = s.Procedure.(recipe.Recipe).Amend(a.step, a.values)
		return s, true
	case plan.FixSet:
		return s.set(a.values)
	}
	var ok bool
	s.Scenario, ok = s.Edit(a.hosts, func(before *replay.State) *replay.State {
		after, _ := a.change(s.Context, before)
		return after
	})
	return s, ok
}

func (s Scenario) set(assignments []string) (Scenario, bool) {
	variables := map[string]string{}
	maps.Copy(variables, s.variables)
	for _, assignment := range assignments {
		name, value, _ := strings.Cut(assignment, "=")
		variables[name] = value
	}
	procedure, err := s.Prepare(variables)
	if err != nil {
		return s, false
	}
	s.Procedure, s.variables = procedure, variables
	return s, true
}

// change carries an action out on one host.
func (a action) change(ctx context.Context, s *replay.State) (*replay.State, bool) {
	h := s.Host
	switch a.kind {
	case plan.FixRun:
		return runBefore(ctx, s, a.values)
	case plan.FixExclude:
		h.Config.Exclude = txn.EditPatterns(h.Config.Exclude, nil, a.values, a.file)
	case plan.FixUnexclude:
		if a.section == mainSection {
			h.Config.Exclude = txn.EditPatterns(h.Config.Exclude, a.values, nil, "")
		}
		h.Repos = editRepos(h.Repos, []string{a.section}, func(d *repo.Definition) {
			d.Exclude = txn.EditPatterns(d.Exclude, a.values, nil, "")
		})
	case plan.FixVersionlock:
		h.Config.Versionlock = true
		h.Config.Locks = txn.EditPatterns(h.Config.Locks, nil, a.values, a.file)
	case plan.FixUnlock:
		h.Config.Locks = txn.EditPatterns(h.Config.Locks, a.values, nil, "")
	case plan.FixEnableRepo, plan.FixDisableRepo:
		h.Repos = editRepos(h.Repos, a.values, func(d *repo.Definition) { d.Enabled = a.kind == plan.FixEnableRepo })
	}
	return s.With(h), true
}

const mainSection = "main"

func editRepos(repos []txn.Repo, ids []string, edit func(*repo.Definition)) []txn.Repo {
	repos = slices.Clone(repos)
	for i := range repos {
		if slices.Contains(ids, repos[i].ID) {
			edit(&repos[i].Definition)
		}
	}
	return repos
}

// runBefore runs a yum command ahead of the procedure. The next plan knows
// nothing of that command, so any doubt about it rules the fix out.
func runBefore(ctx context.Context, s *replay.State, args []string) (*replay.State, bool) {
	h := replay.NewHost("", s)
	if !h.Do(ctx, replay.Task{}, tasks.StrictCommand(args...)) {
		return nil, false
	}
	if r := h.Moment().Steps()[0].Result; r.OrderDependent || len(r.FileConflicts) > 0 || len(r.Gaps) > 0 {
		return nil, false
	}
	return h.Moment().State, true
}
