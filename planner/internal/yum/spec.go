package yum

import (
	"strings"

	"github.com/updrift/updrift/planner/internal/glob"
	"github.com/updrift/updrift/repo/index"
)

// spec names packages, on the command line or in an exclude: one of a build's seven
// spellings, or a shell glob for one.
type spec struct {
	text   string
	prefix string // the literal start: all of text, unless it is a glob
	fold   bool   // ignore case; text is in lower case
}

func newSpec(text string) spec {
	s := spec{text: text, prefix: text}
	if glob.Is(text) {
		s.prefix = text[:strings.IndexAny(text, "*?[")]
	}
	return s
}

func foldedSpec(text string) spec {
	s := newSpec(strings.ToLower(text))
	s.fold = true
	return s
}

func (s spec) glob() bool { return len(s.prefix) < len(s.text) }

// stem returns the literal start without an epoch. The name of every match is a
// leading part of it or, for a glob, may begin with it.
func (s spec) stem() string {
	switch rest := strings.TrimLeft(s.prefix, "0123456789"); {
	case rest == "" && s.glob():
		return "" // the digits may be an epoch's
	case strings.HasPrefix(rest, ":"):
		return rest[1:]
	}
	return s.prefix
}

// leadingNames returns the names that the stem spells out in full.
func (s spec) leadingNames() []string {
	stem := s.stem()
	var names []string
	for i := range len(stem) {
		if stem[i] == '-' || stem[i] == '.' {
			names = append(names, stem[:i])
		}
	}
	return append(names, stem)
}

// matches tries the spellings of parsePackages. name-epoch:version-release without
// an architecture is not among them, and neither is name-version.arch.
func (s spec) matches(n index.NEVRA) bool {
	if s.spells(n.Name) {
		return true
	}
	// Each other spelling has the version or the architecture in it.
	if !s.glob() && !s.fold && !strings.Contains(s.text, n.Version) && !strings.Contains(s.text, n.Arch) {
		return false
	}
	vr := n.Version + "-" + n.Release
	full := n.Epoch + ":" + n.Name + "-" + vr + "." + n.Arch
	nvra := full[len(n.Epoch)+1:]
	return s.spells(nvra[:len(n.Name)+1+len(n.Version)]) || s.spells(nvra[:len(n.Name)+1+len(vr)]) ||
		s.spells(nvra) || s.spells(full) || s.spells(n.Name+"."+n.Arch) || s.spells(n.String())
}

func (s spec) spells(text string) bool {
	if s.fold {
		text = strings.ToLower(text)
	}
	return text == s.text || s.glob() && glob.Match(s.text, text)
}
