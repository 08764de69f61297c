package images

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/plan"
)

// missing reports the images that the registry says it does not have.
func missing(uses []*use, answers answers) []plan.Finding {
	var findings []plan.Finding
	for _, u := range uses {
		var absent []image
		var names []string
		for _, i := range u.images {
			if answers[i.name].missing {
				absent, names = append(absent, i), append(names, string(i.name))
			}
		}
		if len(absent) == 0 {
			continue
		}
		f := u.finding(plan.ImageMissing, absent, fmt.Sprintf("Hosts will ask for %s, which the registry does not have. The tag comes from %s.",
			strings.Join(names, ", "), u.from))
		f.Advice = "Copy what is missing into the registry, or upgrade to a build that it has."
		findings = append(findings, f)
	}
	return findings
}

// unanswered reports each registry that was asked and did not say.
func unanswered(uses []*use, answers answers) []plan.Finding {
	var findings []plan.Finding
	for _, u := range uses {
		for _, i := range u.images {
			err := answers[i.name].err
			if err == nil {
				continue
			}
			subject := "registry " + cmp.Or(i.name.host(), "search list")
			at := slices.IndexFunc(findings, func(f plan.Finding) bool { return f.Subject == subject })
			if at < 0 {
				f := plan.NewFinding(plan.InputIncomplete, subject, nil, fmt.Sprintf("The registry gave no answer, so its images are not checked: %v.", err))
				f.Advice = "Make the registry reachable and log in to it, or plan without --check-registry."
				at, findings = len(findings), append(findings, f)
			}
			findings[at].Hosts = append(findings[at].Hosts, u.hosts[i.name]...)
		}
	}
	for at := range findings {
		slices.Sort(findings[at].Hosts)
		findings[at].Hosts = slices.Compact(findings[at].Hosts)
	}
	return findings
}
