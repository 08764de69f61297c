package images

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

// floating reports the images on a tag that the registry moves from build to
// build. The installer's own constants are left out: no inventory is at fault.
func (m *Model) floating(uses []*use, v facts.Versions, answers answers) []plan.Finding {
	var findings []plan.Finding
	for _, u := range uses {
		if u.from.kind != byImageTag && u.from.kind != bySetting || !movingTag.MatchString(u.tag) {
			continue
		}
		message := fmt.Sprintf("%s would follow the moving tag %s, so what runs depends on when each host pulls, and on what it has cached.", u.phrase(), u.tag)
		var today string
		for _, i := range u.images {
			today = cmp.Or(today, answers[i.name].resolves)
		}
		if today != "" {
			message += fmt.Sprintf(" In the registry it now points to %s.", today)
		}
		packaged := packagedTag(uses)
		if u.from.kind == byImageTag {
			message += m.podRemark(u, packaged)
		}
		f := u.finding(plan.FloatingImageTag, u.images, message)
		exact := cmp.Or(pinnedTag(v), packaged, today, "v"+m.cluster.Target.String()+".N")
		f.Advice = u.respell(exact)
		if u.from.kind == byImageTag {
			f.Advice = fmt.Sprintf("Set openshift_image_tag=%s, and pin the packages to the same build.", exact)
		}
		findings = append(findings, f)
	}
	return findings
}

// podRemark says what becomes of the pod image, which has rules of its own.
func (m *Model) podRemark(u *use, packaged string) string {
	_, podFloats := find(u.images, "pod")
	switch {
	case podFloats && m.freezesFormat():
		return fmt.Sprintf(" Installer %s writes the tag into imageConfig.format, which makes the pod and deployer images float too; 3.10.0-0.40.0 does not.", m.cluster.Installer)
	case packaged != "":
		return fmt.Sprintf(" The pod image stays with the node package, at %s.", packaged)
	}
	return ""
}

// freezesFormat reports whether the installer stores the format with the image
// tag already in it (Red Hat bug 1574899).
func (m *Model) freezesFormat() bool {
	return m.cluster.Target == facts.R310 && m.cluster.Installer.AtLeast("3.10.0-0.15.0") && m.cluster.Installer.Before("3.10.0-0.40.0")
}

func packagedTag(uses []*use) string {
	for _, u := range uses {
		if u.from.kind == byPackage && u.images[0].component == "pod" {
			return u.tag
		}
	}
	return ""
}

func pinnedTag(v facts.Versions) string {
	if build := buildOf(strings.TrimPrefix(v.PkgVersion, "-")); build != "" {
		return "v" + build
	}
	return ""
}
