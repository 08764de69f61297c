package openshift

import (
	"fmt"
	"path"
	"strings"

	"github.com/updrift/updrift/planner/plan"
)

// pinMismatch reports a package pin and an image tag that name different
// builds, which no playbook compares.
func pinMismatch(r *run) []plan.Finding {
	pkg, tag := r.first.pkg, r.first.tag
	if pkg.given == nil || tag.given == nil || pkg.given == tag.given || !strings.HasPrefix(pkg.value, "-") || !strings.HasPrefix(tag.value, "v") {
		return nil
	}
	packages, images := bare(pkg.value), bare(tag.value)
	if agree, _ := path.Match(packages, images); agree || !isBuild(images) || !isBuild(packages) && strings.HasPrefix(images, packages+".") {
		return nil
	}
	f := plan.NewFinding(plan.PinMismatch, tagVar, nil,
		fmt.Sprintf("%s and %s name different builds, and the playbook does not compare them.", pkg.explain(pkgVar), tag.explain(tagVar)))
	f.Expected, f.Actual, f.Source = packages, images, orNil(tag.source())
	f.Advice = fmt.Sprintf("Name one build in both, such as %s=-%s and %s=v%[2]s.", pkgVar, images, tagVar)
	return []plan.Finding{f}
}

// isBuild tells 3.10.148 from a bare release.
func isBuild(version string) bool { return strings.Count(version, ".") >= 2 }
