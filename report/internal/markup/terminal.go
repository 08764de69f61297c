package markup

import (
	"math"
	"strings"

	"github.com/updrift/updrift/report/internal/outline"
)

const (
	// firstScreen is the lines of a 24-line terminal that a pager leaves.
	firstScreen = 23
	// mostItems and mostDetails bound a section, so that a fleet's report can still be scrolled.
	mostItems, mostDetails = 100, 10
)

// Terminal writes for a fixed-width screen. Prose is wrapped to width; listings never are.
func Terminal(d outline.Document, width int, colour bool) string {
	t := terminal{width: width, colour: colour}
	var b strings.Builder
	if len(d.Trace) > 0 {
		b.WriteString(visibleLines(strings.Join(d.Trace, "\n")) + "\n\n")
	}
	b.WriteString(t.lead(d, shrink(d.Lead, firstScreen, func(blocks []outline.Block) bool {
		return strings.Count(t.lead(d, blocks), "\n") <= firstScreen
	})))
	for _, s := range shownSections(d.Sections, false) {
		b.WriteString(t.section(s))
	}
	if closing := t.blocks(closingNotes(d), ""); closing != "" {
		b.WriteString("\n" + closing)
	}
	// The end of a long report is what stays on the screen.
	if strings.Count(b.String(), "\n") > firstScreen {
		b.WriteString("\n" + t.verdict(d))
	}
	return b.String()
}

func (t terminal) verdict(d outline.Document) string {
	return t.wrap(t.badge(d.Verdict)+": ", "", outline.Text{outline.Plain(d.Meaning)})
}

func closingNotes(d outline.Document) []outline.Block {
	var notes []outline.Block
	var elsewhere []string
	for _, s := range shownSections(d.Sections, true) {
		if s.Weight == outline.Bulky {
			elsewhere = append(elsewhere, s.Title)
		}
	}
	if len(elsewhere) > 0 && len(d.Trace) == 0 {
		notes = paragraph("With --format html or markdown: " + strings.Join(elsewhere, "; ") + ".")
	}
	if d.Footer != "" {
		notes = append(notes, outline.Note(d.Footer))
	}
	return notes
}

type terminal struct {
	width  int
	colour bool
}

// A style is the parameters of an SGR escape sequence.
type style string

const bold style = "1"

func toneStyle(tone outline.Tone) style {
	return [...]style{outline.Neutral: "", outline.Good: "32", outline.Caution: "33", outline.Bad: "31"}[tone]
}

func (t terminal) paint(s style, text string) string {
	if !t.colour || s == "" || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func (t terminal) badge(b outline.Badge) string {
	s := bold
	if b.Tone != outline.Neutral {
		s += ";" + toneStyle(b.Tone)
	}
	return t.paint(s, visible(strings.ToUpper(b.Word)))
}

// lead writes the verdict and the lead, with a blank line before each labelled part.
func (t terminal) lead(d outline.Document, blocks []outline.Block) string {
	out := t.verdict(d) + t.blocks(paragraph(subtitle(d)), "")
	for i, block := range blocks {
		if i == 0 || startsPart(blocks[i-1], block) {
			out += "\n"
		}
		out += t.blocks([]outline.Block{block}, "")
	}
	return out
}

func startsPart(previous, block outline.Block) bool {
	switch b := block.(type) {
	case outline.Paragraph:
		return b.Label != ""
	case outline.Table:
		_, named := previous.(outline.Names)
		return !named
	case outline.Listing:
		return b.Label != ""
	}
	return true
}

func (t terminal) section(s outline.Section) string {
	var out strings.Builder
	out.WriteString("\n" + t.paint(bold, s.Title) + "\n" + strings.Repeat("=", len(s.Title)) + "\n")
	for i, item := range s.Items {
		if i > 0 && !item.IsBullet() {
			out.WriteString("\n")
		}
		if i == mostItems || i == mostDetails && s.Weight == outline.Detail && !item.IsBullet() {
			out.WriteString(t.blocks(leftOut(s.CountFrom(i)), ""))
			break
		}
		out.WriteString(t.item(item))
	}
	return out.String()
}

func (t terminal) item(i outline.Item) string {
	if i.IsBullet() {
		return t.blocks(i.Blocks, "")
	}
	prefix := ""
	if i.Badge.Word != "" {
		prefix = t.badge(i.Badge) + " "
	}
	return t.wrap(prefix, "  ", outline.Text{outline.Plain(i.Title)}) + t.blocks(i.Blocks, "  ")
}

func (t terminal) blocks(blocks []outline.Block, indent string) string {
	var out strings.Builder
	for _, block := range expand(blocks, math.MaxInt32) {
		switch b := block.(type) {
		case outline.Paragraph:
			hang := indent
			if b.Label != "" {
				hang += "  "
			}
			out.WriteString(t.wrap(indent+t.label(b.Label), hang, b.Text))
		case outline.Names:
			prefix := indent + t.label(b.Label)
			out.WriteString(t.wrap(prefix, indent+"  ", b.Short(t.width-columns(prefix))))
		case outline.List:
			out.WriteString(t.list(b, indent))
		case outline.Table:
			out.WriteString(t.table(b, indent))
		case outline.Listing:
			out.WriteString(t.listing(b, indent))
		}
	}
	return out.String()
}

func (t terminal) label(label string) string {
	if label == "" {
		return ""
	}
	return t.paint(bold, visible(label)+":") + " "
}

func (t terminal) list(l outline.List, indent string) string {
	var out strings.Builder
	if l.Label != "" {
		out.WriteString(t.wrap(indent+t.label(l.Label), "", nil))
		indent += "  "
	}
	for i, text := range l.Lines {
		m := marker(l, i)
		out.WriteString(t.wrap(indent+m, indent+strings.Repeat(" ", len(m)), text))
	}
	return out.String()
}

func (t terminal) listing(l outline.Listing, indent string) string {
	var out strings.Builder
	if l.Label != "" {
		out.WriteString(t.wrap(indent+t.label(l.Label), "", nil))
	}
	text := visibleLines(l.Text)
	indent += "  "
	if !indentable(l.Language, text) {
		indent = ""
	}
	for line := range strings.SplitSeq(text, "\n") {
		out.WriteString(indent + line + "\n")
	}
	return out.String()
}
