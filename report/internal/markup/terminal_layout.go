package markup

import (
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/updrift/updrift/report/internal/outline"
)

// columns is the width of s on a screen, without its colour sequences.
func columns(s string) int {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return len(s)
	}
	return twwidth.WidthNoCache(s)
}

// wrap fills lines with text: the first after prefix, the others after hang.
// It breaks only at spaces, so that a name can be copied.
func (t Terminal) wrap(prefix, hang string, text outline.Text) string {
	var out strings.Builder
	line, used, fresh := prefix, columns(prefix), true
	for _, word := range t.words(text) {
		n := columns(word)
		if !fresh {
			line, used = line+" ", used+1
		}
		if used+n > t.Width && used > len(hang) && (!fresh || len(hang)+n <= t.Width) {
			out.WriteString(strings.TrimRight(line, " ") + "\n")
			line, used = hang, len(hang)
		}
		line, used, fresh = line+word, used+n, false
	}
	return out.String() + strings.TrimRight(line, " ") + "\n"
}

// words splits text at its spaces, and paints each word by itself so that no colour spans lines.
func (t Terminal) words(text outline.Text) []string {
	var painted strings.Builder
	for _, s := range text {
		for i, word := range strings.Split(visible(s.Text), " ") {
			if i > 0 {
				painted.WriteByte(' ')
			}
			painted.WriteString(t.paint(toneStyle(s.Tone), word))
		}
	}
	return strings.FieldsFunc(painted.String(), func(r rune) bool { return r == ' ' })
}

// indentable reports whether a listing still means the same once indented.
// A shell's here-document does not, nor does a quotation that spans lines.
func indentable(language, text string) bool {
	if language != "sh" {
		return true
	}
	for line := range strings.SplitSeq(text, "\n") {
		if strings.HasPrefix(line, "#") {
			continue
		}
		if _, err := shellquote.Split(strings.TrimSuffix(line, ` \`)); err != nil || strings.Contains(line, "<<") {
			return false
		}
	}
	return true
}
