package streams

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/dnf/solv"
	"github.com/updrift/updrift/repo/index"
)

// Active is the builds that count under some states of the modules.
type Active struct {
	*Catalog
	Trouble Trouble

	builds map[*Build]bool
	pool   *solv.Pool
}

// Trouble says how far dnf had to give way to find streams that go together.
type Trouble uint8

// The degrees of trouble. dnf prints "Modular dependency problem" for all but the first.
const (
	None       Trouble = iota
	InDefaults         // a default stream is left out
	InLatest           // the newest build of a stream cannot be used
	InEnabled          // an enabled stream is left out
)

// Activate chooses builds for the enabled streams, the default ones, and what those require.
func (c *Catalog) Activate(ctx context.Context, states map[string]pkgconf.ModuleState) (*Active, error) {
	var key strings.Builder
	for _, name := range slices.Sorted(maps.Keys(states)) {
		if s := states[name]; s.Stream != "" || s.Disabled {
			fmt.Fprintln(&key, name, s.Stream, s.Disabled)
		}
	}
	if a := c.solved[key.String()]; a != nil {
		return a, nil
	}
	a := &Active{Catalog: c, builds: map[*Build]bool{}, pool: solv.NewPool(c.solvables, c.platform)}
	var jobs []solv.Job
	asked := map[string]bool{}
	for i, b := range c.Builds {
		state := states[b.Name]
		a.pool.Hidden[a.pool.Numbered(i)] = state.Disabled
		wanted := state.Stream == b.Stream || state.Stream == "" && c.DefaultStream(b.Name) == b.Stream
		if wanted && !state.Disabled && !asked[b.Name] {
			asked[b.Name] = true
			jobs = append(jobs, solv.Job{Members: a.pool.Providers(a.pool.Dep(provide(b.Name, b.Stream))), Weak: state.Stream == ""})
		}
	}
	if err := a.solve(ctx, jobs); err != nil {
		return nil, err
	}
	c.solved[key.String()] = a
	return a, nil
}

// solve asks for less and less, until there is an answer.
func (a *Active) solve(ctx context.Context, jobs []solv.Job) error {
	for a.Trouble = None; a.Trouble <= InEnabled; a.Trouble++ {
		attempt := slices.Clone(jobs)
		for i := range attempt {
			attempt[i].Best = a.Trouble <= InDefaults
			attempt[i].Weak = a.Trouble == InEnabled || a.Trouble > None && jobs[i].Weak
		}
		solver := solv.NewSolver(a.pool)
		problems, err := solver.Solve(ctx, solv.Request{Jobs: attempt})
		if err != nil {
			return err
		}
		if problems == nil {
			a.adopt(solver)
			return nil
		}
		for _, rule := range slices.Concat(problems...) {
			for _, literal := range rule.Literals {
				if a.Trouble == InLatest && (rule.Kind == solv.Conflicts || rule.Kind == solv.SameName) && !a.pool.Installed(-literal) {
					a.pool.Hidden[-literal] = true
				}
			}
		}
	}
	a.Trouble = InEnabled
	return nil
}

// adopt makes active every build, older or newer, on the line of a chosen one.
func (a *Active) adopt(solver *solv.Solver) {
	lines := map[string]bool{}
	for i, b := range a.Builds {
		lines[b.line] = lines[b.line] || solver.Present(a.pool.Numbered(i))
	}
	for _, b := range a.Builds {
		a.builds[b] = lines[b.line]
	}
}

// Has reports whether a build is active.
func (a *Active) Has(b *Build) bool { return a.builds[b] }

// Among returns the active ones of some builds.
func (a *Active) Among(builds []*Build) []*Build {
	return slices.DeleteFunc(slices.Clone(builds), func(b *Build) bool { return !a.Has(b) })
}

// Applies reports whether an advisory's entries for a stream count. Its version is not compared.
func (a *Active) Applies(m index.AdvisoryModule) bool {
	return slices.ContainsFunc(a.Builds, func(b *Build) bool {
		return b.Name == m.Name && b.Stream == m.Stream && b.Context == m.Context && a.Has(b)
	})
}

// WithRequired returns the active ones of some builds, and the active builds that they require in turn.
func (a *Active) WithRequired(builds []*Build) []*Build {
	builds = a.Among(builds)
	for n := 0; n < len(builds); n++ {
		for _, need := range a.solvables.Package(slices.Index(a.Builds, builds[n])).Requires() {
			for _, id := range a.pool.Providers(a.pool.Dep(need)) {
				if a.pool.Installed(id) {
					continue
				}
				if b := a.Builds[a.pool.Number(id)]; a.Has(b) && !slices.Contains(builds, b) {
					builds = append(builds, b)
				}
			}
		}
	}
	return builds
}
