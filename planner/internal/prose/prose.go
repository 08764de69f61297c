// Package prose has the small turns of phrase that messages share.
package prose

import (
	"strconv"
	"strings"
)

// List joins words for a sentence, naming at most four.
func List(words []string) string {
	const most = 4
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

// Sentence ends a clause with a full stop, unless it has one. It adds no
// capital, since many start with a name.
func Sentence(clause string) string { return strings.TrimSuffix(clause, ".") + "." }
