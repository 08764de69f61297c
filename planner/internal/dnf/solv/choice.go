package solv

import "slices"

// choiceRule is a weak rule that means "rather update what is installed than
// bring in something new": a package rule, less some of its providers.
type choiceRule struct {
	id, source ruleID
	leftOut    []ID
}

// chooser makes the choice rules, and remembers what it asks about each package.
type chooser struct {
	*Solver
	incumbents []ID // 0 if not known yet, and -1 for none
	strangers  map[*Dep]bool
	forbidden  map[ID]bool
	headed     map[ID][]ID
}

func (s *Solver) addChoiceRules() {
	c := chooser{Solver: s, incumbents: make([]ID, s.End()), strangers: map[*Dep]bool{}, forbidden: map[ID]bool{}, headed: map[ID][]ID{}}
	for _, r := range s.rules[s.jobRulesEnd:] {
		if (r.Kind == LockStep || r.Kind == OutOfSync) && len(r.Literals) == 1 {
			c.forbidden[r.Package] = true
		}
	}
	var previous []ID
	for source := ruleID(1); source < s.packageRules; source++ {
		negative, positive := split(s.rules[source].Literals)
		if len(positive) < 2 || !c.hasStranger(s.rules[source].Dep, positive) {
			continue
		}
		familiars := c.familiars(negative, positive)
		if familiars == nil {
			continue
		}
		if literals := slices.Concat(negative, familiars); !slices.Equal(literals, previous) {
			previous = literals
			id := s.add(Rule{Kind: choice, Literals: literals})
			s.rules[id].weak = true
			s.choices = append(s.choices, choiceRule{id, source, keep(positive, func(q ID) bool { return !slices.Contains(familiars, q) })})
		}
	}
}

// incumbent returns the installed package that p is or would replace, or -1.
func (c *chooser) incumbent(p ID) ID {
	if c.Installed(p) {
		return p
	}
	if c.incumbents[p] == 0 {
		c.incumbents[p] = -1
		namesakes := c.installedNamesakes(p)
		if at := slices.IndexFunc(namesakes, func(i ID) bool { return c.shareColour(i, p) }); at >= 0 {
			c.incumbents[p] = namesakes[at]
		} else if victims := c.installedVictims(p); len(victims) > 0 {
			c.incumbents[p] = victims[0]
		}
	}
	return c.incumbents[p]
}

// hasStranger reports whether a dependency has a provider that would replace nothing.
func (c *chooser) hasStranger(d *Dep, providers []ID) bool {
	found, known := c.strangers[d]
	if !known || !d.plain() {
		found = slices.ContainsFunc(providers, func(p ID) bool { return c.incumbent(p) < 0 })
		c.strangers[d] = found
	}
	return found
}

// familiars returns the providers that a package rule's choice rule keeps, or nil if it needs none.
func (c *chooser) familiars(negative, positive []ID) []ID {
	familiars := keep(positive, func(p ID) bool {
		i := c.incumbent(p)
		return i == p || i > 0 && !c.forbidden[p] && c.allowed(i, p)
	})
	if len(familiars) == 0 {
		return nil
	}
	inRule := func(q ID) bool { return slices.Contains(positive, q) }
	if c.moves(negative) {
		familiars = keep(familiars, func(p ID) bool {
			i := c.incumbent(p)
			tested := c.OldChoiceRules || c.standing[i].toBeUpdated || c.ChoiceTestsDowngrade && c.sameName(i, p) && c.Compare(p, i) < 0
			return !tested || slices.ContainsFunc(c.headedFor(i), inRule)
		})
	}
	for _, p := range familiars {
		if slices.ContainsFunc(c.updateLiterals(c.incumbent(p)), func(q ID) bool { return !inRule(q) }) {
			return familiars
		}
	}
	return nil
}

// moves reports whether the packages with a requirement go with the times, so
// that a provider which is about to be left behind is no reason for a choice rule.
func (c *chooser) moves(negative []ID) bool {
	if c.OldChoiceRules {
		return armed(negative, c.newest)
	}
	return armed(negative, func(p ID) bool { return !c.Installed(p) || c.standing[p].toBeUpdated })
}

func (c *chooser) newest(p ID) bool {
	i := c.incumbent(p)
	if i < 0 {
		return slices.Contains(c.rank(slices.Collect(c.namesakes(p))), p)
	}
	return slices.Contains(c.rank(append(slices.Clone(c.updateLiterals(i)[1:]), i)), p)
}

// headedFor returns where an installed package would go if it were updated.
func (c *chooser) headedFor(i ID) []ID {
	if c.headed[i] == nil {
		c.headed[i] = c.rank(c.updateLiterals(i))
	}
	return c.headed[i]
}

func (s *Solver) choiceOf(id ruleID) choiceRule { return s.choices[id-s.choices[0].id] }

// dropChoice switches a choice rule off, and all that could use what it left out.
func (s *Solver) dropChoice(c choiceRule) {
	s.rules[c.id].off = true
	for _, other := range s.choices {
		if slices.ContainsFunc(s.rules[other.source].Literals, func(q ID) bool { return slices.Contains(c.leftOut, q) }) {
			s.rules[other.id].off = true
		}
	}
}

// dropNeedlessChoices drops the choice rules that held back a package which came in anyway.
func (s *Solver) dropNeedlessChoices() (dropped bool) {
	for _, c := range s.choices {
		if !s.OldChoiceRules && !s.rules[c.id].off && slices.ContainsFunc(c.leftOut, s.Present) {
			s.dropChoice(c)
			dropped = true
		}
	}
	return dropped
}
