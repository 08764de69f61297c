// Package markup writes an outline in each format, with that format's escaping and size limit.
package markup

import (
	"fmt"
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

// fit writes the document in at most limit bytes, which is at most as many characters however
// the destination counts them. It leaves out whole items, and says which.
func fit(d outline.Document, in dialect, limit int) string {
	head := in.head(d)
	footer := ""
	if d.Footer != "" {
		footer = in.blocks(paragraph(d.Footer))
	}
	b := budget(limit - len(head) - len(footer) - noticeRoom)

	var out strings.Builder
	var omitted []string
	out.WriteString(head)
	lead := shrink(d.Lead, leadRows, func(blocks []outline.Block) bool { return len(in.blocks(blocks)) <= limit/3 })
	cut := false
	for _, block := range lead {
		if text := in.blocks([]outline.Block{block}); b.spend(len(text)) {
			out.WriteString(text)
		} else {
			cut = true
		}
	}
	if cut {
		omitted = append(omitted, "part of the summary")
	}

	sections := shownSections(d.Sections, in.folds())
	for i, kept := range choose(sections, in, limit/rowShare, &b) {
		if len(kept) > 0 {
			out.WriteString(in.section(sections[i], strings.Join(kept, "")))
		}
		if len(kept) < len(sections[i].Items) {
			omitted = append(omitted, sections[i].CountFrom(len(kept)))
		}
	}
	if len(omitted) > 0 {
		footer = in.blocks(leftOut(omitted...)) + footer
	}
	return strings.TrimRight(strings.TrimRight(out.String(), "\n")+"\n\n"+footer, "\n") + "\n"
}

func leftOut(what ...string) []outline.Block {
	return paragraph("Left out to fit: " + strings.Join(what, ", ") + ". The HTML and JSON reports have everything.")
}

// choose returns each section's leading items that the budget allows, written out.
func choose(sections []outline.Section, in dialect, rows int, b *budget) [][]string {
	kept := make([][]string, len(sections))
	take := func(i, upTo int) {
		s := sections[i]
		for len(kept[i]) < min(upTo, len(s.Items)) {
			item := s.Items[len(kept[i])]
			item.Blocks = clip(item.Blocks, rows)
			text := in.item(item)
			cost := len(text)
			if len(kept[i]) == 0 {
				cost += len(in.section(s, ""))
			}
			if !b.spend(cost) {
				return
			}
			kept[i] = append(kept[i], text)
		}
	}
	for i, s := range sections {
		if s.Weight == outline.Essential {
			take(i, 1)
		}
	}
	for _, weight := range []outline.Weight{outline.Essential, outline.Notable, outline.Detail, outline.Bulky} {
		for i, s := range sections {
			if s.Weight == weight {
				take(i, len(s.Items))
			}
		}
	}
	return kept
}

type budget int

func (b *budget) spend(n int) bool {
	if n > int(*b) {
		return false
	}
	*b -= budget(n)
	return true
}

// shrink lays out the lead with the most comparison rows, from one to most, for which it fits.
func shrink(lead []outline.Block, most int, fits func([]outline.Block) bool) []outline.Block {
	for rows := most; ; rows-- {
		if blocks := expand(lead, rows); rows <= 1 || fits(blocks) {
			return blocks
		}
	}
}

// expand replaces each comparison by its first rows.
func expand(blocks []outline.Block, rows int) []outline.Block {
	var out []outline.Block
	for _, b := range blocks {
		if c, ok := b.(outline.Comparison); ok {
			out = append(out, c.Top(rows)...)
		} else {
			out = append(out, b)
		}
	}
	return out
}

// clip shortens long tables and lists, so that one of them cannot crowd out its whole item.
func clip(blocks []outline.Block, rows int) []outline.Block {
	var out []outline.Block
	for _, block := range expand(blocks, rows) {
		over := 0
		switch b := block.(type) {
		case outline.Table:
			if len(b.Rows) > rows+1 {
				for _, row := range b.Rows[rows:] {
					over += min(len(row)-1, 1) // headings do not count
				}
				block = outline.Table{Header: b.Header, Rows: b.Rows[:rows]}
			}
		case outline.List:
			if len(b.Lines) > rows+1 && !b.Chain {
				over, block = len(b.Lines)-rows, outline.List{Label: b.Label, Lines: b.Lines[:rows]}
			}
		}
		if out = append(out, block); over > 0 {
			out = append(out, outline.Note(fmt.Sprintf("... and %d more.", over)))
		}
	}
	return out
}

func shownSections(sections []outline.Section, bulky bool) []outline.Section {
	return slices.DeleteFunc(slices.Clone(sections), func(s outline.Section) bool {
		return s.Weight == outline.Bulky && !bulky || len(s.Items) == 0
	})
}

func paragraph(s string) []outline.Block { return []outline.Block{outline.Note(s)} }

// heading is an item's title with its badge in front, as one line of raw text.
func heading(i outline.Item) string {
	if i.Badge.Word == "" {
		return i.Title
	}
	return strings.TrimSpace(strings.ToUpper(i.Badge.Word) + " " + i.Title)
}

// subtitle is the line under the verdict.
func subtitle(d outline.Document) string {
	if d.Tally == "" {
		return d.Title
	}
	return d.Title + ": " + d.Tally
}
