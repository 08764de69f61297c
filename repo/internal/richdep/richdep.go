// Package richdep parses rpm's boolean dependencies, such as "(a >= 1 if (b or c))".
package richdep

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Limits on one expression.
const (
	MaxDepth  = 32
	MaxLeaves = 1000
)

// Node is a plain dependency, or a word that joins others.
type Node struct {
	Word string // and, or, if, unless, with or without; empty for a plain dependency
	Args []Node // for if and unless: the consequence, the condition, and perhaps the else

	Name, Comparison, Version string
}

// Parse reads an expression in parentheses.
func Parse(text string) (Node, error) {
	p := parser{rest: text}
	n, err := p.operand(0)
	if err == nil && strings.TrimSpace(p.rest) != "" {
		err = errors.New("text follows its last parenthesis")
	}
	if err != nil {
		return Node{}, fmt.Errorf("cannot read the dependency %.120q: %w", text, err)
	}
	return n, nil
}

// Names appends the name of each plain dependency in n.
func (n Node) Names(to []string) []string {
	if n.Word == "" {
		return append(to, n.Name)
	}
	for _, arg := range n.Args {
		to = arg.Names(to)
	}
	return to
}

type parser struct {
	rest   string
	leaves int
}

const blanks = " \t\r\n"

func (p *parser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, blanks), prefix)
	return found
}

// word ends at a blank, or at a parenthesis that it did not open: perl(A::B) is one word.
func (p *parser) word() string {
	s, n := strings.TrimLeft(p.rest, blanks), 0
	for open := 0; n < len(s) && strings.IndexByte(blanks, s[n]) < 0 && (s[n] != ')' || open > 0); n++ {
		switch s[n] {
		case '(':
			open++
		case ')':
			open--
		}
	}
	p.rest = s[n:]
	return s[:n]
}

func (p *parser) operand(depth int) (Node, error) {
	if !p.take("(") {
		return p.leaf()
	}
	if depth == MaxDepth {
		return Node{}, fmt.Errorf("it nests deeper than the limit of %d", MaxDepth)
	}
	var n Node
	for {
		arg, err := p.operand(depth + 1)
		if err != nil {
			return n, err
		}
		if n.Args = append(n.Args, arg); p.take(")") {
			if n.Word == "" {
				return arg, nil
			}
			return n, nil
		}
		if err := n.join(p.word()); err != nil {
			return n, err
		}
	}
}

// join checks the word that stands before n's next argument, by rpm's grammar.
func (n *Node) join(word string) error {
	switch {
	case word == "":
		return errors.New("a parenthesis is not closed")
	case n.Word == "" && slices.Contains([]string{"and", "or", "if", "unless", "with", "without"}, word):
		n.Word = word
	case word == n.Word && (word == "and" || word == "or" || word == "with"):
	case word == "else" && len(n.Args) == 2 && (n.Word == "if" || n.Word == "unless"):
	default:
		return fmt.Errorf("%.20q is out of place", word)
	}
	return nil
}

var comparisons = map[string]string{"<": "<", "<=": "<=", "=<": "<=", "=": "=", "==": "=", ">=": ">=", "=>": ">=", ">": ">"}

func (p *parser) leaf() (Node, error) {
	n := Node{Name: p.word()}
	if p.leaves++; p.leaves > MaxLeaves {
		return n, fmt.Errorf("it has more than the limit of %d parts", MaxLeaves)
	}
	if n.Name == "" {
		return n, errors.New("a name is missing")
	}
	before := p.rest
	if n.Comparison = comparisons[p.word()]; n.Comparison == "" {
		p.rest = before
	} else if n.Version = p.word(); n.Version == "" {
		return n, errors.New("a version is missing")
	}
	return n, nil
}
