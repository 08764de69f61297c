package solv

import (
	"cmp"
	"context"
	"slices"

	"github.com/updrift/updrift/repo/index"
)

// Solver answers requests on one pool. A second request keeps the package rules
// of the first, with their watches, as libsolv does.
type Solver struct {
	*Pool
	Request
	ctx context.Context //nolint:containedctx // for the span of one Solve
	err error

	rules        []rule
	packageRules ruleID // the first rule that is not one
	firstJobRule ruleID
	jobRulesEnd  ruleID
	firstLearnt  ruleID
	sources      [][]ruleID // of each learnt rule
	choices      []choiceRule

	marks    []mark
	reached  []ID
	standing []standing // of each installed package

	downgrades bool
	unwelcome  map[ID]bool
	presumed   presumption
	search
	cleanup
}

// mark is a set of facts about a package.
type mark uint16

const (
	isReached mark = 1 << iota
	isInstallOnly
	inSync
	isApproved
	isRecommended
	isSuggested
	isFavourite
	isPassedOver
	isSuperseded // installed, and its favourite is another
)

func (s *Solver) is(id ID, m mark) bool { return s.marks[id]&m != 0 }

// standing is how an installed package may be replaced.
type standing struct {
	loose       []ID // all that could replace it, whatever the policy
	feature     []ID // the package and those; nil if that is its update rule
	side        []ID // for an install-only package that is to be updated
	targets     []ID
	update      ruleID
	best        []ruleID
	toBeUpdated bool
	toBeBest    bool
	released    bool
	orphan      bool
}

// NewSolver returns a solver for a pool whose hidden packages are settled.
func NewSolver(p *Pool) *Solver {
	return &Solver{Pool: p, marks: make([]mark, p.End())}
}

// Solve searches for a solution, which the solver's other methods then describe.
// If there is none it returns the problems: lists of rules that cannot all hold.
func (s *Solver) Solve(ctx context.Context, r Request) (problems [][]Rule, err error) {
	s.Request, s.ctx = r, ctx
	s.prepare()
	if err := s.presume(); err != nil {
		return nil, err
	}
	if s.rules == nil {
		s.addPackageRules()
	}
	if s.err != nil {
		return nil, s.err
	}
	s.rules = s.rules[:s.packageRules]
	s.addUpdateRules()
	s.addJobRules()
	s.addArchRules()
	s.addSyncRules()
	s.addBestRules()
	s.addSplitRules()
	s.addChoiceRules()
	s.firstLearnt = ruleID(len(s.rules))
	s.applyWaivers()
	s.narrowRules()
	s.watchAll()
	s.run()
	if err := cmp.Or(s.err, s.vouch()); err != nil {
		return nil, err
	}
	return s.problems, s.Err()
}

func (s *Solver) prepare() {
	for id := range s.marks {
		s.marks[id] &= isReached
	}
	s.sources, s.choices, s.cleanup = nil, nil, cleanup{}
	s.search = search{levels: make([]int32, s.End()), position: 1}
	s.standing = make([]standing, s.FirstAvailable())
	s.unwelcome = map[ID]bool{}
	for _, id := range s.Unwelcome {
		s.unwelcome[id] = true
	}
	for _, d := range s.InstallOnly {
		for _, id := range s.providers(d) {
			s.marks[id] |= isInstallOnly
		}
	}
	s.downgrades = slices.ContainsFunc(s.Jobs, func(j Job) bool { return j.Kind != Erase && j.Kind != Update })
	for i := range s.installed {
		s.standing[i].loose = s.replacements(i)
	}
	for _, job := range s.Jobs {
		switch job.Kind {
		case Update:
			s.addTargets(job)
		case Sync:
			s.addToSync(job)
		case Install, Erase, Provide:
		}
	}
}

// installed yields the host's packages.
func (p *Pool) installed(yield func(ID) bool) {
	for i := ID(1); p.Installed(i) && yield(i); {
		i++
	}
}

func (s *Solver) add(r Rule) ruleID {
	s.rules = append(s.rules, rule{Rule: r})
	return ruleID(len(s.rules) - 1)
}

// Present reports whether a package is on the host afterwards.
func (s *Solver) Present(id ID) bool { return s.levels[id] > 0 }

// InstallsBeside reports whether a package is install-only.
func (s *Solver) InstallsBeside(id ID) bool { return s.is(id, isInstallOnly) }

// Replaces reports whether p takes the place of an installed package of its name.
func (s *Solver) Replaces(p, i ID) bool {
	return s.shareColour(p, i) && (!s.tolerates(p, i) || s.Obsoletes(p, i))
}

// Unmet returns a Requires of a present package that the solution leaves unmet, or nil.
// That happens only to one that came in without having been reached.
func (s *Solver) Unmet(p ID) *Dep {
	for _, d := range s.deps(p, index.Requires) {
		if !s.is(p, isReached) && s.fulfilled(d, s.Present) == unmet {
			return d
		}
	}
	return nil
}

// Demand returns a Requires of another package that p meets and no installed package does, or nil.
func (s *Solver) Demand(other, p ID) *Dep {
	for _, d := range s.deps(other, index.Requires) {
		if providers := s.providers(d); other != p && slices.Contains(providers, p) && !s.Installed(providers[0]) {
			return d
		}
	}
	return nil
}

// Supports reports whether an installed package meets a Requires or Recommends of another.
func (s *Solver) Supports(i, other ID) (found bool) {
	s.supporters(other, true, func(q ID) { found = found || q == i })
	return found
}

// ReachedNames returns, sorted, the names of the packages that got rules: no other can bear on the answer.
func (s *Solver) ReachedNames() []string {
	var names []string
	seen := make([]bool, len(s.families))
	for _, id := range s.reached {
		if f := s.at(id).family; !seen[f.ordinal] {
			seen[f.ordinal], names = true, append(names, f.name)
		}
	}
	slices.Sort(names)
	return names
}

// Moves returns the packages that come and the installed ones that go, as
// literals in the order in which they were decided.
func (s *Solver) Moves() []ID {
	var moves []ID
	for _, d := range s.trail {
		if s.Installed(abs(d.literal)) == (d.literal < 0) {
			moves = append(moves, d.literal)
		}
	}
	return moves
}

// Cause returns why a decided package is present or absent.
func (s *Solver) Cause(id ID) Cause {
	if s.places == nil {
		s.places = make(map[ID]int, len(s.trail))
		for i, d := range s.trail {
			s.places[abs(d.literal)] = i
		}
	}
	at, decided := s.places[id]
	if !decided {
		return Cause{}
	}
	d := s.trail[at]
	switch {
	case d.step == ForWeakDep:
		return Cause{d.step, s.weakCauses[id]}
	case d.rule == 0:
		return Cause{Step: d.step}
	}
	return Cause{d.step, &s.rules[d.rule].Rule}
}

// Origins returns the rules of packages, policy and jobs behind the one that decided a package.
func (s *Solver) Origins(id ID) []*Rule {
	if s.Cause(id).Rule == nil || s.trail[s.places[id]].rule == 0 {
		return nil
	}
	var rules []*Rule
	for _, r := range s.unfold(nil, s.trail[s.places[id]].rule, map[ruleID]bool{}) {
		if s.rules[r].Kind == choice {
			r = s.choiceOf(r).source
		}
		rules = append(rules, &s.rules[r].Rule)
	}
	return rules
}
