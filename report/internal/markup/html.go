package markup

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/updrift/updrift/report/internal/outline"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/filter.js
	pageScript string
)

const (
	// matrixColumns is how many host groups fit across a printed page.
	matrixColumns = 3
	// openNames is how many characters of a list of names show before it is unfolded.
	openNames = 110
)

// page is the document in the shape that the template walks.
type page struct {
	outline.Document
	Matrices []outline.Matrix
	Style    template.CSS
	Script   template.JS
	Policy   string
}

// HTML writes one page that needs no other file. Its policy lets only its own style and script run.
func HTML(w io.Writer, d outline.Document) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"v":      visible,
		"lines":  visibleLines,
		"words":  func(names []string) string { return visibleLines(strings.Join(names, "\n")) },
		"kind":   func(b outline.Block) string { return strings.TrimPrefix(fmt.Sprintf("%T", b), "outline.") },
		"tone":   func(t outline.Tone) string { return [...]string{"neutral", "good", "caution", "bad"}[t] },
		"fold":   func(n outline.Names) foldedNames { return foldNames(n, openNames) },
		"heads":  func(hosts []string) foldedNames { return foldNames(outline.Names{Names: hosts}, 0) },
		"folded": func(s outline.Section) bool { return s.Weight == outline.Detail || s.Weight == outline.Bulky },
		"count":  func(s outline.Section) string { return s.CountFrom(0) },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	p := page{
		Document: d, Matrices: splitMatrix(d.Matrix),
		Style: template.CSS(pageStyle), Script: template.JS(pageScript), //nolint:gosec // embedded files
		Policy: fmt.Sprintf("default-src 'none'; style-src '%s'; script-src '%s'", sourceHash(pageStyle), sourceHash(pageScript)),
	}
	p.Sections = shownSections(d.Sections, true)
	if d.Matrix != nil { // which says the same at greater length
		p.Lead = slices.DeleteFunc(slices.Clone(d.Lead), func(b outline.Block) bool {
			_, ok := b.(outline.Comparison)
			return ok
		})
	}
	p.Lead = expand(p.Lead, math.MaxInt32)
	for _, s := range p.Sections {
		for i := range s.Items {
			s.Items[i].Blocks = expand(s.Items[i].Blocks, math.MaxInt32)
		}
	}
	return t.Execute(w, p)
}

// foldedNames is the start of a list and, if that is not all of it, the whole list.
type foldedNames struct {
	Start outline.Text
	Whole []string
}

func foldNames(n outline.Names, width int) foldedNames {
	f := foldedNames{Start: n.Short(width)}
	if len(f.Start) > 0 && !f.Start[len(f.Start)-1].Code { // it ends "and 3 more"
		f.Whole = n.Names
	}
	return f
}

func sourceHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// splitMatrix cuts a wide matrix into several, each without the rows that it has nothing in.
func splitMatrix(m *outline.Matrix) []outline.Matrix {
	var parts []outline.Matrix
	for start := 0; m != nil && start < len(m.Columns); start += matrixColumns {
		end := min(start+matrixColumns, len(m.Columns))
		part := outline.Matrix{Columns: m.Columns[start:end]}
		for _, row := range m.Rows {
			row.Cells = row.Cells[start:end]
			if slices.ContainsFunc(row.Cells, func(c outline.MatrixCell) bool { return c != outline.MatrixCell{} }) {
				part.Rows = append(part.Rows, row)
			}
		}
		parts = append(parts, part)
	}
	return parts
}
