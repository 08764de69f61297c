package markup

import (
	"bufio"
	"io"
	"strings"

	"github.com/updrift/updrift/report/internal/outline"
)

// Terminal writes for a fixed-width screen. Prose is wrapped to Width; listings never are.
type Terminal struct {
	Width  int
	Colour bool
	// Verbose asks for everything, in place of one screen.
	Verbose bool
}

// firstScreen is the lines of a 24-line terminal that a pager leaves.
const firstScreen = 23

// Write writes a report.
func (t Terminal) Write(w io.Writer, d outline.Document) error {
	out := bufio.NewWriter(w) // keeps the first error for Flush
	put := func(s string) { _, _ = out.WriteString(s) }
	if len(d.Trace) > 0 {
		put(visibleLines(strings.Join(d.Trace, "\n")) + "\n\n")
	}
	if !t.Verbose && !d.Whole {
		put(t.screen(d))
		return out.Flush()
	}
	put(t.head(d))
	for _, part := range partsOf(expand(d.Lead, unlimited)) {
		put("\n" + t.blocks(part.Blocks, ""))
	}
	for _, s := range shownSections(d.Sections, len(d.Trace) == 0) {
		put("\n" + t.paint(bold, s.Title) + "\n" + strings.Repeat("=", len(s.Title)) + "\n")
		for i, item := range s.Items {
			if i > 0 && !item.IsBullet() {
				put("\n")
			}
			put(t.item(item))
		}
	}
	// The end of a long report is what stays on the screen.
	if d.Verdict.Word != "" {
		put("\n" + t.blocks(paragraph(d.Footer), "") + t.verdict(d))
	}
	return out.Flush()
}

// Passages writes runs of blocks, with a blank line between them and no verdict.
func (t Terminal) Passages(passages [][]outline.Block) string {
	written := make([]string, len(passages))
	for i, blocks := range passages {
		written[i] = t.blocks(blocks, "")
	}
	return strings.Join(written, "\n")
}

func (t Terminal) head(d outline.Document) string {
	return t.verdict(d) + t.blocks(paragraph(subtitle(d)), "")
}

func (t Terminal) verdict(d outline.Document) string {
	if d.Verdict.Word == "" {
		return t.blocks(paragraph(d.Title), "")
	}
	return t.wrap(t.strong(d.Verdict.Tone, d.Headline())+": ", "  ", outline.Text{outline.Plain(d.Meaning)})
}

// A style is the parameters of an SGR escape sequence.
type style string

const bold style = "1"

func toneStyle(tone outline.Tone) style {
	return [...]style{outline.Neutral: "", outline.Good: "32", outline.Caution: "33", outline.Bad: "31"}[tone]
}

func (t Terminal) paint(s style, text string) string {
	if !t.Colour || s == "" || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func (t Terminal) strong(tone outline.Tone, text string) string {
	s := bold
	if tone != outline.Neutral {
		s += ";" + toneStyle(tone)
	}
	return t.paint(s, visible(text))
}

// partsOf cuts a lead where a blank line belongs: before each labelled block.
func partsOf(lead []outline.Block) []outline.Part {
	var parts []outline.Part
	for i, block := range lead {
		if i == 0 || startsPart(lead[i-1], block) {
			parts = append(parts, outline.Part{})
		}
		last := &parts[len(parts)-1]
		last.Blocks = append(last.Blocks, block)
	}
	return parts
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

func (t Terminal) item(i outline.Item) string {
	if i.IsBullet() {
		return t.blocks(i.Blocks, "")
	}
	prefix := ""
	if i.Badge.Word != "" {
		prefix = t.strong(i.Badge.Tone, strings.ToUpper(i.Badge.Word)) + " "
	}
	return t.wrap(prefix, "  ", outline.Text{outline.Plain(i.Title)}) + t.blocks(i.Blocks, "  ")
}

func (t Terminal) blocks(blocks []outline.Block, indent string) string {
	var out strings.Builder
	for _, block := range expand(blocks, unlimited) {
		switch b := block.(type) {
		case outline.Paragraph:
			hang := indent
			if b.Label != "" {
				hang += "  "
			}
			out.WriteString(t.wrap(indent+t.label(b.Label), hang, b.Text))
		case outline.Names:
			prefix, room := indent+t.label(b.Label), unlimited
			if !t.Verbose {
				room = t.Width - columns(prefix)
			}
			out.WriteString(t.wrap(prefix, indent+"  ", b.Short(room)))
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

func (t Terminal) label(label string) string {
	if label == "" {
		return ""
	}
	return t.paint(bold, visible(label)+":") + " "
}

func (t Terminal) list(l outline.List, indent string) string {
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

func (t Terminal) listing(l outline.Listing, indent string) string {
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
