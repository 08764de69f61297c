package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/plan"
)

// plannedFiles finds the files that a plan was made from: where a flag says, or else where the plan does.
type plannedFiles struct {
	c    *cli.Context
	plan *plan.Plan
}

// find looks for a recorded path from here, and then from the plan's own directory.
func (f plannedFiles) find(path string) (string, bool) {
	for _, candidate := range []string{path, filepath.Join(filepath.Dir(f.c.Args().First()), path)} {
		// A pipe or a device, as from process substitution, cannot be read again.
		if info, err := os.Stat(candidate); err == nil && (info.IsDir() || info.Mode().IsRegular()) && !strings.HasPrefix(path, "/dev/") {
			return candidate, true
		}
	}
	return path, false
}

func (f plannedFiles) invocation() plan.Invocation {
	if f.plan.Basis != nil {
		return f.plan.Basis.Invocation
	}
	// Format 1 has only the files that were read, of which the inventory is the first.
	if i := slices.IndexFunc(f.plan.Inputs, func(in plan.Input) bool { return in.Kind == plan.InputInventory }); i >= 0 {
		return plan.Invocation{Inventory: []string{f.plan.Inputs[i].Name}}
	}
	return plan.Invocation{}
}

// inventory returns nil if none is given, and the plan's cannot be read.
func (f plannedFiles) inventory() (*inventory.Inventory, error) {
	c, was := f.c, f.invocation()
	o := inventoryOptions(c)
	if !slices.ContainsFunc(o.ExtraVars, func(option string) bool { return strings.HasPrefix(option, "@") }) {
		for _, file := range slices.Backward(was.ExtraFiles) {
			if path, found := f.find(file); found {
				o.ExtraVars = slices.Insert(o.ExtraVars, 0, "@"+path)
			}
		}
	}
	if c.IsSet("inventory") {
		return openInventory(c, o)
	}
	for _, source := range was.Inventory {
		path, found := f.find(source)
		if !found && !strings.Contains(source, ",") {
			return nil, nil
		}
		o.Sources = append(o.Sources, path)
	}
	if len(o.Sources) == 0 {
		if c.IsSet("extra-vars") {
			return nil, usagef("the plan was made without an inventory, so -e has nothing to be compared with")
		}
		return nil, nil
	}
	inv, err := openInventory(c, o)
	if err != nil && !c.IsSet("limit") && !c.IsSet("extra-vars") {
		warn(c, "cannot read the plan's inventory: "+err.Error())
		return nil, nil
	}
	return inv, err
}

// limit matches --limit against the plan's own hosts where no inventory tells their groups.
func (f plannedFiles) limit(inv *inventory.Inventory, hosts []string) (func(string) bool, error) {
	if !f.c.IsSet("limit") {
		return nil, nil
	}
	if inv == nil {
		var err error
		if inv, err = inventory.Load(inventory.Options{Sources: []string{strings.Join(hosts, ",") + ","}, Limit: f.c.String("limit")}); err != nil {
			return nil, fmt.Errorf("%w; to name a group, give the inventory with -i", err)
		}
	}
	return inv.InLimit, nil
}

// others reads the recipe and the like. One that is not found is left out, unless a flag names it.
func (f plannedFiles) others() (map[string]inventory.File, error) {
	files := map[string]inventory.File{}
	for _, kind := range []plan.InputKind{plan.InputRecipe, plan.InputNodes} {
		if f.c.IsSet(string(kind)) && !slices.ContainsFunc(f.plan.Inputs, func(in plan.Input) bool { return in.Kind == kind }) {
			return nil, usagef("the plan was made without --%s", kind)
		}
	}
	for _, in := range f.plan.Inputs {
		if !in.IsFile() || in.Kind == plan.InputInventory {
			continue
		}
		path, found := f.find(in.Name)
		if flag := string(in.Kind); f.c.IsSet(flag) {
			path, found = f.c.String(flag), true
		}
		if found {
			file, err := inventory.ReadFile(path)
			if err != nil {
				return nil, err
			}
			files[in.Name] = file
		}
	}
	return files, nil
}
