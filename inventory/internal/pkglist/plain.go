package pkglist

import (
	"strings"

	"github.com/updrift/updrift/repo/index"
)

const signingKey = "gpg-pubkey"

// isArch is what tells a package from any other word with two dashes and a dot.
func isArch(s string) bool { return s == "src" || index.IsArch(s) }

// words reads a line of rpm -qa. What follows the package, such as the date of --last or a
// sosreport's columns, does not matter, unless it is more packages, as after echo $(rpm -qa).
func (p *parser) words(first, more string) bool {
	if !p.word(first) {
		return false
	}
	for more != "" && len(p.Entries) <= MaxPackages {
		if first, more = firstField(more); strings.HasSuffix(first, ".rpm") || !p.word(first) {
			break
		}
	}
	return true
}

func (p *parser) word(word string) bool {
	word = strings.Trim(word, `"',;`) // as in Ansible's stdout_lines
	if strings.HasPrefix(word, signingKey+"-") {
		return true
	}
	word = strings.TrimSuffix(word, ".rpm")
	if end := strings.LastIndexAny(word, ".-"); end < 0 || !isArch(word[end+1:]) {
		return false
	} else if word[end] == '-' {
		word = word[:end] + "." + word[end+1:]
	}
	n, ok := parseNEVRA(word)
	if ok = ok && (hasDigit(n.Version) || hasDigit(n.Release)); ok {
		p.add(Entry{NEVRA: n, EpochKnown: strings.Contains(word, ":")})
	}
	return ok
}

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

// versionFollows reports whether the next field, on this line or the next, is a version-release.
// Only that tells a row of yum list, such as compat-libf2c-34.x86_64, from a line of rpm -qa.
func (p *parser) versionFollows(more string) bool {
	if more == "" {
		more, _, _ = strings.Cut(p.rest, "\n")
	}
	field, _ := firstField(strings.TrimSpace(more))
	return isEVR(field)
}

func isEVR(s string) bool { return strings.Count(s, "-") == 1 && hasDigit(s) && !endsInArch(s) }

func (p *parser) nevra(s string, epochKnown bool) bool {
	n, ok := parseNEVRA(s)
	if ok {
		p.add(Entry{NEVRA: n, EpochKnown: epochKnown})
	}
	return ok
}

// parseNEVRA also takes the "(none)" that %{EPOCH} prints.
func parseNEVRA(s string) (index.NEVRA, bool) {
	n, err := index.ParseNEVRA(strings.Replace(s, "(none):", "0:", 1))
	return n, err == nil && !strings.ContainsAny(n.Name, `/:"'=,`)
}

// columns reads the usual --queryformat layouts: name, an optional epoch, version, release
// and architecture, between blanks, commas or bars. Version and release may be one column.
func (p *parser) columns(line string) bool {
	if len(line) > 1024 {
		return false
	}
	f := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t,|;", r) })
	if len(f) >= 2 && f[0] == signingKey {
		return true
	}
	if len(f) < 2 || len(f) > 5 {
		return false
	}
	var evra string
	switch last := f[len(f)-1]; {
	case len(f) == 2 && strings.Count(last, "-") == 1 && endsInArch(last):
		evra = last
	case !isArch(last):
		return false
	case len(f) == 3 && strings.Count(f[1], "-") == 1:
		evra = f[1] + "." + last
	case len(f) == 4:
		evra = f[1] + "-" + f[2] + "." + last
	case len(f) == 5:
		evra = f[1] + ":" + f[2] + "-" + f[3] + "." + last
	}
	return hasDigit(evra[:max(strings.IndexByte(evra, '-'), 0)]) && p.nevra(f[0]+"-"+evra, strings.Contains(evra, ":"))
}

// table says which part of yum list's output is being read.
type table uint8

const (
	noHeading table = iota
	installedPackages
	otherPackages
)

func (p *parser) heading(line string) bool {
	switch strings.ToLower(line) {
	case "installed packages", "extra packages":
		p.table = installedPackages
	case "available packages", "updated packages", "available upgrades", "obsoleting packages":
		p.table = otherPackages
	default:
		return strings.HasPrefix(line, "Loaded plugins:")
	}
	return true
}

// yumRow reads "name.arch  [epoch:]version-release  repository". Yum breaks the
// line after a column that is too wide.
func (p *parser) yumRow(first, more string) bool {
	dot := strings.LastIndexByte(first, '.')
	if dot <= 0 || !isArch(first[dot+1:]) {
		return false
	}
	if more == "" {
		more = p.continuation(isEVR)
	}
	evr, from := firstField(more)
	if from == "" {
		from = p.continuation(isInstalledFrom)
	}
	if p.table == noHeading && isEVR(evr) && from != "" && !isInstalledFrom(from) {
		return false // an available package, in filtered output
	}
	if strings.Count(evr, "-") != 1 || !p.nevra(first[:dot]+"-"+evr+first[dot:], true) {
		p.fault("the version of %.160q is missing", first)
	}
	return true
}

func endsInArch(s string) bool { return isArch(s[strings.LastIndexByte(s, '.')+1:]) }

func isInstalledFrom(column string) bool {
	return strings.HasPrefix(column, "@") || column == "installed"
}

// continuation reads the next line if its first field fits.
func (p *parser) continuation(fits func(field string) bool) string {
	line, _, _ := strings.Cut(p.rest, "\n")
	if first, _ := firstField(strings.TrimSpace(line)); !fits(first) {
		return ""
	}
	return p.next()
}
