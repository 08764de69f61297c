package verify

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/updrift/updrift/planner/internal/record"
	"github.com/updrift/updrift/planner/plan"
)

const planAgain = "Plan again, and compare with `updrift diff`."

func (v *verifier) compareFiles() {
	var planned, today []plan.Input
	if v.Inventory != nil {
		today = record.Files(plan.InputInventory, v.Inventory.Files()...)
	}
	for _, in := range v.plan.Inputs {
		file, found := v.Files[in.Name]
		switch {
		case !in.IsFile():
		case in.Kind == plan.InputInventory && v.Inventory == nil:
			v.unknown("inventory", "The inventory cannot be read where the plan read it. Give it with -i.")
		case in.Kind == plan.InputInventory:
			planned = append(planned, in)
		case found:
			planned, today = append(planned, in), append(today, record.Files(in.Kind, file)...)
		case in.Kind == plan.InputRecipe || in.Kind == plan.InputNodes:
			v.unknown(string(in.Kind), fmt.Sprintf("%s cannot be read. Give it with --%s.", in.Name, in.Kind))
		default:
			v.unknown(string(in.Kind), in.Name+" cannot be read. Run verify in the directory in which the plan was made.")
		}
	}
	if v.plan.Kind == plan.KindSimulate {
		return
	}
	if v.plan.Kind == plan.KindPlaybook {
		today = v.withoutPlaybookFiles(today)
	}
	for _, edit := range plan.CompareFiles(planned, today) {
		v.add(plan.Difference{Subject: string(edit.Kind), Source: &edit.Source, Message: edit.String() + "." + v.changedVariable(edit)})
	}
}

// withoutPlaybookFiles drops the inventory's files of variables. Ansible reads those only for the
// hosts of a play, and the plan has them among the playbook's. One that is new to it stays, if no host was left out.
func (v *verifier) withoutPlaybookFiles(today []plan.Input) []plan.Input {
	return slices.DeleteFunc(today, func(is plan.Input) bool {
		at := slices.IndexFunc(v.plan.Inputs, func(was plan.Input) bool { return was.Checksum == is.Checksum || was.Name == filepath.Clean(is.Name) })
		if is.Kind != plan.InputInventory || at >= 0 {
			return is.Kind == plan.InputInventory && v.plan.Inputs[at].Kind == plan.InputPlaybook
		}
		return len(v.invocation().LeftOut) > 0 && (strings.Contains(is.Name, "group_vars") || strings.Contains(is.Name, "host_vars"))
	})
}

// changedVariable says what the plan read on a line that has changed.
func (v *verifier) changedVariable(edit plan.Edit) string {
	for _, was := range v.plan.Variables {
		if was.Source != nil && was.Source.Line == edit.Source.Line && was.Source.File == edit.Source.File && edit.Event == plan.Changed {
			return fmt.Sprintf(" The plan read %s=%s there.", was.Name, was.Value)
		}
	}
	return ""
}

func (v *verifier) compareExtraVars() {
	planned := maps.Clone(v.invocation().ExtraVars)
	values := map[string][]string{}
	for _, was := range v.plan.Variables {
		values[was.Name] = append(values[was.Name], was.Value)
		if v.plan.Basis == nil && was.Source != nil && was.Source.File == "-e" {
			if planned == nil {
				planned = map[string]string{}
			}
			planned[was.Name] = record.Checksum(was.Value)
		}
	}
	if v.Inventory == nil || v.plan.Kind == plan.KindSimulate {
		return
	}
	for _, is := range record.ExtraVars(v.Inventory) {
		was, given := planned[is.Name]
		delete(planned, is.Name)
		read := values[is.Name]
		if was == record.Checksum(is.Value.String()) || !given && len(read) == 1 && read[0] == is.Value.String() {
			continue
		}
		d := plan.Difference{Subject: "-e " + is.Name, Source: &plan.Source{File: "-e"}, Message: "-e " + is.Name + " is not as in the plan."}
		if len(read) == 1 {
			d.Message = fmt.Sprintf("-e sets %s, and the plan has it as %s.", is.Name, read[0])
		} else if !given {
			d.Message = "The plan was made without -e " + is.Name + "."
		}
		v.add(d)
	}
	for _, name := range slices.Sorted(maps.Keys(planned)) {
		v.unknown("-e "+name, "The plan was made with -e "+name+". Give verify the same -e as you will give Ansible.")
	}
}
