package solv

import (
	"cmp"
	"slices"

	"github.com/updrift/updrift/repo/index"
)

// ruleMaker gathers the package rules. Most of a package's requirements repeat
// the providers of another, so they are merged before anything is copied.
type ruleMaker struct {
	*Solver
	made    []Rule
	arena   []ID
	offers  []*offer // by Dep.ordinal, once its providers are reached
	byEnds  map[[3]ID][]*offer
	bulk    int // see maxBulk
	scanned int // how many of the reached packages have their rules
}

// maxBulk bounds the literals and the pairs of namesakes that go into package rules. Both
// grow with the square of a name's builds.
const maxBulk = 1 << 28

// offer is a list of providers, which many dependencies may have in common.
type offer struct {
	providers []ID
	lastFor   ID // the package that last got a rule of it
}

func (s *Solver) addPackageRules() {
	m := ruleMaker{Solver: s, made: make([]Rule, 0, max(4*len(s.host), s.lastRules)), byEnds: map[[3]ID][]*offer{}}
	for i := range s.installed {
		m.reach(i)
		m.reach(s.standing[i].loose...)
	}
	for _, job := range s.Jobs {
		if job.Kind == Install {
			m.reach(job.Members...)
		}
		if job.Kind == Provide {
			for _, clause := range s.clauses(job.Need, true) {
				_, positive := split(clause)
				m.reach(positive...)
			}
		}
	}
	for m.scanned < len(s.reached) {
		for ; m.scanned < len(s.reached); m.scanned++ {
			if m.addFor(s.reached[m.scanned]); m.bulk > maxBulk {
				s.err = ErrTooHard
				return
			}
		}
		m.reachSupplementers()
	}
	slices.Sort(s.reached)
	s.lastRules = len(m.made) + len(m.made)/8
	m.install()
}

// install numbers the rules in libsolv's order, without repeats.
func (m *ruleMaker) install() {
	// The key holds the first literal, which nearly always decides, and the rule's place.
	keys := make([]int64, len(m.made))
	for i, r := range m.made {
		keys[i] = int64(r.Literals[0])<<32 | int64(i)
	}
	slices.Sort(keys)
	ruleOf := func(key int64) *Rule { return &m.made[uint32(key)] }
	m.rules = make([]rule, 1, len(keys)+4*len(m.host)+len(m.Jobs))
	for len(keys) > 0 {
		n := 1
		for n < len(keys) && keys[n]>>32 == keys[0]>>32 {
			n++
		}
		slices.SortFunc(keys[:n], func(a, b int64) int {
			return cmp.Or(compareLiterals(ruleOf(a).Literals, ruleOf(b).Literals), cmp.Compare(a, b))
		})
		for i, key := range keys[:n] {
			if i == 0 || !slices.Equal(ruleOf(key).Literals, ruleOf(keys[i-1]).Literals) {
				m.add(*ruleOf(key))
			}
		}
		keys = keys[n:]
	}
	m.packageRules = ruleID(len(m.rules))
}

// compareLiterals orders clauses as if each ended in a 0.
func compareLiterals(a, b []ID) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return cmp.Compare(a[i], b[i])
		}
	}
	switch {
	case len(a) < len(b):
		return cmp.Compare(0, b[len(a)])
	case len(a) > len(b):
		return cmp.Compare(a[len(b)], 0)
	}
	return 0
}

func (m *ruleMaker) reach(ids ...ID) {
	for _, id := range ids {
		if !m.is(id, isReached) {
			m.marks[id] |= isReached
			m.reached = append(m.reached, id)
		}
	}
}

func (m *ruleMaker) reachProviders(d *Dep) *offer {
	if d.ordinal >= len(m.offers) {
		m.offers = append(m.offers, make([]*offer, len(m.Catalog.deps)+64-len(m.offers))...)
	}
	if m.offers[d.ordinal] == nil {
		providers := m.providers(d)
		var ends [3]ID
		if n := len(providers); n > 0 {
			ends = [3]ID{ID(n), providers[0], providers[n-1]}
		}
		at := slices.IndexFunc(m.byEnds[ends], func(o *offer) bool { return slices.Equal(o.providers, providers) })
		if at < 0 {
			at, m.byEnds[ends] = len(m.byEnds[ends]), append(m.byEnds[ends], &offer{providers: providers})
			m.reach(providers...)
		}
		m.offers[d.ordinal] = m.byEnds[ends][at]
	}
	return m.offers[d.ordinal]
}

// reachWeak reaches what could meet a weak dependency, but not its conditions.
func (m *ruleMaker) reachWeak(d *Dep) {
	switch {
	case d.plain():
		m.reachProviders(d)
	case d.op == when || d.op == unless:
		m.reachWeak(d.left)
		if d.otherwise != nil {
			m.reachWeak(d.otherwise)
		}
		// Without this the condition can be chosen although it has no rules, and so whatever it requires.
		if d.otherwise != nil && m.WeakElseChecked {
			m.reachWeak(d.right)
		}
	default:
		m.reachWeak(d.left)
		m.reachWeak(d.right)
	}
}

