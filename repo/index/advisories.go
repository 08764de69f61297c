package index

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/updrift/updrift/repo/internal/flat"
	"github.com/updrift/updrift/repo/internal/xmlsplit"
)

// Advisory is one erratum of an updateinfo.xml. Its words are spelled as the file has them.
type Advisory struct {
	ID, Type, Severity, Title string
	Issued                    string // a date and perhaps a time, or seconds since 1970
	RebootSuggested           bool   // for the advisory as a whole; dnf passes over the flags of single packages
	References                []Reference
	Collections               []Collection
}

// Reference points from an Advisory to a "cve", a "bugzilla" report or something else.
type Reference struct{ Type, ID string }

// Collection is some of the builds that an Advisory delivers.
type Collection struct {
	Module   AdvisoryModule // zero unless they belong to a module
	Packages []NEVRA
}

// AdvisoryModule names a build of a module.
type AdvisoryModule struct{ Name, Stream, Version, Context, Arch string }

// CVEs returns the ids of the vulnerabilities that a refers to, sorted.
func (a Advisory) CVEs() []string {
	var ids []string
	for _, r := range a.References {
		if r.Type == "cve" && r.ID != "" {
			ids = append(ids, r.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Limits on an updateinfo.xml.
const (
	maxAdvisories    = 1 << 30   // bytes
	maxAdvisoryParts = 2_000_000 // advisories, references, collections and packages, together
)

// ParseAdvisories reads an updateinfo.xml.
func ParseAdvisories(r io.Reader) ([]Advisory, error) {
	var all []Advisory
	p := advisoryParser{Scanner: xmlsplit.NewScanner(limit(r, maxAdvisories))}
	p.Root("updates")
	for element := range p.Children {
		if string(element) == "update" {
			all = append(all, p.advisory())
		}
	}
	if err := p.Close(); err != nil {
		return nil, err
	}
	return all, nil
}

type advisoryParser struct {
	*xmlsplit.Scanner
	words flat.Strings // most recur many times
	parts int
}

func (p *advisoryParser) keep(text []byte) string { return p.words.At(p.words.AddBytes(text)) }
func (p *advisoryParser) attr(name string) string { return p.keep(p.Attr(name)) }

func (p *advisoryParser) count() {
	if p.parts++; p.parts > maxAdvisoryParts {
		p.Fail(fmt.Errorf("more than the limit of %d advisories, references and packages", maxAdvisoryParts))
	}
}

func (p *advisoryParser) advisory() Advisory {
	p.count()
	a := Advisory{Type: p.attr("type")}
	for element := range p.Children {
		switch string(element) {
		case "id":
			a.ID = p.Word()
		case "title":
			a.Title = p.Word()
		case "severity":
			a.Severity = p.Word()
		case "issued":
			a.Issued = p.attr("date")
		case "reboot_suggested":
			word := p.Word() // libsolv goes by the first letter
			a.RebootSuggested = word != "" && strings.Contains("Tt1", word[:1])
		case "references":
			for range p.Children {
				p.count()
				a.References = append(a.References, Reference{p.attr("type"), p.attr("id")})
			}
		case "pkglist":
			for range p.Children {
				a.Collections = append(a.Collections, p.collection())
			}
		}
	}
	return a
}

func (p *advisoryParser) collection() (c Collection) {
	p.count()
	for element := range p.Children {
		switch string(element) {
		case "module":
			c.Module = AdvisoryModule{p.attr("name"), p.attr("stream"), p.attr("version"), p.attr("context"), p.attr("arch")}
		case "package":
			c.Packages = append(c.Packages, p.build())
		}
	}
	return c
}

func (p *advisoryParser) build() (n NEVRA) {
	p.count()
	for name, value := range p.Attrs {
		switch string(name) {
		case "name":
			n.Name = p.keep(value)
		case "epoch":
			n.Epoch = p.keep(value)
		case "version":
			n.Version = p.keep(value)
		case "release":
			n.Release = p.keep(value)
		case "arch":
			n.Arch = p.keep(value)
		}
	}
	n.Epoch = cmp.Or(strings.TrimPrefix(n.Epoch, "None"), "0") // createrepo's Python wrote that for no epoch
	return n
}
