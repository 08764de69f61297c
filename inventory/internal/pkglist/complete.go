package pkglist

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/inventory/internal/history"
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/repo/index"
)

// QueryFormat makes rpm -qa print a complete listing.
const QueryFormat = `package %{NAME}-%{EPOCHNUM}:%{VERSION}-%{RELEASE}.%{ARCH}\nsource %{SOURCERPM}\n` +
	`[provides %{PROVIDENEVRS}\n][requires %{REQUIRENEVRS}\n][conflicts %{CONFLICTNEVRS}\n]` +
	`[obsoletes %{OBSOLETENEVRS}\n][file %{FILENAMES}\n]`

// DNFQueryFormat adds what only dnf looks at, and LabelQueryFormat what only an rpm that knows modules has.
const (
	DNFQueryFormat = `[recommends %{RECOMMENDNEVRS}\n][suggests %{SUGGESTNEVRS}\n][supplements %{SUPPLEMENTNEVRS}\n]` +
		`[enhances %{ENHANCENEVRS}\n]vendor %{VENDOR}\nbuildtime %{BUILDTIME}\n`
	LabelQueryFormat = `modularity %{MODULARITYLABEL}\n`
)

// isDetail reports whether a word starts one of a package's lines.
func isDetail(word string) bool {
	_, isRelation := index.ParseRelation(word)
	return isRelation || slices.Contains([]string{"source", "file", "vendor", "buildtime", "modularity", "reason"}, word)
}

// complete reads one package of a complete listing: the line "package NEVRA", at which
// from starts, and all up to the next such line. A block seen before is not parsed again.
func (p *parser) complete(nevra, from string) bool {
	n, ok := parseNEVRA(nevra)
	if !ok {
		if strings.Contains(nevra, " ") { // "package x is not installed"
			return false
		}
		p.fault("%.160q is not a whole name-version-release.arch", nevra)
		return true
	}
	body := p.rest
	if strings.HasPrefix(body, "package ") {
		body = ""
	} else if end := strings.Index(body, "\npackage "); end >= 0 {
		body = body[:end+1]
	}
	block := from[:len(from)-len(p.rest)+len(body)]
	if seen := p.builds.known(block); seen.build != nil {
		p.rest, p.line = p.rest[len(body):], p.line+strings.Count(body, "\n")
		p.addBlock(seen)
		return true
	}
	complaints := len(p.Skipped) + len(p.Faults)
	h, reason := p.relations(n, len(p.rest)-len(body))
	if n.Name == signingKey {
		return true
	}
	parsed := parsedBlock{p.builds.Add(h), reason}
	if complaints == len(p.Skipped)+len(p.Faults) && len(from)-len(p.rest) == len(block) {
		p.builds.remember(block, parsed)
	}
	p.addBlock(parsed)
	return true
}

// parsedBlock is one package of a complete listing.
type parsedBlock struct {
	build  *Build
	reason *pkgconf.Reason // nil if it gives none
}

// addBlock takes the names from the build, so that the list does not keep the listing's text alive.
func (p *parser) addBlock(b parsedBlock) {
	n := b.build.NEVRA
	p.add(Entry{n, true, b.build})
	if b.reason != nil {
		p.Reasons = append(p.Reasons, Reason{pkgconf.NameArch{Name: n.Name, Arch: n.Arch}, *b.reason})
	}
}

// relations reads the lines of a package until only left bytes remain.
func (p *parser) relations(n index.NEVRA, left int) (h index.Header, reason *pkgconf.Reason) {
	h.NEVRA = n
	for len(p.rest) > left && len(p.Skipped)+len(p.Faults) <= maxStray {
		rest := p.rest
		line := p.next()
		key, value := firstField(line)
		relation, isRelation := index.ParseRelation(key)
		switch {
		case line == "" || value == "(none)" || n.Name == signingKey && isRelation:
		case key == "file":
			h.Files = append(h.Files, value)
		case key == "source" && h.SourceRPM != "":
			p.fault("a package's first line is missing")
		case key == "source":
			h.SourceRPM = value
		case key == "vendor":
			h.Vendor = value
		case key == "modularity":
			h.Modularity = value
		case key == "buildtime":
			var err error
			if h.BuildTime, err = strconv.ParseInt(value, 10, 64); err != nil {
				p.fault("the build time of %s is not a number", n.Name)
			}
		case key == "reason":
			r, ok := history.ParseReason(value)
			if reason = &r; !ok {
				p.fault("the reason of %s is not user, dependency, weak-dependency, group or unknown", n.Name)
			}
		case isRelation:
			if c, ok := parseRelation(value); ok {
				h.Relations[relation] = append(h.Relations[relation], c)
			} else {
				p.fault("a relation of %s is cut off", n.Name)
			}
		case isFailure(line):
			p.fault("rpm or yum reported %.160q", line)
		case key == "package" && !strings.Contains(value, " ") || isPlainPackage(key):
			p.rest, p.line = rest, p.line-1
			return h, reason
		default:
			p.stray(key, value)
		}
	}
	return h, reason
}

func isPlainPackage(word string) bool {
	_, ok := parseNEVRA(word)
	return ok && endsInArch(word)
}

// parseRelation also takes names with blanks, which rpm allows: font(dejavu sans).
func parseRelation(s string) (index.Capability, bool) {
	if c, err := index.ParseCapability(s); err == nil {
		return c, true
	}
	words := strings.Fields(s)
	if len(words) == 0 || strings.Trim(words[len(words)-1], "<=>") == "" {
		return index.Capability{}, false
	}
	split := max(len(words)-2, 0)
	c, err := index.ParseCapability("name " + strings.Join(words[split:], " "))
	if err != nil {
		split = len(words)
	}
	c.Name = strings.Join(words[:split], " ")
	return c, c.Name != ""
}

// Format returns a package as a complete listing spells it.
func Format(h index.Header) string {
	var b strings.Builder
	fmt.Fprintf(&b, "package %s\n", h.NEVRA)
	if h.SourceRPM != "" {
		fmt.Fprintf(&b, "source %s\n", h.SourceRPM)
	}
	if h.Vendor != "" {
		fmt.Fprintf(&b, "vendor %s\n", h.Vendor)
	}
	if h.BuildTime != 0 {
		fmt.Fprintf(&b, "buildtime %d\n", h.BuildTime)
	}
	if h.Modularity != "" {
		fmt.Fprintf(&b, "modularity %s\n", h.Modularity)
	}
	for relation, list := range h.Relations.All() {
		for _, c := range list {
			b.WriteString(relation.String() + " " + c.String() + "\n")
		}
	}
	for _, path := range h.Files {
		b.WriteString("file " + path + "\n")
	}
	return b.String()
}
