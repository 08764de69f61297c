package outline

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Span is a run of text in one style.
type Span struct {
	Text string
	Code bool // a name, version or path
	Tone Tone
	// Link is the anchor of an item. Formats with no links ignore it.
	Link string
	// About is set where the text counts or names hosts. A filter recounts them, and hides
	// the line if none is left.
	About *HostSet
}

// HostSet is some hosts, behind a pointer that keeps spans comparable.
type HostSet struct{ Hosts []string }

// CountOf returns a span that counts hosts.
func CountOf(hosts []string) Span {
	return Span{Text: Count(len(hosts), "host"), About: &HostSet{hosts}}
}

// Text is a line of spans.
type Text []Span

// Plain returns a span of prose.
func Plain(s string) Span { return Span{Text: s} }

// Code returns a span that holds a name, a version or a path.
func Code(s string) Span { return Span{Text: s, Code: true} }

func (t Text) String() string {
	var b strings.Builder
	for _, s := range t {
		b.WriteString(s.Text)
	}
	return b.String()
}

// Block is one of Paragraph, Names, OnHosts, List, Table, Comparison and Listing, or a
// Matrix where the writer can draw one.
type Block interface{ block() }

// Paragraph is prose, with an optional label such as "Cause".
// Labels are always the program's own words.
type Paragraph struct {
	Label string
	Text  Text
	// Total is set where the text sums up all hosts, and so is untrue of one.
	Total bool
}

// Names is a labelled list of packages or places, which a format may shorten.
type Names struct {
	Label string
	Names []string
	// Exact is set where the reader has to act on each name, so that they are worth more room.
	Exact bool
}

// OnHosts counts and names some hosts, and holds what is true of them alone.
type OnHosts struct {
	// Label goes before the count, as in "Why, on 3 hosts".
	Label string
	Hosts []string
	// Exact is as for Names.
	Exact bool
	// Again points to where the same hosts were just named, for formats that need not repeat them.
	Again  string
	Blocks []Block
}

// Names returns the line that counts and names the hosts.
func (o OnHosts) Names() Names {
	return Names{Label: strings.TrimSpace(o.Label + " " + Count(len(o.Hosts), "host")), Names: o.Hosts, Exact: o.Exact}
}

// List is bullet points or, as a Chain, numbered lines each of which leads to the next.
type List struct {
	Label string
	Lines []Text
	Chain bool
}

// Table has a cell in each row for each word of Header, and the first cell names the row.
// A row with only one cell is a heading, in the program's own words, for the rows under it.
type Table struct {
	Header []string
	Rows   [][]Span
}

// Comparison is a table for each group of hosts. A format shows as many rows as it has room for.
type Comparison struct {
	Groups []HostTable
}

// HostTable is a table that holds for each of some hosts.
type HostTable struct {
	Hosts []string
	Table Table
	// Urgent counts the leading rows that are bad news, and so are the last to give way.
	Urgent int
}

// Listing is text to be pasted or compared. It is never wrapped.
type Listing struct {
	Label    string
	Language string
	Text     string
	// Commands is Text cut into shell commands, some of which may span lines.
	Commands []string
}

func (Paragraph) block()  {}
func (Names) block()      {}
func (OnHosts) block()    {}
func (List) block()       {}
func (Table) block()      {}
func (Comparison) block() {}
func (Matrix) block()     {}
func (Listing) block()    {}

// Short returns the names that fit in about width characters, at least one, and a count of the rest.
func (n Names) Short(width int) Text {
	if n.Exact {
		width *= 4
	}
	var text Text
	used := 0
	for i, name := range n.Names {
		rest, length := "", utf8.RuneCountInString(name)
		if i < len(n.Names)-1 {
			rest = fmt.Sprintf(" and %d more", len(n.Names)-i-1)
		}
		if i > 0 {
			if used+len(", ")+length+len(rest) > width {
				return append(text, Plain(fmt.Sprintf(" and %d more", len(n.Names)-i)))
			}
			text = append(text, Plain(", "))
			used += len(", ")
		}
		text = append(text, Code(name))
		used += length
	}
	return text
}

// Top lays out at most that many rows, urgent ones first, and says how many more there are.
func (c Comparison) Top(rows int) []Block {
	shown := make([]int, len(c.Groups))
	for i, g := range c.Groups {
		shown[i] = min(rows, g.Urgent)
		rows -= shown[i]
	}
	var blocks []Block
	left, urgentLeft := 0, 0
	for i, g := range c.Groups {
		n := min(shown[i]+rows, len(g.Table.Rows))
		rows -= n - shown[i]
		left, urgentLeft = left+len(g.Table.Rows)-n, urgentLeft+g.Urgent-shown[i]
		if n == 0 {
			continue
		}
		if len(g.Hosts) > 0 {
			blocks = append(blocks, OnHosts{Hosts: g.Hosts}.Names())
		}
		blocks = append(blocks, Table{Header: g.Table.Header, Rows: g.Table.Rows[:n]})
	}
	switch {
	case urgentLeft > 0:
		return append(blocks, Note(fmt.Sprintf("(%s not shown, with %d at fault)", Count(left, "row"), urgentLeft)))
	case left > 0:
		return append(blocks, Note(fmt.Sprintf("(%s not shown)", Count(left, "row"))))
	}
	return blocks
}

// Note returns a paragraph of plain prose.
func Note(s string) Paragraph { return Paragraph{Text: Text{Plain(s)}} }

// Field returns a labelled paragraph of plain prose.
func Field(label, s string) Paragraph { return Paragraph{Label: label, Text: Text{Plain(s)}} }

// Lines returns a line of plain prose for each string.
func Lines(lines []string) []Text {
	texts := make([]Text, len(lines))
	for i, line := range lines {
		texts[i] = Text{Plain(line)}
	}
	return texts
}

// Count returns a number with its noun, as in "1 host" and "2 fixes".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "ry"):
		return fmt.Sprintf("%d %sies", n, strings.TrimSuffix(noun, "y"))
	case strings.HasSuffix(noun, "x"):
		return fmt.Sprintf("%d %ses", n, noun)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
