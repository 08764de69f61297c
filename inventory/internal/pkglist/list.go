// Package pkglist reads lists of installed packages, in the forms that rpm, yum,
// Ansible, sosreport and Insights print them.
package pkglist

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/repo/index"
)

// Limits on one listing.
const (
	MaxPackages  = 100_000
	maxNamesakes = 256 // builds of one name
	maxStray     = 100_000
	maxLines     = 3_000_000 // a relation takes far more memory than its text
)

// Entry is one installed package.
type Entry struct {
	NEVRA      index.NEVRA
	EpochKnown bool
	Build      *Build // nil if the listing gives no relations
}

// Fault is a line which shows that the listing may lack a package.
type Fault struct {
	Line    int
	Message string
}

// Reason is why a package is installed.
type Reason struct {
	pkgconf.NameArch
	pkgconf.Reason
}

// List is what a listing says. Signing keys, which rpm lists as packages, are left out.
type List struct {
	Entries []Entry
	Reasons []Reason
	Skipped []int // numbers of the lines that mean nothing
	Faults  []Fault
	// Unordered says that each line is a package, so that any order gives the same entries.
	Unordered bool
}

// parser reads a listing line by line.
type parser struct {
	List
	builds *Builds
	rest   string // what is still to be read
	line   int    // the number of the last line read
	empty  bool   // the line "empty" was seen
	table  table
}

// Parse reads a decoded listing. Relations go into builds.
func Parse(listing string, builds *Builds) (List, error) {
	if strings.Contains(listing, "\x1b") { // or else the text would be copied for nothing
		listing = colour.ReplaceAllString(listing, "")
	}
	lines := strings.Count(listing, "\n")
	if lines > maxLines {
		return List{}, fmt.Errorf("more than the limit of %d lines", maxLines)
	}
	p := parser{builds: builds, rest: listing}
	p.Unordered = true
	if !strings.HasPrefix(listing, "package ") {
		p.Entries = make([]Entry, 0, min(lines+1, MaxPackages))
	}
	for p.rest != "" {
		if err := p.step(); err != nil {
			return List{}, fmt.Errorf("line %d: %w", p.line, err)
		}
		if len(p.Entries) > MaxPackages {
			return List{}, fmt.Errorf("more than the limit of %d packages", MaxPackages)
		}
		if len(p.Skipped)+len(p.Faults) > maxStray {
			return List{}, fmt.Errorf("not a list of packages: more than %d lines are something else", maxStray)
		}
	}
	p.checkEnd(listing[strings.LastIndexByte(listing, '\n')+1:])
	return p.List, p.check()
}

// checkEnd takes what follows the last line end. rpm and yum end every line, but so
// does not every editor: a line that is plainly whole, or a prompt, shows no cut.
func (p *parser) checkEnd(last string) {
	first, more := firstField(strings.TrimSpace(last))
	_, column := firstField(more)
	switch {
	case first == "" || len(p.Faults) > 0 && p.Faults[len(p.Faults)-1].Line == p.line:
	case isDetail(first) || first == "package",
		more == "" && slices.Contains(p.Skipped, p.line) && nameLike.MatchString(first),
		isEVR(more) && column == "" && endsInArch(first):
		p.fault("it ends in the middle of a line")
	}
}

var nameLike = regexp.MustCompile(`^\d*[A-Za-z][\w+.:~^-]*$`)

// Namesakes returns the builds that share their name with another, in the listing's order.
func (l List) Namesakes() (builds []index.NEVRA) {
	count := l.countNames()
	for _, e := range l.Entries {
		if count[e.NEVRA.Name] > 1 {
			builds = append(builds, e.NEVRA)
		}
	}
	return builds
}

func (l List) countNames() map[string]int {
	count := make(map[string]int, len(l.Entries))
	for _, e := range l.Entries {
		count[e.NEVRA.Name]++
	}
	return count
}

var colour = regexp.MustCompile(`\x1b(?:\[[0-9;]*[mK]|\(B)`)

func (p *parser) check() error {
	count := p.countNames()
	for _, e := range p.Entries {
		if count[e.NEVRA.Name] > maxNamesakes {
			return fmt.Errorf("more than the limit of %d builds of %.80s", maxNamesakes, e.NEVRA.Name)
		}
	}
	switch {
	case p.empty && len(p.Entries) > 0:
		return errors.New(`it says "empty" but lists packages; remove one or the other`)
	case p.empty || len(p.Entries) > 0:
		return nil
	case len(p.Faults) > 0:
		return fmt.Errorf("it lists no package; line %d: %s", p.Faults[0].Line, p.Faults[0].Message)
	}
	return errors.New(`it lists no package; give the output of rpm -qa, or the one line "empty" for a host that has none`)
}

func (p *parser) next() string {
	line, rest, _ := strings.Cut(p.rest, "\n")
	p.rest = rest
	p.line++
	return strings.TrimSpace(line)
}

// step reads one line, and those that belong to it.
func (p *parser) step() error {
	from := p.rest
	line := p.next()
	first, more := firstField(line)
	if line == "" || p.table == noHeading && !p.versionFollows(more) && p.words(first, more) {
		return nil
	}
	p.Unordered = false
	switch {
	case line == "empty":
		p.empty = true
	case first == "package" && p.complete(more, from):
	case isDetail(first) && len(p.Entries) == 0 && more != "":
		p.fault("it starts in the middle of a package")
	case isFailure(line):
		p.fault("rpm or yum reported %.160q", line)
	case p.heading(line) || p.table == otherPackages:
	case opensJSON(line):
		return p.json(line, from)
	case p.yumRow(first, more) || p.columns(line):
	default:
		p.stray(first, more)
	}
	return nil
}

func (p *parser) add(e Entry) {
	if e.NEVRA.Name != signingKey {
		p.Entries = append(p.Entries, e)
	}
}

func (p *parser) fault(format string, args ...any) {
	p.Faults = append(p.Faults, Fault{p.line, fmt.Sprintf(format, args...)})
}

// stray skips a line. One that may be a mangled package is a fault instead.
func (p *parser) stray(first, more string) {
	if more == "" && packageLike.MatchString(first) || packageWithin.MatchString(first) {
		p.fault("%.160q is not a whole name-version-release.arch", first)
		return
	}
	p.Skipped = append(p.Skipped, p.line)
}

var (
	packageLike   = regexp.MustCompile(`^[\w+.-]*[A-Za-z][\w+.-]*-(\d+:)?\d[\w+.~^]*-\d[\w+.~^]*$`)
	packageWithin = regexp.MustCompile(`^[^/]*\w-(\d+:)?\d[\w+.~^]*-[\w+.~^]+\.(x86_64|noarch|i686|aarch64|ppc64le|s390x)([^:]|$)`)
)

// isFailure recognises the complaints of rpm, of yum, and of a shell whose child died.
func isFailure(line string) bool {
	line = strings.ToLower(line[:min(len(line), 200)])
	for _, start := range []string{"error:", "rpmdb:", "rpm:", "critical:", "traceback ", "killed", "segmentation fault", "bus error"} {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	return strings.Contains(line, "error: rpmdb") || strings.Contains(line, "rpmdbnextiterator")
}

func firstField(line string) (first, more string) {
	for i := range len(line) {
		if line[i] == ' ' || line[i] == '\t' || line[i] == '\r' {
			return line[:i], strings.TrimSpace(line[i:])
		}
	}
	return line, ""
}
