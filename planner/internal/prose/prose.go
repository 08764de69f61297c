// Package prose has the small turns of phrase that messages share.
package prose

import (
	"strconv"
	"strings"
)

// List joins words for a sentence, naming at most four.
func List(words []string) string { return Few(words, 4) }

// Few is List with another limit.
func Few(words []string, most int) string {
	switch n := len(words); {
	case n <= 1:
		return strings.Join(words, "")
	case n > most:
		return strings.Join(words[:most-1], ", ") + " and " + strconv.Itoa(n-most+1) + " more"
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// Number picks the singular or the plural form.
func Number(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// Count is a number with its noun, which takes an s.
func Count(n int, noun string) string { return strconv.Itoa(n) + " " + Number(n, noun, noun+"s") }

// Sentence gives a clause a full stop, and a capital unless it starts with a
// path or a package's name.
func Sentence(clause string) string {
	if first, _, _ := strings.Cut(clause, " "); first != "" && strings.Trim(first, "abcdefghijklmnopqrstuvwxyz'") == "" {
		clause = strings.ToUpper(clause[:1]) + clause[1:]
	}
	return strings.TrimSuffix(clause, ".") + "."
}
