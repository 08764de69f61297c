package solv

import (
	"errors"
	"slices"

	"github.com/updrift/updrift/repo/index"
)

// In a full upgrade nearly every installed package ends on its favourite: the best
// of its replacements, or itself. A presuming solver takes that for granted. It makes no
// rules for the builds that are passed over, nor for a requirement that a favourite meets,
// which leaves a few rules in a hundred. If the search then runs straight to a solution that
// has all the favourites, that solution meets the omitted rules too, and each guess on the
// way is the one that the whole rules lead to. Any other course ends in ErrPresumed.

// ErrPresumed means that a presuming solver cannot vouch for its answer. A plain one must be asked.
var ErrPresumed = errors.New("the solution is not the presumed one")

// presumption is what a presuming solver has taken for granted.
type presumption struct {
	allowed, made bool
	// forced says that rules, and not guesses, choose the favourites. Their order is then of no account.
	forced bool
	// stamp marks the favourites among the catalog's builds.
	stamp    int
	expected []ID // all of which must be present in the end
	doubted  bool
}

// NewPresumingSolver is NewSolver with a short cut for upgrades. Its Solve may return ErrPresumed.
func NewPresumingSolver(p *Pool) *Solver {
	s := NewSolver(p)
	s.presumed.allowed = true
	return s
}

// presume picks the favourites, if the request is of a kind where that pays.
func (s *Solver) presume() error {
	again := s.presumed.made
	if !s.presumed.allowed || s.rules != nil && !again {
		return nil
	}
	s.presumed = presumption{allowed: true, forced: s.Erasable == nil}
	for _, job := range s.Jobs {
		s.presumed.forced = s.presumed.forced && job.Best
		if job.Kind != Update && (job.Kind != Erase || job.Clean) && (job.Kind != Install || len(job.Members) != 1 || job.Weak) {
			return errorIf(again)
		}
	}
	favourites, count := make([]ID, s.FirstAvailable()), 0
	for i := range s.installed {
		if favourites[i] = s.favourite(i); favourites[i] != 0 {
			count++
		}
	}
	if 2*count < len(s.host) {
		return errorIf(again)
	}
	s.stamps++
	s.presumed.made, s.presumed.stamp = true, s.stamps
	s.rules, s.reached = nil, nil
	for id := range s.marks {
		s.marks[id] &^= isReached
	}
	for i := range s.installed {
		if best := favourites[i]; best != 0 {
			s.passOver(i, best)
		}
	}
	return nil
}

func errorIf(presumed bool) error {
	if presumed {
		return ErrPresumed
	}
	return nil
}

// favourite returns where an installed package goes if nothing hinders it. It is 0
// unless that is a plain choice among the versions of one name, arch and priority.
func (s *Solver) favourite(i ID) ID {
	st, own := &s.standing[i], s.at(i)
	if !st.toBeUpdated || s.Hidden[i] || s.is(i, isInstallOnly) || s.NoVendorChange || s.presumed.forced && !st.toBeBest && len(st.loose) > 0 {
		return 0
	}
	best := i
	for _, q := range st.loose {
		if b := s.at(q); b.family != own.family || b.rank != own.rank || s.Installed(q) || s.is(q, isInstallOnly) || s.Priority(q) != s.Priority(st.loose[0]) {
			return 0
		}
		if order := s.Compare(q, best); order > 0 || order == 0 && s.byPreference(q, best) < 0 {
			best = q
		}
	}
	if !slices.Contains(st.targets, best) {
		return 0
	}
	return best
}

// passOver rules out the replacements of an installed package other than its favourite.
func (s *Solver) passOver(i, best ID) {
	st := &s.standing[i]
	for _, q := range st.loose {
		if q != best {
			s.marks[q] |= isPassedOver | isReached
			s.levels[q] = -1
		}
	}
	if st.targets = []ID{i, best}; best != i {
		st.loose = st.targets[1:]
		s.marks[i] |= isSuperseded
	}
	s.marks[best] |= isFavourite
	s.at(best).stamp = s.presumed.stamp
	s.presumed.expected = append(s.presumed.expected, best)
}