func (m *ruleMaker) reachSupplementers() {
	reached := func(id ID) bool { return m.is(id, isReached) }
	couldBeMet := func(d *Dep) bool { return m.possible(d, reached) }
	for _, n := range m.supplementers() {
		p := m.Numbered(n)
		if !reached(p) && m.installable(p) &&
			(slices.ContainsFunc(m.deps(p, index.Supplements), couldBeMet) || slices.ContainsFunc(m.deps(p, index.Enhances), couldBeMet)) {
			m.reach(p)
		}
	}
}

// emit makes the rule "not p, or one of the rest", which must be sorted.
func (m *ruleMaker) emit(kind RuleKind, p ID, d *Dep, rest ...ID) {
	if cap(m.arena)-len(m.arena) <= len(rest) {
		m.arena = make([]ID, 0, max(len(rest)+1, 16*len(m.host)))
	}
	m.bulk += 8 + len(rest) // a rule takes the room of several literals
	start := len(m.arena)
	m.arena = append(append(m.arena, -p), rest...)
	literals := slices.Clip(m.arena[start:])
	if len(rest) > 0 && rest[0] <= -p {
		slices.Sort(literals)
		literals = slices.Compact(literals)
	}
	m.made = append(m.made, Rule{Kind: kind, Package: p, Dep: d, Literals: literals})
}

func (m *ruleMaker) addFor(p ID) {
	if m.is(p, isSuperseded) {
		return
	}
	if !m.Installed(p) && !m.installable(p) {
		m.emit(Uninstallable, p, nil)
	}
	m.addRequires(p)
	m.addExclusions(p)
	for _, weak := range [...]index.Relation{index.Recommends, index.Suggests} {
		for _, d := range m.deps(p, weak) {
			m.reachWeak(d)
		}
	}
	rank := m.at(p).rank
	m.bulk += len(m.members(m.at(p).family))
	for q := range m.namesakes(p) {
		if m.is(q, isPassedOver) {
			continue
		}
		if other := m.at(q).rank; other > 0 && other < rank && m.sameEVR(p, q) {
			m.reach(q)
		}
		if q != p && !m.Installed(p) && m.shareColour(p, q) && !m.tolerates(p, q) {
			// Between two available packages, the other makes the same rule.
			if q < p || !m.is(q, isReached) || m.tolerates(q, p) {
				m.emit(SameName, p, nil, -q)
			}
		}
	}
}

// tolerates reports whether p may be installed beside q, which has its name.
func (s *Solver) tolerates(p, q ID) bool {
	return s.is(p, isInstallOnly) && !s.sameNEVRA(p, q) && (!s.Installed(q) || s.is(q, isInstallOnly))
}

// addRequires leaves alone what is already broken on the host.
func (m *ruleMaker) addRequires(p ID) {
	for _, d := range m.deps(p, index.Requires) {
		if !d.plain() {
			m.addRich(Requires, p, d)
			continue
		}
		if m.favoured(d) || m.Installed(p) && !slices.ContainsFunc(m.providers(d), m.Installed) {
			continue
		}
		if o := m.reachProviders(d); o.lastFor != p && (len(o.providers) > 0 || !m.alwaysMet(d)) {
			if o.lastFor = p; !slices.Contains(o.providers, p) {
				m.emit(Requires, p, d, o.providers...)
			}
		}
	}
}

func (m *ruleMaker) addExclusions(p ID) {
	for _, d := range m.deps(p, index.Conflicts) {
		if !d.plain() {
			m.addRich(Conflicts, p, d)
			continue
		}
		m.exclude(Conflicts, p, d, m.providers(d))
	}
	for _, d := range m.deps(p, index.Obsoletes) {
		m.exclude(Obsoletes, p, d, m.victims(d))
	}
}

func (m *ruleMaker) exclude(kind RuleKind, p ID, d *Dep, others []ID) {
	for _, q := range others {
		if q != p && (!m.Installed(p) || !m.Installed(q)) && !m.is(q, isPassedOver) {
			m.emit(kind, p, d, -q)
		}
	}
}

func (m *ruleMaker) addRich(kind RuleKind, p ID, d *Dep) {
	for _, clause := range m.clauses(d, kind == Requires) {
		_, positive := split(clause)
		if m.Installed(p) && armed(clause, m.Installed) && !slices.ContainsFunc(positive, m.Installed) {
			continue
		}
		m.reach(positive...)
		if !slices.Contains(positive, p) && (kind == Requires || !slices.Equal(clause, []ID{-p})) {
			m.emit(kind, p, d, clause...)
		}
	}
}
