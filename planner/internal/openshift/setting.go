package openshift

import (
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

const (
	releaseVar = "openshift_release"
	versionVar = "openshift_version"
	pkgVar     = "openshift_pkg_version"
	tagVar     = "openshift_image_tag"
)

// setting is a variable that the playbook may overwrite as it goes.
type setting struct {
	value string
	// given is the user's variable that the value comes from, if any.
	given     *inventory.Variable
	set       bool
	extra     bool // from -e, so that no task can overwrite it
	notString bool
}

// versions are the four variables that choose a version.
type versions struct{ release, version, pkg, tag setting }

func readSetting(vars *facts.Vars, host, name string) setting {
	v, ok := vars.Get(host, name)
	if !ok {
		return setting{}
	}
	return setting{value: v.Value.String(), given: &v, set: true, extra: v.Extra, notString: v.Value.Kind() != inventory.String}
}

// readRelease returns openshift_release as the playbooks normalise it.
func readRelease(vars *facts.Vars, host string) setting {
	s := readSetting(vars, host, releaseVar)
	s.assign(strings.TrimPrefix(s.value, "v"), s.given)
	s.set = s.given != nil
	return s
}

func readVersions(vars *facts.Vars, host string) versions {
	return versions{
		release: readRelease(vars, host),
		version: readSetting(vars, host, versionVar),
		pkg:     readSetting(vars, host, pkgVar),
		tag:     readSetting(vars, host, tagVar),
	}
}

// assign is set_fact.
func (s *setting) assign(value string, given *inventory.Variable) {
	if !s.extra {
		*s = setting{value: value, given: given, set: true}
	}
}

func (s *setting) copyOf(other setting) { s.assign(other.value, other.given) }

// or returns the setting, or a value where it is unset.
func (s setting) or(value string) setting {
	if s.set {
		return s
	}
	return setting{value: value, set: true}
}

// from reports whether the user gave the value in the named variable.
func (s setting) from(name string) bool { return s.given != nil && s.given.Name == name }

func (s setting) source() plan.Source {
	if s.given == nil {
		return plan.Source{}
	}
	return sourceOf(*s.given)
}

// typed returns the value as the user meant it: 3.10 where Ansible reads 3.1.
func (s setting) typed() string {
	if s.given != nil && s.given.Value.Kind() == inventory.Float && s.value == s.given.Value.String() {
		return strings.TrimSpace(s.given.Text)
	}
	return s.value
}

// explain says where a derived value comes from.
func (s setting) explain(name string) string {
	text := name + "=" + s.value
	if s.given != nil && s.given.Name != name {
		text += " (from " + s.given.Name + ")"
	}
	return text
}

func (v versions) effective() facts.Versions {
	return facts.Versions{Version: v.version.value, PkgVersion: v.pkg.value, ImageTag: v.tag.value}
}

// bare returns the version within a package pin or an image tag.
func bare(pin string) string {
	if pin == "" {
		return ""
	}
	version, _, _ := strings.Cut(pin[1:], "-")
	return version
}

func quote(s string) string { return `"` + s + `"` }
