// Package outline is the shape of a report for people, apart from any markup.
// It holds raw text: escaping is the business of each format's writer.
package outline

import "strings"

// Document is a whole report.
type Document struct {
	Title   string // what was planned, compared or verified
	Verdict Badge  // absent from a report that judges nothing
	// Warnings is how many the report has. The first line says so.
	Warnings int
	Meaning  string // the verdict as a sentence
	Tally    string // counts of hosts and findings

	// Hosts are those that the report covers, whether or not it names them.
	Hosts []string

	// Trace is printed on a terminal before all else, so that it can be compared with a log.
	Trace []string
	// Lead is what a reader needs in order to decide: the cause, the packages, the first fix.
	Lead []Block
	// Screen is the terminal's report unless all is asked for, in place of Lead and Sections.
	// It may be of any length: its tables, lists and prose are shortened until it fits.
	// With none, the lead is used.
	Screen []Part
	// Matrix is drawn only by formats that have room for it.
	Matrix   *Matrix
	Sections []Section
	// Footer survives every cut.
	Footer string
	// Whole forbids cutting, whatever the format.
	Whole bool

	// Cases is the report as test results.
	Cases []Case
}

// Headline is the verdict in capitals, with its warnings: "CLEAN with 1 warning".
func (d Document) Headline() string {
	if d.Warnings == 0 {
		return strings.ToUpper(d.Verdict.Word)
	}
	return strings.ToUpper(d.Verdict.Word) + " with " + Count(d.Warnings, "warning")
}

// Part is some blocks of the one-screen report, set off by blank lines.
type Part struct {
	Blocks []Block
	// Spare parts are left out, last first, before the others are cut to the bone.
	Spare bool
}

// Tone says whether something is good or bad news. It only ever reinforces words.
type Tone uint8

// The tones.
const (
	Neutral Tone = iota
	Good
	Caution
	Bad
)

// Badge is a word or two with a tone, such as a verdict or a severity.
type Badge struct {
	Word string
	Tone Tone
}

// Section is a titled run of items.
type Section struct {
	Title  string
	Noun   string // one item, as in "3 findings were left out"
	Items  []Item
	Weight Weight
	// PerHost marks the section that a host's name leads to.
	PerHost bool
	// Quiet keeps the section out of a screen's count of what more there is to see.
	Quiet bool
}

// CountFrom counts what the items from the i'th on stand for, as in "3 findings".
func (s Section) CountFrom(i int) string {
	n := 0
	for _, item := range s.Items[i:] {
		n += max(item.Stands, 1)
	}
	return Count(n, s.Noun)
}

// Weight decides what gives way when a report has to be cut.
type Weight uint8

// The weights.
const (
	Detail    Weight = iota // cut first, and folded where a format can fold
	Notable                 // shown open
	Essential               // its first item is placed before the second of any section
	Bulky                   // written only by formats that can fold it
)

// Item is the unit of cutting: it is written whole or left out.
// One with no title and no badge is just its blocks, such as a bullet point.
type Item struct {
	Badge  Badge
	Title  string
	Blocks []Block
	// Gist is written where a ticket has no room for Blocks.
	Gist []Block
	// Keep puts the item before all others in a ticket's budget.
	Keep bool
	// Anchor is what a span's Link names.
	Anchor string
	// Stands counts the things that are merged in the item. Zero means one.
	Stands int

	// Hosts and Packages are what the item is about, for filtering. Empty means all.
	Hosts, Packages []string
}

// Bullet returns an item that is one line of a list.
func Bullet(text ...Span) Item {
	return Item{Blocks: []Block{List{Lines: []Text{text}}}}
}

// IsBullet reports whether the item has no heading of its own.
func (i Item) IsBullet() bool { return i.Title == "" && i.Badge.Word == "" }

// Case is one test result.
type Case struct {
	Suite, Name string
	Status      Status
	Message     string
	Body        []Block
}

// Status is how a test case ended.
type Status uint8

// The statuses.
const (
	Passed Status = iota
	Skipped
	Failed
	Undecided
)

// Matrix sets packages against groups of hosts.
type Matrix struct {
	Columns []MatrixColumn
	Rows    []MatrixRow
}

// MatrixColumn is a group of hosts with the same outcome.
type MatrixColumn struct {
	Title  string // may be empty
	Hosts  []string
	Status Badge
}

// MatrixRow is a package, with a cell for each column.
type MatrixRow struct {
	Package, Pinned string
	Cells           []MatrixCell
}

// MatrixCell is one package on one group. The zero value means that it is not installed there.
type MatrixCell struct {
	Before, After string
	Mark          Badge
}
