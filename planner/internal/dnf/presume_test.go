package dnf

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/planner/internal/dnf/solv"
	"github.com/updrift/updrift/planner/internal/lists"
	"github.com/updrift/updrift/planner/internal/txn/txntest"
)

// randomUpgrade returns a host whose upgrade mostly goes through, and often brings in new names.
func randomUpgrade(r *rand.Rand) string {
	pick := func(words ...string) string { return words[r.IntN(len(words))] }
	own, other := strings.Fields("a b c d e f g h"), strings.Fields("v w x y z")
	name := func() string { return pick(pick(own...), pick(other...), pick(other...)) }
	plain := func() string {
		return pick(name(), name(), name()+" "+pick("=", ">=", ">=", "<")+" "+pick("1", "2", "3"), pick("one", "two"))
	}
	need := func() string {
		return pick(plain(), plain(), plain(), "("+plain()+" "+pick("or", "if")+" "+plain()+")")
	}
	var installed, available []string
	for version, kernels := 1, r.IntN(3); kernels > 0 && version <= 4; version++ {
		p := fmt.Sprintf("kernel-%d-1.x86_64%s", version, pick("", " requires "+need()))
		if available = append(available, p); version <= kernels {
			installed = append(installed, p)
		}
	}
	for _, n := range slices.Concat(own, other) {
		has, arches := 0, strings.Fields(pick("x86_64", "x86_64", "noarch", "x86_64 i686"))
		if slices.Contains(own, n) {
			has = 1 + r.IntN(3)
		}
		for version := 1; version <= 3; version++ {
			var relations string
			for _, relation := range []struct {
				oneIn int
				text  string
			}{
				{3, "requires " + need() + ", " + need()}, {16, "conflicts " + plain()}, {6, "recommends " + need()},
				{16, "supplements " + name()}, {5, "provides " + pick("one", "two")}, {30, "obsoletes " + name() + " < 3"},
			} {
				if r.IntN(relation.oneIn) == 0 {
					relations += " " + relation.text
				}
			}
			for i, arch := range arches {
				p := fmt.Sprintf("%s-%d-1.%s%s", n, version, arch, relations)
				if r.IntN(10) > 0 {
					available = append(available, p)
				}
				if version == has && (i == 0 || r.IntN(2) == 0) {
					installed = append(installed, p)
				}
			}
		}
	}
	return "available " + strings.Join(available, "; ") + "\ninstalled " + strings.Join(installed, "; ") +
		"\nset " + pick("best=1", "best=0") + "\nset " + pick("exclude="+name()+"-3", "release=8.10", "release=9.4", "release=10.0") +
		"\nset limit=2"
}

var presumedCases = flag.Uint64("presumed", 1000, "hold so many upgrades to those of a plain solver")

func TestPresumingChangesNoSolution(t *testing.T) {
	// The first three turn on choice rules, and on a choice among heirs.
	seeds := []uint64{1790, 7263, 11656}
	for n := range *presumedCases {
		seeds = append(seeds, n)
	}
	cases, vouched := len(seeds), 0
	for _, n := range seeds {
		text := randomUpgrade(rand.New(rand.NewPCG(n, 1)))
		h, m := txntest.ParseHost(text, rhel()), new(manager)
		c := must(parse(strings.Fields([]string{"upgrade", "upgrade", "upgrade --allowerasing"}[n%3])))
		solve := func(newSolver func(*solv.Pool) *solv.Solver) (end string, err error) {
			r := newRequest(m.newWorld(t.Context(), h, c, true), c)
			r.verb.do(r)
			for i := range r.jobs {
				r.jobs[i].Best = r.conf.DNF.Best
			}
			s := newSolver(r.pool)
			problems, err := r.solveWithin(s, r.policy())
			var moves []string
			for _, literal := range s.Moves() {
				moves = append(moves, fmt.Sprint(literal > 0, r.pool.Package(max(literal, -literal))))
			}
			return fmt.Sprint(len(problems), lists.Set(moves)), err
		}
		got, err := solve(solv.NewPresumingSolver)
		if errors.Is(err, solv.ErrPresumed) {
			continue
		}
		if vouched++; got != must(solve(solv.NewSolver)) || err != nil {
			t.Fatalf("case %d: %v\n%s\npresumed %s\nplain    %s", n, err, text, got, must(solve(solv.NewSolver)))
		}
	}
	if vouched < cases/10 || vouched == cases {
		t.Errorf("%d of %d cases took the short cut", vouched, cases)
	}
}
