package compose

import (
	"crypto/sha256"
	"fmt"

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
		return outline.Bullet(outline.Plain(string(in.Kind)+" "), outline.Code(in.Name), outline.Plain(" "), outline.Code(in.Checksum))
	})
	return outline.Section{Title: "Inputs", Noun: "input checksum", Items: items}
}

// inputsFooter is one checksum of all the others, so that even a report that is cut says what was planned.
func inputsFooter(inputs []plan.Input) string {
	if len(inputs) == 0 {
		return ""
	}
	sum := sha256.New()
	for _, in := range inputs {
		sum.Write([]byte(in.Checksum + "\n"))
	}
	return fmt.Sprintf("Planned by updrift from %s, together sha256:%.8x.", outline.Count(len(inputs), "input"), sum.Sum(nil))
}
