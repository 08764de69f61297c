// Package record describes a plan's inputs. The planner keeps these descriptions
// in the plan, and verify makes them again of today's inputs.
package record

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/plan"
)

// Files describes some of the user's files.
func Files(kind plan.InputKind, files ...inventory.File) []plan.Input {
	var inputs []plan.Input
	for _, file := range files {
		inputs = append(inputs, plan.Input{Kind: kind, Name: file.Name, Checksum: "sha256:" + file.SHA256, Lines: file.Lines})
	}
	return inputs
}

// Invocation describes how an inventory was loaded for a run on some groups.
func Invocation(inv *inventory.Inventory, groups []plan.Group) plan.Invocation {
	o := inv.Options()
	in := plan.Invocation{Inventory: o.Sources, Limit: o.Limit}
	for _, option := range o.ExtraVars {
		if file, ok := strings.CutPrefix(option, "@"); ok {
			in.ExtraFiles = append(in.ExtraFiles, file)
		}
	}
	for _, v := range ExtraVars(inv) {
		if in.ExtraVars == nil {
			in.ExtraVars = map[string]string{}
		}
		in.ExtraVars[v.Name] = Checksum(v.Value.String())
	}
	visited := map[string]bool{}
	for _, g := range groups {
		for _, host := range g.Hosts {
			visited[host] = true
		}
	}
	in.LeftOut = slices.DeleteFunc(slices.Clone(inv.Hosts()), func(host string) bool { return visited[host] })
	return in
}

// ExtraVars returns the variables that are typed after -e, but for secrets and
// Ansible's own, which say how to reach the hosts.
func ExtraVars(inv *inventory.Inventory) (extra []inventory.Variable) {
	hosts := inv.Hosts()
	if len(hosts) == 0 || len(inv.Options().ExtraVars) == 0 {
		return nil
	}
	for _, name := range inv.Names(hosts[0]) {
		if v, _ := inv.Written(hosts[0], name); v.Extra && v.At.File == "-e" && !v.Secret && !strings.HasPrefix(name, "ansible_") {
			extra = append(extra, v)
		}
	}
	return extra
}

// Checksum returns a short checksum of plain data.
func Checksum(value any) string {
	text, _ := json.Marshal(value) // plain data cannot fail to encode
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

// Time writes a time as the plan does, and "" for none.
func Time(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}
