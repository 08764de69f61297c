// Package pins holds the four variables that choose a version of OpenShift, and
// the rules that judge them as the user wrote them.
package pins

import (
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

// The variables.
const (
	ReleaseVar = "openshift_release"
	VersionVar = "openshift_version"
	PkgVar     = "openshift_pkg_version"
	TagVar     = "openshift_image_tag"
)

// IsVariable reports whether a name is one of the four.
func IsVariable(name string) bool {
	return name == ReleaseVar || name == VersionVar || name == PkgVar || name == TagVar
}

// Setting is a variable that the playbook may overwrite as it goes.
type Setting struct {
	Value string
	// Given is the user's variable that the value comes from, if any.
	Given     *inventory.Variable
	Set       bool
	Extra     bool // from -e, so that no task can overwrite it
	NotString bool
}

// Versions are the four variables that choose a version.
type Versions struct{ Release, Version, Pkg, Tag Setting }

// ReadSetting returns a variable of a host.
func ReadSetting(vars *facts.Vars, host, name string) Setting {
	v, ok := vars.Get(host, name)
	if !ok {
		return Setting{}
	}
	return Setting{Value: v.Value.String(), Given: &v, Set: true, Extra: v.Extra, NotString: v.Value.Kind() != inventory.String}
}

// ReadRelease returns openshift_release as the playbooks normalise it.
func ReadRelease(vars *facts.Vars, host string) Setting {
	s := ReadSetting(vars, host, ReleaseVar)
	s.Assign(strings.TrimPrefix(s.Value, "v"), s.Given)
	s.Set = s.Given != nil
	return s
}

// Read returns the four as a host has them in the inventory.
func Read(vars *facts.Vars, host string) Versions {
	return Versions{
		Release: ReadRelease(vars, host),
		Version: ReadSetting(vars, host, VersionVar),
		Pkg:     ReadSetting(vars, host, PkgVar),
		Tag:     ReadSetting(vars, host, TagVar),
	}
}

// Assign is set_fact.
func (s *Setting) Assign(value string, given *inventory.Variable) {
	if !s.Extra {
		*s = Setting{Value: value, Given: given, Set: true}
	}
}

// CopyOf is set_fact from another setting.
func (s *Setting) CopyOf(other Setting) { s.Assign(other.Value, other.Given) }

// Or returns the setting, or a value where it is unset.
func (s Setting) Or(value string) Setting {
	if s.Set {
		return s
	}
	return Setting{Value: value, Set: true}
}

// From reports whether the user gave the value in the named variable.
func (s Setting) From(name string) bool { return s.Given != nil && s.Given.Name == name }

// Source returns where the user gave the value, or nil.
func (s Setting) Source() *plan.Source {
	if s.Given == nil {
		return nil
	}
	return facts.Source(*s.Given)
}

// Typed returns the value as the user meant it: 3.10 where Ansible reads 3.1.
func (s Setting) Typed() string {
	if s.Given != nil && s.Given.Value.Kind() == inventory.Float && s.Value == s.Given.Value.String() {
		return strings.TrimSpace(s.Given.Text)
	}
	return s.Value
}

// Explain says where a derived value comes from.
func (s Setting) Explain(name string) string {
	text := name + "=" + s.Value
	if s.Given != nil && s.Given.Name != name {
		text += " (from " + s.Given.Name + ")"
	}
	return text
}

// Effective returns the values alone.
func (v Versions) Effective() facts.Versions {
	return facts.Versions{Version: v.Version.Value, PkgVersion: v.Pkg.Value, ImageTag: v.Tag.Value}
}

// Bare returns the version within a package pin or an image tag.
func Bare(pin string) string {
	if pin == "" {
		return ""
	}
	version, _, _ := strings.Cut(pin[1:], "-")
	return version
}

// IsBuild tells 3.10.148 from a bare release.
func IsBuild(version string) bool { return strings.Count(version, ".") >= 2 }

// Derive fills in what is unset, as the playbooks do from 3.10.
func (v *Versions) Derive(release Setting) {
	if v.Version.Value == "" {
		v.Version.CopyOf(release)
	}
	if !v.Pkg.Set {
		v.Pkg.Assign("-"+v.Version.Value+"*", v.Version.Given)
	}
	if !v.Tag.Set {
		v.Tag.Assign("v"+v.Version.Value, v.Version.Given)
	}
}
