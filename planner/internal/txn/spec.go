package txn

import (
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/repo/index"
)

// Spec is an argument that names packages, taken apart.
type Spec struct {
	// Name is a package's name, a glob, or whatever else the argument asks for.
	Name string
	// Version is a version or a version-release, without an epoch. It may be a
	// glob, and is empty where the argument names none.
	Version string
}

// Spec takes an argument apart. Only the names that the host and its
// repositories have can tell gcc-toolset-12, a name, from docker-20, a version.
func (h Host) Spec(text string) Spec {
	if words := strings.Fields(text); len(words) == 3 {
		if words[1] != "=" {
			return Spec{Name: words[0]}
		}
		return Spec{words[0], leadingEpoch.ReplaceAllString(words[2], "")}
	}
	text = leadingEpoch.ReplaceAllString(text, "")
	if h.Knows(text) {
		return Spec{Name: text}
	}
	text = archTail.ReplaceAllString(text, "")
	if bare := strings.TrimRight(text, "*"); h.Knows(bare) {
		return Spec{Name: bare}
	}
	for i := strings.LastIndex(text, "-"); i > 0; i = strings.LastIndex(text[:i], "-") {
		if builds := h.named(text[:i]); len(builds) > 0 && startsVersion(text[i+1:], builds) {
			return Spec{text[:i], leadingEpoch.ReplaceAllString(text[i+1:], "")}
		}
	}
	at := versionTail.FindStringIndex(text)[0]
	if !strings.HasPrefix(text[at:], "-") {
		return Spec{Name: text[:at]}
	}
	return Spec{text[:at], leadingEpoch.ReplaceAllString(text[at+1:], "")}
}

var (
	leadingEpoch = regexp.MustCompile(`^[0-9]+:`)
	archTail     = regexp.MustCompile(`\.(x86_64|noarch|i[3-6]86|aarch64|ppc64le|s390x)$`)
	versionTail  = regexp.MustCompile(`(-[0-9][^-]*){0,2}\**$`)
)

// startsVersion reports whether text can be the version of one of the builds,
// as against the rest of a longer name.
func startsVersion(text string, builds []index.Package) bool {
	version, _, _ := strings.Cut(text, "-")
	return text != "" && '0' <= text[0] && text[0] <= '9' ||
		slices.ContainsFunc(builds, func(p index.Package) bool { return p.EVR().Version == version })
}

// Knows reports whether the host or one of its repositories has a package of that name.
func (h Host) Knows(name string) bool { return len(h.named(name)) > 0 }

// named returns the builds of a name, installed or in any repository at hand.
func (h Host) named(name string) []index.Package {
	builds := h.Installed.Named(name)
	for _, r := range h.Repos {
		if r.Content != nil {
			builds = append(builds, r.Content.Index().Named(name)...)
		}
	}
	return builds
}
