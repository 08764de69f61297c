package openshift

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

// pinMalformed reports each definition of a version variable that does not mean
// what it says, whether or not this playbook happens to trip over it.
func pinMalformed(u *Upgrade) []plan.Finding {
	var findings []plan.Finding
	seen := map[string]bool{}
	for _, m := range u.members {
		for _, s := range []setting{m.given.release, m.given.version, m.given.pkg, m.given.tag} {
			if !s.set || seen[s.given.Name+"="+s.typed()] {
				continue
			}
			seen[s.given.Name+"="+s.typed()] = true
			fault, cure := malformation(s)
			if fault == "" {
				continue
			}
			f := plan.NewFinding(plan.PinMalformed, s.given.Name, nil, fmt.Sprintf("%s=%s %s.", s.given.Name, s.typed(), fault))
			f.Source, f.Advice = orNil(s.source()), fmt.Sprintf("Write %s=%s.", s.given.Name, cure)
			findings = append(findings, f)
		}
	}
	return append(findings, globAsTag(u)...)
}

// globAsTag reports a glob from which 3.7 and 3.9 would derive the image tag.
func globAsTag(u *Upgrade) []plan.Finding {
	first := u.members[0]
	given := first.given
	if u.Target > facts.R39 || u.Playbook == facts.Nodes || first.Containerized ||
		given.version.set || given.tag.set || !strings.Contains(bare(given.pkg.value), "*") {
		return nil
	}
	f := plan.NewFinding(plan.PinMalformed, pkgVar, nil,
		fmt.Sprintf("%s derives the image tag from %s, and v%s is no tag.", u.Target, given.pkg.explain(pkgVar), bare(given.pkg.value)))
	f.Source, f.Advice = orNil(given.pkg.source()), "Pin a full version, without a star."
	return []plan.Finding{f}
}

var (
	bareRelease    = regexp.MustCompile(`^-\d+\.\d+$`)
	doubledVersion = regexp.MustCompile(`^-(\d+\.\d+)(?:\.\d+)?-(\d+\.\d+)\.\d`)
)

// malformation returns what is wrong with a value, and the value that was meant.
func malformation(s setting) (fault, cure string) {
	name, value := s.given.Name, s.typed()
	version := strings.TrimLeft(value, "-v")
	doubled := doubledVersion.FindStringSubmatch(value)
	switch {
	case version == "" || !isDigit(version[0]):
		return "", ""
	case name == pkgVar && s.given.Value.Kind() == inventory.Float:
		return "is read by Ansible as the number " + s.value, quote("-" + version + "*")
	case name == tagVar && value == version:
		return "lacks its leading v", "v" + version
	case value != s.value:
		return "is read by Ansible as the number " + s.value, quote(value)
	case name == versionVar && value != version:
		return "is used as it stands, and so matches no package", version
	case name != pkgVar:
		return "", ""
	case value[0] != '-':
		return "lacks its leading dash", "-" + version
	case value != "-"+version:
		return "has more than a dash before its version", "-" + version
	case bareRelease.MatchString(value):
		return "matches no package, since yum wants the whole version", quote(value + "*")
	case doubled != nil && doubled[1] == doubled[2]:
		return "has the version twice", value[strings.Index(value[1:], "-")+1:]
	}
	return "", ""
}
