package images

import (
	"regexp"
	"strings"

	"github.com/updrift/updrift/repo/index"
)

// reference is an image name, or a format that still has placeholders.
type reference string

const (
	componentMark = "${component}"
	versionMark   = "${version}"
)

var (
	digestSuffix = regexp.MustCompile(`@sha\d+:[0-9a-f]+$`)
	exactTag     = regexp.MustCompile(`^v?(\d+\.\d+\.\d+)(\D|$)`)
	movingTag    = regexp.MustCompile(`^(latest|v?\d+(\.\d+)?)$`)
	prerelease   = regexp.MustCompile(`^(0\.\d+\.\d+)\.git`)
)

// newReference drops a login typed before the host, so that none is ever shown or sent.
func newReference(text string) reference {
	text = strings.TrimSpace(text)
	name := digestSuffix.ReplaceAllString(text, "")
	return reference(text[strings.LastIndex(name, "@")+1:])
}

func (r reference) with(mark, value string) reference {
	return reference(strings.ReplaceAll(string(r), mark, value))
}

// split returns the repository and the tag. As for Docker, no tag means latest;
// an image named by digest has none.
func (r reference) split() (repository, tag string) {
	name := string(r)
	if digestSuffix.MatchString(name) {
		return digestSuffix.ReplaceAllString(name, ""), ""
	}
	if colon := strings.LastIndex(name, ":"); colon > strings.LastIndex(name, "/") {
		return name[:colon], name[colon+1:]
	}
	return name, "latest"
}

func (r reference) tag() string {
	_, tag := r.split()
	return tag
}

// host returns the registry's host, or "" if the name leaves it to Docker's search list.
func (r reference) host() string {
	first, _, found := strings.Cut(string(r), "/")
	if found && (strings.ContainsAny(first, ".:") || first == "localhost") {
		return first
	}
	return ""
}

// buildOf returns the x.y.z that a tag names, or "" if it names no single build.
func buildOf(tag string) string {
	if m := exactTag.FindStringSubmatch(tag); m != nil {
		return m[1]
	}
	return ""
}

// binaryTag returns the tag that the binary in a package asks for. The
// pre-releases of the enterprise product count their release in: v3.10.0-0.41.0.
func binaryTag(installed *index.Set, name string) string {
	if installed == nil {
		return ""
	}
	builds := installed.Named(name)
	if len(builds) == 0 {
		return ""
	}
	evr := builds[len(builds)-1].EVR()
	if m := prerelease.FindStringSubmatch(evr.Release); m != nil {
		return "v" + evr.Version + "-" + m[1]
	}
	return "v" + evr.Version
}