// favoured reports whether a favourite provides a plain dependency. Hosts mostly have the same ones.
func (s *Solver) favoured(d *Dep) bool {
	if !s.presumed.made {
		return false
	}
	if d.favourite != nil && d.favourite.stamp == s.presumed.stamp {
		return true
	}
	for _, q := range s.providers(d) {
		if s.is(q, isFavourite) {
			d.favourite = s.at(q)
			return true
		}
	}
	return false
}

// narrowRules takes what is passed over out of the finished rules, whose order it has helped to settle.
func (s *Solver) narrowRules() {
	if !s.presumed.made {
		return
	}
	// A guess that the presumption has turned aside might have won, had it come before a favourite's.
	for i := range s.installed {
		st := &s.standing[i]
		if s.presumed.forced || s.is(i, isFavourite|isSuperseded) || st.released {
			continue
		}
		best := []ID{i}
		if st.toBeUpdated {
			best = s.prune(s.onTarget(i, union(s.updateLiterals(i), st.side)))
		}
		s.presumed.expected = append(s.presumed.expected, best...)
	}
	passed := func(l ID) bool { return l > 0 && s.is(l, isPassedOver) }
	for id := range s.rules {
		if r := &s.rules[id]; slices.ContainsFunc(r.Literals, passed) {
			r.Literals = slices.DeleteFunc(slices.Clone(r.Literals), passed)
		}
	}
}

// refuted reports whether the search has left the course that a presumption can vouch for.
func (s *Solver) refuted() bool {
	return s.presumed.made && (s.presumed.doubted || len(s.problems)+len(s.sources)+len(s.dropped) > 0)
}

// vouch checks a finished search against what was presumed.
func (s *Solver) vouch() error {
	if !s.presumed.made {
		return nil
	}
	absent := func(p ID) bool { return !s.Present(p) }
	dropped := func(c choiceRule) bool { return s.rules[c.id].off }
	// The rules of an unreached package, and of one that needs a mate of the best arch, turn on what else is reached.
	unruled := func(d decision) bool {
		p := d.literal
		return p > 0 && !s.Installed(p) && (!s.is(p, isReached) || s.at(p).rank > 1 && s.lacksMate(p))
	}
	// An omitted choice rule, once dropped, takes others with it. So none may have had a say.
	chosen := func(d decision) bool { return s.rules[d.rule].Kind == choice }
	return errorIf(s.refuted() || slices.ContainsFunc(s.presumed.expected, absent) || slices.ContainsFunc(s.trail, unruled) || slices.ContainsFunc(s.trail, chosen) ||
		!s.presumed.forced && slices.ContainsFunc(s.choices, dropped))
}

func (s *Solver) lacksMate(p ID) (lacks bool) {
	for q := range s.namesakes(p) {
		if rank := s.at(q).rank; rank > 0 && rank < s.at(p).rank {
			if s.Present(q) && s.sameEVR(p, q) {
				return false
			}
			lacks = true
		}
	}
	return lacks
}

// doubtHeirs notes a choice among names to replace a package, which goes by what has been decided so far.
func (s *Solver) doubtHeirs(candidates []ID) {
	if !s.presumed.made || !slices.ContainsFunc(candidates, func(q ID) bool { return !s.sameName(q, candidates[0]) }) {
		return
	}
	best := s.prune(candidates)
	s.presumed.doubted = s.presumed.doubted || len(best) > 1
	s.presumed.expected = append(s.presumed.expected, best...)
}

// doubtRivals notes weak dependencies whose outcome may turn on the order of the
// trail, which a presumption changes: those with several candidates, or with one that lost.
func (s *Solver) doubtRivals(incoming, survivors []ID) {
	if !s.presumed.made {
		return
	}
	s.presumed.expected = append(s.presumed.expected, survivors...)
	for _, p := range incoming {
		for _, w := range s.wishes(s.deps(p, index.Recommends)) {
			if len(keep(w.candidates, func(q ID) bool { return slices.Contains(survivors, q) })) > 1 {
				s.presumed.doubted = true
			}
		}
	}
}
