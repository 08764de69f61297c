package ansible

import (
	"errors"
	"regexp"
	"strings"

	"github.com/updrift/updrift/inventory/internal/literal"
	"github.com/updrift/updrift/inventory/internal/value"
)

// The escapes that count in KEY=VALUE: Python's, but for the octal ones.
var pairEscape = regexp.MustCompile(`\\([\\'"abfnrtv]|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8})`)

// readExtra reads one -e: @FILE, a JSON or YAML mapping in braces, or KEY=VALUE words.
func (inv *Inventory) readExtra(option string) (err error) {
	if option == "" {
		return nil
	}
	var defs []*Definition
	switch src := (source{name: "-e", text: option}); option[0] {
	case '@':
		var sealed []File
		defs, sealed, err = inv.readVariablesFile(option[1:])
		inv.extraSealed = append(inv.extraSealed, sealed...)
	case '/', '.':
		err = errors.New("-e: put @ before the name of a file")
	case '{', '[':
		defs, err = inv.readVariables(src)
		for _, d := range defs {
			d.At.Line = 0
		}
	default:
		defs, err = readPairs(src)
	}
	for _, d := range defs {
		d.Extra = true
		inv.merger.set(inv.extra, d)
	}
	return err
}

// readPairs reads KEY=VALUE words, whose values are always strings.
func readPairs(src source) ([]*Definition, error) {
	words, ok := splitPairs(src.text)
	if !ok {
		return nil, errors.New("-e: a quotation mark or Jinja block is not closed")
	}
	var defs []*Definition
	for _, word := range words {
		name, typed, ok := strings.Cut(word, "=")
		if !ok || name == "" {
			// Ansible passes over such a word, so that "-e a = b" sets nothing and says nothing.
			return nil, errors.New("-e: expected KEY=VALUE, a JSON or YAML mapping, or @FILE; put quotes around a value that has spaces")
		}
		text := trim(pairEscape.ReplaceAllStringFunc(typed, func(escape string) string {
			plain, _ := literal.Unescape(escape)
			return plain
		}))
		if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '"' || text[0] == '\'') && text[last-1] != '\\' {
			text = text[1:last]
		}
		defs = append(defs, src.define(trim(name), value.Written(value.OfString(text), 0, typed), 0))
	}
	return defs, nil
}

// splitPairs splits at blanks outside quotes and Jinja blocks, and keeps the quotes.
func splitPairs(s string) (words []string, balanced bool) {
	var quote byte
	depth, start := 0, 0
	for i := 0; i <= len(s); i++ {
		switch two := s[i:min(i+2, len(s))]; {
		case two == "{{" || two == "{%" || two == "{#":
			depth, i = depth+1, i+1
		case depth > 0 && (two == "}}" || two == "%}" || two == "#}"):
			depth, i = depth-1, i+1
		case two == `\"` || two == `\'`:
			i++
		case two == "" || quote == 0 && depth == 0 && (s[i] == ' ' || s[i] == '\n'):
			if word := s[start:i]; word != "" && word != `\` {
				words = append(words, word)
			}
			start = i + 1
		case quote != 0 && s[i] == quote:
			quote = 0
		case quote == 0 && (s[i] == '"' || s[i] == '\''):
			quote = s[i]
		}
	}
	return words, quote == 0 && depth == 0
}
