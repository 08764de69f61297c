package pins

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

// Malformed reports each definition of a version variable that does not mean
// what it says, whether or not this playbook happens to trip over it.
func Malformed(c *facts.Cluster) []plan.Finding {
	var findings []plan.Finding
	seen := map[string]bool{}
	for _, h := range c.Hosts {
		given := Read(c.Vars, h.Name)
		for _, s := range []Setting{given.Release, given.Version, given.Pkg, given.Tag} {
			if !s.Set || seen[s.Given.Name+"="+s.Typed()] {
				continue
			}
			seen[s.Given.Name+"="+s.Typed()] = true
			fault, cure := malformation(s)
			if fault == "" {
				continue
			}
			f := plan.NewFinding(plan.PinMalformed, s.Given.Name, nil, fmt.Sprintf("%s=%s %s.", s.Given.Name, s.Typed(), fault))
			f.Source, f.Advice = s.Source(), fmt.Sprintf("Write %s=%s.", s.Given.Name, cure)
			findings = append(findings, f)
		}
	}
	return append(findings, globAsTag(c)...)
}

// globAsTag reports a glob from which 3.7 and 3.9 would derive the image tag.
func globAsTag(c *facts.Cluster) []plan.Finding {
	first := c.Masters[0]
	given := Read(c.Vars, first.Name)
	if c.Target > facts.R39 || c.Playbook == facts.Nodes || first.Containerized ||
		given.Version.Set || given.Tag.Set || !strings.Contains(Bare(given.Pkg.Value), "*") {
		return nil
	}
	f := plan.NewFinding(plan.PinMalformed, PkgVar, nil,
		fmt.Sprintf("%s derives the image tag from %s, and v%s is no tag.", c.Target, given.Pkg.Explain(PkgVar), Bare(given.Pkg.Value)))
	f.Source, f.Advice = given.Pkg.Source(), "Pin a full version, without a star."
	return []plan.Finding{f}
}

var (
	bareRelease    = regexp.MustCompile(`^-\d+\.\d+$`)
	doubledVersion = regexp.MustCompile(`^-(\d+\.\d+)(?:\.\d+)?-(\d+\.\d+)\.\d`)
)

// malformation returns what is wrong with a value, and the value that was meant.
func malformation(s Setting) (fault, cure string) {
	name, value := s.Given.Name, s.Typed()
	version := strings.TrimLeft(value, "-v")
	doubled := doubledVersion.FindStringSubmatch(value)
	switch {
	case version == "" || version[0] < '0' || version[0] > '9':
		return "", ""
	case name == PkgVar && s.Given.Value.Kind() == inventory.Float:
		return "is read by Ansible as the number " + s.Value, strconv.Quote("-" + version + "*")
	case name == TagVar && value == version:
		return "lacks its leading v", "v" + version
	case value != s.Value:
		return "is read by Ansible as the number " + s.Value, strconv.Quote(value)
	case name == VersionVar && value != version:
		return "is used as it stands, and so matches no package", version
	case name != PkgVar:
		return "", ""
	case value[0] != '-':
		return "lacks its leading dash", "-" + version
	case value != "-"+version:
		return "has more than a dash before its version", "-" + version
	case bareRelease.MatchString(value):
		return "matches no package, since yum wants the whole version", strconv.Quote(value + "*")
	case doubled != nil && doubled[1] == doubled[2]:
		return "has the version twice", value[strings.Index(value[1:], "-")+1:]
	}
	return "", ""
}
