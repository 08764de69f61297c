package index

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/repo/internal/richdep"
)

// Operator says how an Expr joins its arguments.
type Operator uint8

// The operators of rpm's boolean dependencies.
const (
	Leaf    Operator = iota // no argument: a plain capability
	And                     // two or more
	Or                      // two or more
	If                      // the consequence, the condition, and perhaps the else
	Unless                  // likewise
	With                    // two or more, all met by one package
	Without                 // two
)

var operatorWords = []string{Leaf: "", And: "and", Or: "or", If: "if", Unless: "unless", With: "with", Without: "without"}

// Expr is a dependency as a tree.
type Expr struct {
	Op   Operator
	Leaf Capability
	Args []Expr
}

// Expr parses a rich dependency, anew on each call. A plain one gives a Leaf.
// It fails on bad grammar, and past 32 levels or 1,000 leaves.
func (c Capability) Expr() (Expr, error) {
	if !c.Rich() {
		return Expr{Leaf: c}, nil
	}
	n, err := richdep.Parse(c.Name)
	return exprOf(n), err
}

func exprOf(n richdep.Node) Expr {
	e := Expr{Op: Operator(slices.Index(operatorWords, n.Word)), Leaf: Capability{Name: n.Name}}
	if op, ok := parseOp(n.Comparison); ok {
		e.Leaf.Op, e.Leaf.EVR = op, ParseEVR(n.Version)
	}
	for _, arg := range n.Args {
		e.Args = append(e.Args, exprOf(arg))
	}
	return e
}

// Leaves returns the plain capabilities in e, conditions included, from left to right.
func (e Expr) Leaves() []Capability {
	if e.Op == Leaf {
		return []Capability{e.Leaf}
	}
	var leaves []Capability
	for _, arg := range e.Args {
		leaves = append(leaves, arg.Leaves()...)
	}
	return leaves
}

// String returns e as a spec file spells it.
func (e Expr) String() string {
	if e.Op == Leaf {
		return e.Leaf.String()
	}
	words := []string{e.Args[0].String()}
	for i, arg := range e.Args[1:] {
		word := operatorWords[e.Op]
		if i == 1 && (e.Op == If || e.Op == Unless) {
			word = "else"
		}
		words = append(words, word, arg.String())
	}
	return "(" + strings.Join(words, " ") + ")"
}
