package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/report"
)

// inventoryView shows an inventory's variables, masked unless showSecrets.
type inventoryView struct {
	*inventory.Inventory
	showSecrets bool
}

type inventoryData struct {
	Groups map[string][]string                   `json:"groups"`
	Hosts  map[string]map[string]inventory.Value `json:"hosts"`
}

func inspectInventory(c *cli.Context, paths []string) (report.Inspection, error) {
	inv, err := inventory.Load(inventory.Options{
		Sources:            paths,
		ExtraVars:          c.StringSlice("extra-vars"),
		VaultPasswordFiles: c.StringSlice("vault-password-file"),
	})
	if err != nil {
		return report.Inspection{}, err
	}
	for _, message := range inv.Warnings() {
		warn(c, message)
	}
	// A list without these files' variables would look complete.
	for _, host := range inv.Hosts() {
		if sealed := inv.Sealed(host); len(sealed) > 0 {
			return report.Inspection{}, fmt.Errorf("%s: encrypted with Ansible Vault; give --vault-password-file", sealed[0].Name)
		}
	}
	if err := checkShownSize(inv); err != nil {
		return report.Inspection{}, err
	}
	view := inventoryView{inv, c.Bool("show-secrets")}
	return report.Inspection{Data: view.data, Sheets: view.tables}, nil
}

const maxShown = 256 << 20

// checkShownSize refuses an inventory whose variables, once for each host, are too much to print.
func checkShownSize(inv *inventory.Inventory) error {
	size := 0
	for _, host := range inv.Hosts() {
		for _, name := range inv.Names(host) {
			written, _ := inv.Written(host, name)
			if size += len(written.Text); size > maxShown {
				return fmt.Errorf("the variables of all hosts come to more than the limit of %d MiB; inspect an inventory with fewer of them", maxShown>>20)
			}
		}
	}
	return nil
}

func (v inventoryView) shown(variable inventory.Variable, _ bool) inventory.Variable {
	if v.showSecrets {
		return variable
	}
	return variable.Masked()
}

func (v inventoryView) data() any {
	data := inventoryData{Groups: map[string][]string{}, Hosts: map[string]map[string]inventory.Value{}}
	for _, group := range v.Groups() {
		data.Groups[group] = append([]string{}, slices.Sorted(slices.Values(v.Group(group)))...)
	}
	for _, host := range v.Hosts() {
		data.Hosts[host] = map[string]inventory.Value{}
		for _, name := range v.Names(host) {
			data.Hosts[host][name] = v.shown(v.Written(host, name)).Value
		}
	}
	return data
}

func (v inventoryView) tables() []report.Sheet {
	groups := report.Sheet{Title: "Groups", Header: []string{"Group", "Size", "Hosts"}}
	for _, group := range v.Groups() {
		hosts := v.Group(group)
		groups.Add(group, strconv.Itoa(len(hosts)), strings.Join(hosts, " "))
	}
	return []report.Sheet{groups, v.variables()}
}

// variables has a row for each definition that wins somewhere, and for each value that it renders to.
func (v inventoryView) variables() report.Sheet {
	type row struct{ name, kind, place, value string }
	var rows []row
	hostsOf := map[row][]string{}
	hosts := v.Hosts()
	for _, host := range hosts {
		for _, name := range v.Names(host) {
			got := v.shown(v.Var(host, name))
			r := row{name, got.Value.Kind().String(), got.At.String(), got.Value.String()}
			switch written := v.shown(v.Written(host, name)); {
			case got.Unknown != "":
				r.kind, r.value = "unknown", "("+got.Unknown+")"
			case got.Secret && !v.showSecrets:
				r.kind = "secret"
			case got.Value.Kind() == inventory.Float && got.Text != r.value,
				!got.Secret && written.Value.Kind() == inventory.String && written.Value.String() != r.value:
				r.value += "  (written " + written.Text + ")"
			}
			if hostsOf[r] == nil {
				rows = append(rows, r)
			}
			hostsOf[r] = append(hostsOf[r], host)
		}
	}
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.name, b.name) })
	table := report.Sheet{Title: "Variables", Header: []string{"Variable", "Type", "Set at", "On", "Value"}}
	for _, r := range rows {
		on := hostsOf[r][0]
		if n := len(hostsOf[r]); n == len(hosts) {
			on = "all"
		} else if n > 1 {
			on += fmt.Sprintf(" +%d", n-1)
		}
		table.Add(r.name, r.kind, r.place, on, r.value)
	}
	return table
}
