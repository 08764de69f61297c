// Package compose decides what a report says, and in what order: it turns a plan, a diff or a
// verification into an outline.
package compose

import (
	"strings"
	"unicode/utf8"

	"github.com/updrift/updrift/report/internal/outline"
)

// leadLength bounds a sentence of the lead. Its full text is further down.
const leadLength = 600

// brief cuts s to n characters, between words if it can.
func brief(s string, n int) string {
	if utf8.RuneCountInString(s) <= n {
		return s
	}
	s = string([]rune(s)[:n])
	if i := strings.LastIndexByte(s, ' '); i > len(s)/2 {
		s = s[:i+1]
	}
	return s + "..."
}

func few(names []string, width int) string { return outline.Names{Names: names}.Short(width).String() }

func commas(parts ...string) string { return strings.Join(distinct(parts), ", ") }

// series reads "a, b and c".
func series(parts []string) string {
	if n := len(parts) - 1; n > 0 {
		return strings.Join(parts[:n], ", ") + " and " + parts[n]
	}
	return strings.Join(parts, "")
}

func capital(s string) string {
	_, size := utf8.DecodeRuneInString(s)
	return strings.ToUpper(s[:size]) + s[size:]
}

// counted is outline.Count, or nothing for none.
func counted(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return outline.Count(n, noun)
}

// codeOr is a cell that holds s or, if that is empty, says so in words.
func codeOr(s, absent string) outline.Span {
	if s == "" {
		return outline.Plain(absent)
	}
	return outline.Code(s)
}

// blocks collects an item's blocks, and leaves out those that would be empty.
type blocks []outline.Block

func (b *blocks) add(more ...outline.Block) { *b = append(*b, more...) }

func (b *blocks) field(label, text string) {
	if text != "" {
		b.add(outline.Field(label, text))
	}
}

func (b *blocks) names(label string, names []string) {
	if len(names) > 0 {
		b.add(outline.Names{Label: label, Names: names})
	}
}

func (b *blocks) hosts(hosts []string) { b.onHosts("", hosts) }

// onHosts names hosts behind a label that leads up to their count, such as "Fails on".
func (b *blocks) onHosts(label string, hosts []string) {
	if len(hosts) > 0 {
		b.add(outline.OnHosts{Label: label, Hosts: hosts})
	}
}

func (b *blocks) list(label string, lines []string) {
	if len(lines) == 1 {
		b.field(label, lines[0])
	} else if len(lines) > 1 {
		b.add(outline.List{Label: label, Lines: outline.Lines(lines)})
	}
}

func (b *blocks) table(rows [][]outline.Span, header ...string) {
	if len(rows) > 0 {
		b.add(outline.Table{Header: header, Rows: rows})
	}
}

func (b *blocks) listing(label, language string, lines ...string) {
	if text := strings.Join(lines, "\n"); text != "" {
		l := outline.Listing{Label: label, Language: language, Text: text}
		if language == "sh" {
			l.Commands = lines
		}
		b.add(l)
	}
}

// screen collects the parts of a one-screen report, and leaves out those that would be empty.
type screen []outline.Part

func (s *screen) add(b ...outline.Block) {
	if len(b) > 0 {
		*s = append(*s, outline.Part{Blocks: b})
	}
}

// spare adds a part that goes when room is short.
func (s *screen) spare(b ...outline.Block) {
	if len(b) > 0 {
		*s = append(*s, outline.Part{Blocks: b, Spare: true})
	}
}

func bulletSection(title, noun string, weight outline.Weight, lines []string) outline.Section {
	items := each(lines, func(line string) outline.Item { return outline.Bullet(outline.Plain(line)) })
	return outline.Section{Title: title, Noun: noun, Weight: weight, Items: items}
}
