package solv

import "slices"

// formula is a conjunction of clauses, each sorted. None is true, and an empty clause is false.
type formula [][]ID

// maxClauses bounds the multiplying out of one rich dependency.
const maxClauses = 1 << 14

func falsehood() formula { return formula{nil} }

func (f formula) isFalse() bool { return len(f) == 1 && len(f[0]) == 0 }

// clauses multiplies a dependency out, or its negation.
func (s *Solver) clauses(d *Dep, holds bool) formula {
	if d.plain() {
		providers := s.providers(d)
		switch {
		case s.alwaysMet(d) && holds:
			return nil
		case s.alwaysMet(d):
			return falsehood()
		case holds:
			return formula{providers}
		}
		f := make(formula, len(providers))
		for i, q := range providers {
			f[i] = []ID{-q}
		}
		return f
	}
	both, either := conjoin, s.disjoin
	if !holds {
		both, either = either, both
	}
	a := s.clauses(d.left, holds)
	switch {
	case d.op == and:
		return both(a, s.clauses(d.right, holds))
	case d.op == when && d.otherwise == nil:
		return either(a, s.clauses(d.right, !holds))
	case d.op == when:
		return both(either(a, s.clauses(d.right, !holds)), either(s.clauses(d.right, holds), s.clauses(d.otherwise, holds)))
	case d.op == unless && d.otherwise == nil:
		return both(a, s.clauses(d.right, !holds))
	case d.op == unless:
		return either(both(a, s.clauses(d.right, !holds)), both(s.clauses(d.right, holds), s.clauses(d.otherwise, holds)))
	}
	return either(a, s.clauses(d.right, holds))
}

func conjoin(a, b formula) formula {
	if a.isFalse() || b.isFalse() {
		return falsehood()
	}
	return slices.Concat(a, b)
}

func (s *Solver) disjoin(a, b formula) formula {
	if len(a)*len(b) > maxClauses {
		s.err = ErrTooHard
		return nil
	}
	var f formula
	for _, x := range a {
		for _, y := range b {
			clause := union(x, y)
			if !slices.ContainsFunc(clause, func(l ID) bool { return l < 0 && slices.Contains(clause, -l) }) {
				f = append(f, clause)
			}
		}
	}
	return f
}

// split returns a sorted clause's negative literals, and its positive ones.
func split(clause []ID) (negative, positive []ID) {
	n := 0
	for n < len(clause) && clause[n] < 0 {
		n++
	}
	return clause[:n], clause[n:]
}

// armed reports whether the packages of a clause's negative literals all pass a test.
func armed(clause []ID, test func(ID) bool) bool {
	negative, _ := split(clause)
	return !slices.ContainsFunc(negative, func(l ID) bool { return !test(-l) })
}

// possible reports whether some of the packages that pass a test could meet a dependency.
func (p *Pool) possible(d *Dep, test func(ID) bool) bool {
	switch d.op {
	case when, unless:
		return true
	case and:
		return p.possible(d.left, test) && p.possible(d.right, test)
	case or:
		return p.possible(d.left, test) || p.possible(d.right, test)
	default:
		return slices.ContainsFunc(p.providers(d), test)
	}
}

// fulfilment says whether a dependency is true of some packages, and thanks to which.
type fulfilment uint8

const (
	unmet fulfilment = iota
	metAlready
	metAnew // at least in part by a package that is not installed
)

// fulfilled evaluates a dependency on the packages that pass a test.
func (p *Pool) fulfilled(d *Dep, test func(ID) bool) fulfilment {
	if d.plain() {
		result := unmet
		for _, q := range p.providers(d) {
			if test(q) {
				if !p.Installed(q) {
					return metAnew
				}
				result = metAlready
			}
		}
		return result
	}
	a, b := p.fulfilled(d.left, test), p.fulfilled(d.right, test)
	together := func(x, y fulfilment) fulfilment {
		if x == unmet || y == unmet {
			return unmet
		}
		return max(x, y)
	}
	switch {
	case d.op == and, d.op == when && d.otherwise != nil && b != unmet:
		return together(a, b)
	case d.op == when && d.otherwise != nil:
		return p.fulfilled(d.otherwise, test)
	case d.op == when && b == unmet:
		return max(a, metAlready)
	case d.op == when:
		return together(a, b)
	case d.op == unless && b == unmet:
		return a
	case d.op == unless && d.otherwise != nil:
		return together(b, p.fulfilled(d.otherwise, test))
	case d.op == unless:
		return unmet
	}
	return max(a, b)
}
