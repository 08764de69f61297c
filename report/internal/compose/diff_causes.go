package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

// diffCause says in a few sentences what changed the outcome.
func diffCause(d *plan.Diff) []outline.Block {
	var causes []string
	for _, same := range groupBy(d.Builds, func(c plan.BuildChange) plan.Delta { return c.Event }) {
		repos := few(distinct(each(same, func(c plan.BuildChange) string { return c.Repo })), 60)
		causes = append(causes, fmt.Sprintf("%s %s %s.", buildSummary(same, d), buildVerb(same[0].Event), repos))
	}
	if len(d.Groups)+len(d.New)+len(d.Resolved)+len(d.Unpinned) > 0 {
		for _, r := range only(d.Repositories, func(r plan.RepositoryChange) bool { return len(r.Metadata) > 0 }) {
			causes = append(causes, "The "+series(r.Metadata)+" file of "+r.ID+" changed.")
		}
		if len(d.Variables) > 0 {
			causes = append(causes, few(each(d.Variables, variableName), 100)+" changed.")
		} else if len(d.Edits) > 0 {
			causes = append(causes, few(each(d.Edits, plan.Edit.String), 100)+".")
		}
		if len(d.Starts) > 0 {
			causes = append(causes, "Hosts start differently.")
		}
	}
	var b blocks
	b.field("Cause", brief(strings.Join(causes, " "), leadLength))
	return b
}

func variableName(p plan.Pair) string {
	if p.Source == nil {
		return p.Name
	}
	return p.Name + " (" + p.Source.String() + ")"
}

func buildVerb(event plan.Delta) string {
	if event == plan.Left {
		return "left"
	}
	if event == plan.Replaced {
		return "became another file in"
	}
	return "arrived in"
}

func buildName(c plan.BuildChange) string { return string(c.Package) }

// buildSummary reads "3.10.149 of atomic-openshift-master and 5 more". The culprits come first.
// A version has its release too where the two plans differ in nothing more.
func buildSummary(builds []plan.BuildChange, d *plan.Diff) string {
	rebuilt := map[string]bool{}
	for _, g := range d.Groups {
		for _, p := range g.Packages {
			for _, old := range p.Old {
				rebuilt[p.Name] = rebuilt[p.Name] || slices.ContainsFunc(p.New, func(q plan.Package) bool { return q.Version() == old.Version() })
			}
		}
	}
	version := func(c plan.BuildChange) string {
		if rebuilt[c.Package.Name()] {
			return c.Package.VersionRelease()
		}
		return c.Package.Version()
	}
	return few(each(groupBy(builds, version), func(same []plan.BuildChange) string {
		return version(same[0]) + " of " + few(distinct(each(same, func(c plan.BuildChange) string { return c.Package.Name() })), 70)
	}), 160)
}

func causeSection(d *plan.Diff) outline.Section {
	const kept = 5 // culprits that a ticket holds before all else
	s := outline.Section{Title: "Builds that changed the outcome", Noun: "build", Weight: outline.Essential}
	for i, c := range d.Builds {
		where := " (" + c.Repo + ")"
		if c.Culprit {
			where = " (" + c.Repo + ", a culprit)"
		}
		item := outline.Bullet(outline.Plain(capital(string(c.Event))+": "), outline.Code(string(c.Package)), outline.Plain(where))
		item.Packages, item.Keep = []string{c.Package.Name()}, c.Culprit && i < kept
		if item.Keep {
			item.Gist = item.Blocks
		}
		s.Items = append(s.Items, item)
	}
	return s
}

// changedInputs names each variable, file and repository that is not as it was.
func changedInputs(d *plan.Diff) []string {
	value := func(s string) string {
		if s == "" {
			return "absent"
		}
		return s
	}
	return slices.Concat(
		each(d.Variables, func(p plan.Pair) string {
			return fmt.Sprintf("%s is %s, was %s.", variableName(p), value(p.New), value(p.Old))
		}),
		each(d.Edits, func(e plan.Edit) string { return e.String() + "." }),
		each(d.Repositories, repositoryText),
		startLines(d.Starts),
	)
}

func repositoryText(r plan.RepositoryChange) string {
	var parts []string
	for _, event := range []plan.Delta{plan.Arrived, plan.Left, plan.Replaced} {
		if n := r.Builds[event]; n > 0 {
			parts = append(parts, outline.Count(n, "build")+" "+string(event))
		}
	}
	for _, kind := range r.Metadata {
		if slices.Contains(r.LostMetadata, kind) {
			parts = append(parts, "its "+kind+" file is gone or empty")
		} else {
			parts = append(parts, "its "+kind+" file differs")
		}
	}
	what := "has changed"
	switch r.Event {
	case plan.Arrived:
		what, parts = "is new", nil
	case plan.Left:
		what, parts = "is missing from the new plan", nil
	case plan.Emptied:
		what = "has lost all or most of its packages"
	case plan.Renamed:
		what = "was called " + r.Was
	case plan.Changed, plan.Replaced:
	}
	if len(parts) > 0 {
		what += ": " + commas(parts...)
	}
	return "The repository " + r.ID + " " + what + "."
}
