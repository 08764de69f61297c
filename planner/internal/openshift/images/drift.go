package images

import (
	"fmt"

	"github.com/updrift/updrift/planner/plan"
)

// drifts reports whether the image names another build than an exact image tag does.
func (i image) drifts(imageTag string) bool {
	want, got := buildOf(imageTag), buildOf(i.name.tag())
	return i.from.kind != byInstaller && want != "" && got != "" && got != want
}

// drift reports the images that end off an exact image tag. One that follows an
// RPM has that package as its culprit, which ties it to the package's own drift.
func drift(uses []*use, imageTag string) []plan.Finding {
	var findings []plan.Finding
	for _, u := range uses {
		// An image that follows another is off the tag only because that one is.
		if u.from.kind == byImage || !u.images[0].drifts(imageTag) {
			continue
		}
		f := u.finding(plan.ImageDrift, u.images, fmt.Sprintf("%s would run at %s, not at %s: the tag comes from %s, whatever openshift_image_tag says.",
			u.phrase(), u.tag, imageTag, u.from))
		f.Expected = imageTag
		if u.from.kind == byPackage {
			f.Culprits = []string{u.from.name}
			f.Advice = fmt.Sprintf("Make %s end on %s; the image follows it.", u.from.name, buildOf(imageTag))
		} else {
			f.Advice = u.respell(imageTag)
		}
		findings = append(findings, f)
	}
	return findings
}

// respell says how to make a setting with a tag of its own follow the given one.
func (u *use) respell(tag string) string {
	switch u.from.name {
	case "oreg_url", "oreg_url_master", "oreg_url_node":
		return fmt.Sprintf("End %s in :%s.", u.from.name, versionMark)
	case "imageConfig.format", "imageConfig.latest":
		return fmt.Sprintf("In the node's configuration (from 3.10, its group's ConfigMap), end imageConfig.format in :%s and set imageConfig.latest to false.", versionMark)
	default:
		return fmt.Sprintf("Give %s the tag %s, or remove it.", u.from.name, tag)
	}
}

// unjudged lists the settings whose tag or digest says nothing of the build.
func unjudged(uses []*use) []string {
	var notes []string
	for _, u := range uses {
		if u.from.kind == bySetting && buildOf(u.tag) == "" && !movingTag.MatchString(u.tag) {
			notes = append(notes, fmt.Sprintf("Which build %s is: %s names no version.", u.images[0].name, u.from.name))
		}
	}
	return notes
}
