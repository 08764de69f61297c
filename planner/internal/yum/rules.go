package yum

import (
	"slices"

	"github.com/updrift/updrift/repo"
)

// rule is a word of exclude= or includepkgs=.
type rule struct {
	*matcher
	pattern repo.Pattern
}

// ruleList is the words of one option, indexed so that a name meets only those that could match it.
type ruleList struct {
	rules   []rule
	byName  map[string][]int // by each name that a word spells out
	byStem  map[string][]int // the globs, by their literal start
	lengths []int            // of those starts
}

// ruleLists is some options' words, in order.
type ruleLists []*ruleList

// rules returns the words of an option. Hosts with the same words share them.
func (m *memo) rules(patterns []repo.Pattern) ruleLists {
	if len(patterns) == 0 {
		return nil
	}
	key := ruleKey{len(patterns), patterns[len(patterns)-1]}
	known := m.ruleLists.get(key, func() *ruleLists { return new(ruleLists) })
	for _, l := range *known {
		if slices.EqualFunc(l.rules, patterns, func(r rule, p repo.Pattern) bool { return r.pattern == p }) {
			return ruleLists{l}
		}
	}
	l := &ruleList{byName: map[string][]int{}, byStem: map[string][]int{}}
	for i, p := range patterns {
		s := foldedSpec(p.Text)
		l.rules = append(l.rules, rule{m.matcher(s), p})
		for _, name := range s.leadingNames() {
			l.byName[name] = append(l.byName[name], i)
		}
		if stem := s.stem(); s.glob() {
			l.byStem[stem], l.lengths = append(l.byStem[stem], i), append(l.lengths, len(stem))
		}
	}
	slices.Sort(l.lengths)
	l.lengths, *known = slices.Compact(l.lengths), append(*known, l)
	return ruleLists{l}
}

type ruleKey struct {
	words int
	last  repo.Pattern
}

// places returns, in no order, the words that admit a name in lower case.
func (l *ruleList) places(lower string) []int {
	places := slices.Clip(l.byName[lower])
	for _, n := range l.lengths {
		if n < len(lower) {
			places = append(places, l.byStem[lower[:n]]...)
		}
	}
	return places
}

func (lists ruleLists) mayTake(lower string) bool {
	return slices.ContainsFunc(lists, func(l *ruleList) bool { return len(l.places(lower)) > 0 })
}

// admitting returns, in order, the words that could match a build of a name in lower case.
func (lists ruleLists) admitting(lower string) []rule {
	var rules []rule
	for _, l := range lists {
		for _, i := range slices.Sorted(slices.Values(l.places(lower))) {
			rules = append(rules, l.rules[i])
		}
	}
	return rules
}
