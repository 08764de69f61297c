package pins

import (
	"fmt"
	"path"
	"strings"

	"github.com/updrift/updrift/planner/plan"
)

// Mismatch reports a package pin and an image tag that name different
// builds, which no playbook compares.
func Mismatch(v Versions) []plan.Finding {
	pkg, tag := v.Pkg, v.Tag
	if pkg.Given == nil || tag.Given == nil || pkg.Given == tag.Given || !strings.HasPrefix(pkg.Value, "-") || !strings.HasPrefix(tag.Value, "v") {
		return nil
	}
	packages, images := Bare(pkg.Value), Bare(tag.Value)
	if agree, _ := path.Match(packages, images); agree || !IsBuild(images) || !IsBuild(packages) && strings.HasPrefix(images, packages+".") {
		return nil
	}
	f := plan.NewFinding(plan.PinMismatch, TagVar, nil,
		fmt.Sprintf("%s and %s name different builds, and the playbook does not compare them.", pkg.Explain(PkgVar), tag.Explain(TagVar)))
	f.Expected, f.Actual, f.Source = packages, images, tag.Source()
	f.Advice = fmt.Sprintf("Name one build in both, such as %s=-%s and %s=v%[2]s.", PkgVar, images, TagVar)
	return []plan.Finding{f}
}
