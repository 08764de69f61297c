package markup

import (
	"slices"
	"strings"

	"github.com/updrift/updrift/report/internal/outline"
)

// A dialect is a format that is read from top to bottom.
// Each method returns text that can be joined to any other's with nothing between.
type dialect interface {
	head(d outline.Document) string
	section(s outline.Section, items string) string
	item(i outline.Item) string
	blocks(b []outline.Block) string
	folds() bool
}

const (
	// leadRows bounds the comparison at the top of a ticket.
	leadRows = 30
	// noticeRoom is kept free for saying what was left out.
	noticeRoom = 320
	// rowShare is the bytes of a format's limit that buy one more row in each list and table.
	rowShare = 600
)

type budget int

func (b *budget) spend(n int) bool {
	if n > int(*b) {
		return false
	}
	*b -= budget(n)
	return true
}

// ticket is a document on its way into a limited space.
type ticket struct {
	in       dialect
	room     budget
	rows     int
	sections []outline.Section
	// placed holds each section's items as written, or "" for one that is left out.
	placed [][]string
	opened []bool
	// abridged is set once an item stands as its gist.
	abridged bool
}

// fit writes the document in at most limit bytes, which is at most as many characters however
// the destination counts them. It leaves out whole items, and says which.
func fit(d outline.Document, in dialect, limit int) string {
	limit = rowsOf(d, limit)
	head, footer := in.head(d), in.blocks(paragraph(d.Footer))
	t := ticket{in: in, room: budget(limit - len(head) - len(footer) - noticeRoom), rows: limit / rowShare}
	t.sections = shownSections(d.Sections, in.folds())
	t.opened = make([]bool, len(t.sections))
	for _, s := range t.sections {
		t.placed = append(t.placed, make([]string, len(s.Items)))
	}

	// The lead at its shortest comes first, then what is to be kept, then the lead's rows.
	lead, whole := t.lead(d.Lead, 1)
	t.placeKept()
	for rows := leadRows; whole && rows > 1; rows-- {
		if longer := in.blocks(clip(d.Lead, rows)); len(longer) <= limit/3 && t.room.spend(len(longer)-len(lead)) {
			lead = longer
			break
		}
	}
	t.placeRest()

	body, omitted := t.body()
	if !whole {
		omitted = slices.Insert(omitted, 0, "part of the summary")
	}
	if len(omitted) > 0 {
		footer = in.blocks(paragraph("Left out to fit: "+strings.Join(omitted, ", ")+". The HTML and JSON reports have everything.")) + footer
	}
	return strings.TrimRight(strings.TrimRight(head+lead+body, "\n")+"\n\n"+footer, "\n") + "\n"
}

func (t *ticket) lead(blocks []outline.Block, rows int) (text string, whole bool) {
	whole = true
	for _, block := range clip(blocks, rows) {
		if written := t.in.blocks([]outline.Block{block}); t.room.spend(len(written)) {
			text += written
		} else {
			whole = false
		}
	}
	return text, whole
}

// place writes an item with the given blocks, in place of any earlier form of it, if there is room.
func (t *ticket) place(section, item int, blocks []outline.Block) bool {
	s := t.sections[section]
	written := s.Items[item]
	written.Blocks = clip(blocks, t.rows)
	text := t.in.item(written)
	cost := len(text) - len(t.placed[section][item])
	if !t.opened[section] {
		cost += len(t.in.section(s, ""))
	}
	if !t.room.spend(cost) {
		return false
	}
	t.placed[section][item], t.opened[section] = text, true
	return true
}

// placeKept finds room for the gist of every item to keep, before it does for the whole of any.
func (t *ticket) placeKept() {
	for _, gist := range []bool{true, false} {
		for i, s := range t.sections {
			for j, item := range s.Items {
				switch {
				case !item.Keep:
				case gist && item.Gist != nil:
					t.place(i, j, item.Gist)
				case !gist && !t.place(i, j, item.Blocks):
					t.abridged = t.abridged || t.placed[i][j] != ""
				}
			}
		}
	}
}

// placeRest takes each section's leading items, as far as the budget allows.
func (t *ticket) placeRest() {
	take := func(i int, items []outline.Item) {
		for j, item := range items {
			if t.placed[i][j] != "" || t.place(i, j, item.Blocks) {
				continue
			}
			if item.Gist == nil || !t.place(i, j, item.Gist) {
				return
			}
			t.abridged = true
		}
	}
	for i, s := range t.sections {
		if s.Weight == outline.Essential {
			take(i, s.Items[:1])
		}
	}
	for _, weight := range []outline.Weight{outline.Essential, outline.Notable, outline.Detail, outline.Bulky} {
		for i, s := range t.sections {
			if s.Weight == weight {
				take(i, s.Items)
			}
		}
	}
}

func (t *ticket) body() (text string, omitted []string) {
	for i, s := range t.sections {
		if t.opened[i] {
			text += t.in.section(s, strings.Join(t.placed[i], ""))
		}
		left := outline.Section{Noun: s.Noun}
		for j, item := range s.Items {
			if t.placed[i][j] == "" {
				left.Items = append(left.Items, item)
			}
		}
		if len(left.Items) > 0 {
			omitted = append(omitted, left.CountFrom(0))
		}
	}
	if t.abridged {
		omitted = append(omitted, "some detail of what is shown")
	}
	return text, omitted
}
