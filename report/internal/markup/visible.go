package markup

import (
	"strconv"
	"strings"
	"unicode"
)

// visible spells out, as Go does, whatever a reader would not see as text: line ends, terminal
// escapes, changes of writing direction. Every writer starts with it. A byte that is not UTF-8
// becomes U+FFFD, as it does in a saved plan.
func visible(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for _, r := range s {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// visibleLines is visible for a listing, which keeps its lines and tabs.
func visibleLines(s string) string {
	lines := strings.Split(strings.TrimRight(s, "\n"), "\n")
	for i, line := range lines {
		cells := strings.Split(line, "\t")
		for j, cell := range cells {
			cells[j] = visible(cell)
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return strings.Join(lines, "\n")
}
