package markup

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/updrift/updrift/report/internal/outline"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

const (
	// openNames is how many characters of a list of names show before it is unfolded.
	openNames = 110
	// unbroken is the longest name or version that a table keeps on one line.
	unbroken = 34
)

// page is the document in the shape that the template walks.
type page struct {
	outline.Document
	Style  template.CSS
	Script template.JS
	Policy string
}

// HTML writes one page that needs no other file. Its policy lets only its own style and script run.
func HTML(w io.Writer, d outline.Document) error {
	hosts := newHostIndex(d.Hosts)
	t, err := template.New("page").Funcs(template.FuncMap{
		"v":     visible,
		"lines": visibleLines,
		"words": func(names []string) string { return visibleLines(strings.Join(names, "\n")) },
		"kind":  func(b outline.Block) string { return strings.TrimPrefix(fmt.Sprintf("%T", b), "outline.") },
		"tone":  func(t outline.Tone) string { return [...]string{"neutral", "good", "caution", "bad"}[t] },
		"long":  func(s string) bool { return len(s) > unbroken },
		"fold":  foldNames,
		"folded": func(s outline.Section) bool {
			return s.Weight == outline.Detail || s.Weight == outline.Bulky || s.Quiet && s.Weight == outline.Notable
		},
		"cards":    cardsOf,
		"commands": commandsOf,
		"grid":     gridOf,
		"count":    func(hosts []string) string { return outline.Count(len(hosts), "host") },
		"set":      hosts.number,
		"spell":    hosts.spell,
		"hostData": hosts.data,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	p := page{
		Document: d,
		Style:    template.CSS(pageStyle), Script: template.JS(pageScript), //nolint:gosec // embedded files
		Policy: fmt.Sprintf("default-src 'none'; style-src '%s'; script-src '%s'", sourceHash(pageStyle), sourceHash(pageScript)),
	}
	p.Sections = shownSections(d.Sections, true)
	// The matrix stands in for the lead's comparison, and says the same by kind of host.
	if at := slices.IndexFunc(d.Lead, isComparison); at >= 0 && d.Matrix != nil {
		p.Lead = slices.Clone(d.Lead)
		p.Lead[at] = *d.Matrix
	}
	return t.Execute(w, p)
}

func isComparison(b outline.Block) bool {
	_, ok := b.(outline.Comparison)
	return ok
}

func sourceHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// foldedNames is the start of a list and, if that is not all of it, the whole list.
type foldedNames struct {
	Start outline.Text
	Whole []string
}

func foldNames(n outline.Names) foldedNames {
	f := foldedNames{Start: n.Short(openNames)}
	if len(f.Start) > 0 && !f.Start[len(f.Start)-1].Code { // it ends "and 3 more"
		f.Whole = n.Names
	}
	return f
}

// card is an item as the page shows it.
type card struct {
	outline.Item
	Folded bool
}

// cardsOf folds the items that a section does not recommend, if it recommends any. What a reader
// must not miss is about no package, so that no filter for one can hide it.
func cardsOf(s outline.Section) []card {
	choosy := slices.ContainsFunc(s.Items, func(i outline.Item) bool { return i.Keep && !i.IsBullet() })
	cards := make([]card, len(s.Items))
	for i, item := range s.Items {
		if item.Badge.Tone == outline.Bad || item.Badge.Tone == outline.Caution {
			item.Packages = nil
		}
		cards[i] = card{item, choosy && !item.Keep && item.Badge.Tone == outline.Good}
	}
	return cards
}

func commandsOf(l outline.Listing) []string {
	if l.Commands == nil {
		return []string{l.Text}
	}
	return l.Commands
}

// grid is a table, or all the tables of a comparison under one header.
type grid struct {
	Header []string
	Bodies []gridBody
}

type gridBody struct {
	Hosts []string
	Rows  []gridRow
}

// gridRow is a heading if it has no cells.
type gridRow struct {
	Name  outline.Span
	Cells []gridCell
	Tone  outline.Tone
}

// gridCell carries its column's heading, for a screen too narrow for columns.
type gridCell struct {
	outline.Span
	Label string
}

func gridOf(b outline.Block) grid {
	c, _ := b.(outline.Comparison)
	if table, ok := b.(outline.Table); ok {
		c.Groups = []outline.HostTable{{Table: table}}
	}
	var g grid
	for _, group := range c.Groups {
		g.Header = group.Table.Header
		body := gridBody{Hosts: group.Hosts}
		for _, cells := range group.Table.Rows {
			row := gridRow{Name: cells[0], Tone: cells[len(cells)-1].Tone}
			for i, cell := range cells[1:] {
				row.Cells = append(row.Cells, gridCell{cell, g.Header[i+1]})
			}
			body.Rows = append(body.Rows, row)
		}
		g.Bodies = append(g.Bodies, body)
	}
	return g
}
