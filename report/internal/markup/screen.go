package markup

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/report/internal/outline"
)

// screenLines bounds the terminal's report, for any fleet.
const screenLines = 50

// allowance is how much of each kind of block a screen shows.
type allowance struct {
	rows   int // of a table
	points int // of a list
	links  int // of a chain
	prose  int // lines of a paragraph, point or link
	// listing is the most lines of a listing that is shown. Half a command is worse than none.
	listing int
	// dropped is how many spare parts are left out.
	dropped int
}

// allowances tightens one thing at a time, starting with what is missed least.
func allowances(spare int) []allowance {
	a := allowance{rows: 32, points: 6, links: 8, prose: 8, listing: screenLines}
	all := []allowance{a}
	move := func(field *int, to int) {
		for *field != to {
			if *field > to {
				*field--
			} else {
				*field++
			}
			all = append(all, a)
		}
	}
	move(&a.rows, 12)
	move(&a.points, 3)
	move(&a.dropped, spare)
	move(&a.rows, 5)
	move(&a.prose, 4)
	move(&a.links, 3)
	move(&a.points, 1)
	move(&a.rows, 3)
	move(&a.links, 2)
	move(&a.listing, 4)
	move(&a.prose, 2)
	move(&a.rows, 1)
	move(&a.listing, 0)
	return all
}

// screen writes as much of the document's Screen as fits, and how to see the rest.
func (t Terminal) screen(d outline.Document) string {
	parts := d.Screen
	if parts == nil {
		parts = partsOf(d.Lead)
	}
	spare := 0
	for _, part := range parts {
		if part.Spare {
			spare++
		}
	}
	head, closing, verdict := t.head(d), t.moreToSee(d), t.verdict(d)
	room := screenLines - lineCount(head+closing+verdict)
	var body string
	ladder := allowances(spare)
	for i, a := range ladder {
		clipped := a.clip(parts, spare)
		if leastLines(clipped) > room && i < len(ladder)-1 { // laying out a table is slow
			continue
		}
		if body = t.parts(clipped, a); lineCount(body) <= room {
			break
		}
	}
	if lineCount(body) > room { // on a very narrow terminal
		body = strings.Join(strings.SplitAfter(body, "\n")[:max(room, 0)], "")
	}
	if text := head + body + closing; lineCount(text) <= firstScreen {
		return text
	}
	return head + body + closing + verdict
}

func lineCount(text string) int { return strings.Count(text, "\n") }

// clip returns the blocks of each part that stays, with their rows and lines cut down.
func (a allowance) clip(parts []outline.Part, spare int) [][]outline.Block {
	var clipped [][]outline.Block
	for _, part := range parts {
		if part.Spare {
			if spare--; spare < a.dropped {
				continue
			}
		}
		clipped = append(clipped, clipTo(part.Blocks, a.rows, a.points, a.links))
	}
	return clipped
}

// leastLines is what the parts would take if nothing wrapped.
func leastLines(parts [][]outline.Block) int {
	n := len(parts)
	for _, block := range slices.Concat(parts...) {
		switch b := block.(type) {
		case outline.Table:
			n += len(b.Rows)
		case outline.List:
			n += len(b.Lines)
		default:
			n++
		}
	}
	return n
}

func (t Terminal) parts(parts [][]outline.Block, a allowance) string {
	var out strings.Builder
	for _, blocks := range parts {
		out.WriteString("\n")
		for i, block := range blocks {
			if names, named := block.(outline.Names); named && i > 0 && isTable(blocks[i-1]) {
				out.WriteString("\n")
			} else if named && a.rows < 12 {
				names.Exact = false
				block = names
			}
			out.WriteString(t.blocks([]outline.Block{t.shorten(block, a)}, ""))
		}
	}
	return out.String()
}

func isTable(b outline.Block) bool {
	_, ok := b.(outline.Table)
	return ok
}

func (t Terminal) shorten(block outline.Block, a allowance) outline.Block {
	// A wrapped line has a margin on the left, and a ragged one on the right.
	room := a.prose * (t.Width - 12)
	switch b := block.(type) {
	case outline.Paragraph:
		b.Text = cutText(b.Text, room)
		return b
	case outline.List:
		b.Lines = slices.Clone(b.Lines)
		for i, line := range b.Lines {
			b.Lines[i] = cutText(line, room)
		}
		return b
	case outline.Listing:
		if n := lineCount(visibleLines(b.Text)) + 1; n > a.listing {
			return outline.Field(b.Label, outline.Count(n, "line")+", which --verbose shows.")
		}
	}
	return block
}

// cutText ends a text at the last word that fits in room bytes.
func cutText(text outline.Text, room int) outline.Text {
	for i, s := range text {
		if s.Text = visible(s.Text); len(s.Text) > room {
			s.Text = s.Text[:max(strings.LastIndexByte(s.Text[:room], ' '), 0)] + " ..."
			return append(slices.Clone(text[:i]), s)
		}
		room -= len(s.Text)
	}
	return text
}

// moreToSee counts what matters most of the whole report.
func (t Terminal) moreToSee(d outline.Document) string {
	var counts []string
	for _, s := range shownSections(d.Sections, false) {
		if s.Weight != outline.Detail && !s.Quiet && len(counts) < 3 {
			counts = append(counts, s.CountFrom(0))
		}
	}
	text := "--verbose prints everything"
	if len(counts) > 0 {
		text += ": " + strings.Join(counts, ", ")
	}
	return "\n" + t.blocks([]outline.Block{outline.Field("More", text+".")}, "")
}
