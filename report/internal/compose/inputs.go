package compose

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report/internal/outline"
)

func variableSection(variables []plan.Variable) outline.Section {
	items := each(variables, func(v plan.Variable) outline.Item {
		line := outline.Text{outline.Code(v.Name + "=" + v.Value)}
		if v.Source != nil {
			line = append(line, outline.Plain(" ("+v.Source.String()+")"))
		}
		return outline.Bullet(line...)
	})
	return outline.Section{Title: "Variables", Noun: "variable", Items: items}
}

func inputSection(inputs []plan.Input) outline.Section {
	items := each(inputs, func(in plan.Input) outline.Item {
		name := outline.Text{outline.Plain(string(in.Kind) + " "), outline.Code(in.Name)}
		if in.Time != "" {
			name = append(name, outline.Plain(", of "+period(in.Time, in.Latest, "2006-01-02 15:04 UTC")+","))
		}
		return outline.Bullet(append(name, outline.Plain(" "), outline.Code(in.Checksum))...)
	})
	return outline.Section{Title: "Inputs", Noun: "input checksum", Weight: outline.Notable, Quiet: true, Items: items}
}

// inputsFooter is one checksum of all the others, so that even a report that is cut says what was planned.
func inputsFooter(inputs []plan.Input) string {
	if len(inputs) == 0 {
		return ""
	}
	checksums := each(inputs, func(in plan.Input) string { return in.Checksum })
	return fmt.Sprintf("Planned by updrift from %s, together %s.", outline.Count(len(inputs), "input"), together(checksums))
}

func diffFooter(inputs []plan.Pair) string {
	if len(inputs) == 0 {
		return ""
	}
	older := gather(inputs, func(p plan.Pair) []string { return strings.Split(p.Old, ", ") })
	newer := gather(inputs, func(p plan.Pair) []string { return strings.Split(p.New, ", ") })
	return fmt.Sprintf("The new plan's inputs are together %s, and the old one's %s.", together(newer), together(older))
}

// together is the start of the SHA-256 of the distinct checksums, sorted, a line each.
func together(checksums []string) string {
	sum := sha256.New()
	for _, checksum := range slices.Sorted(slices.Values(distinct(checksums))) {
		sum.Write([]byte(checksum + "\n"))
	}
	return fmt.Sprintf("sha256:%.8x", sum.Sum(nil))
}

// ageBlocks says when the hosts were captured and the repositories made. It gives dates and
// not ages, so that a report reads the same on any day.
func ageBlocks(inputs []plan.Input) []outline.Block {
	dated := func(kind plan.InputKind) []plan.Input {
		found := only(inputs, func(in plan.Input) bool { return in.Kind == kind && in.Time != "" })
		slices.SortStableFunc(found, func(a, b plan.Input) int { return strings.Compare(a.Time, b.Time) })
		return found
	}
	var parts []string
	if captures := dated(plan.InputHosts); len(captures) > 0 {
		parts = append(parts, "captures "+period(captures[0].Time, captures[0].Latest, time.DateOnly))
	}
	if repos := dated(plan.InputRepository); len(repos) > 0 {
		parts = append(parts, "repositories "+period(repos[0].Time, repos[len(repos)-1].Time, time.DateOnly))
	}
	var b blocks
	b.field("As of", sentence(strings.Join(parts, "; ")))
	return b
}

func period(first, last, layout string) string {
	return strings.Join(distinct(each([]string{first, last}, func(stamp string) string {
		t, err := time.Parse(time.RFC3339, stamp)
		if err != nil {
			return stamp
		}
		return t.UTC().Format(layout)
	})), " to ")
}
