package inventory

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/inventory/internal/ansible"
)

// Options are the parts of an ansible-playbook command line that decide hosts and variables.
type Options struct {
	Sources            []string // -i: files, directories or comma-separated hosts; later ones win
	ExtraVars          []string // -e: KEY=VALUE words, a JSON or YAML mapping, or @FILE
	VaultPasswordFiles []string
	Limit              string // --limit: a host pattern, or @FILE
}

// File is an input file, named as the user named it, with the hex SHA-256 of its bytes.
// Lines has two hex digits for each line, by which an edit can be placed.
type File struct{ Name, SHA256, Lines string }

// ReadFile returns the fingerprint of a file, whatever it holds.
func ReadFile(path string) (File, error) {
	_, file, err := ansible.ReadFile(path)
	return File(file), err
}

// Inventory is Ansible's hosts, groups and variables. It is read-only, and safe for concurrent use.
type Inventory struct {
	data  *ansible.Inventory
	limit map[string]bool // nil without a limit
	given Options
}

// Load reads an inventory. An error names the file, line and cause, and quotes no value.
func Load(o Options) (*Inventory, error) {
	data, err := ansible.Load(o.Sources, o.ExtraVars, o.VaultPasswordFiles)
	if err != nil {
		return nil, err
	}
	inv := &Inventory{data: data, given: o}
	if o.Limit == "" {
		return inv, nil
	}
	hosts, err := data.MatchLimit(o.Limit)
	if err != nil {
		return nil, fmt.Errorf("--limit: %w", err)
	}
	if len(hosts) == 0 {
		return nil, fmt.Errorf("--limit %q matches no host of the inventory", o.Limit)
	}
	inv.limit = make(map[string]bool, len(hosts))
	for _, host := range hosts {
		inv.limit[host] = true
	}
	return inv, nil
}

// Options returns what the inventory was loaded with. Its ExtraVars may hold secrets.
func (inv *Inventory) Options() Options { return inv.given }

// Hosts returns every host in Ansible's order, whatever the limit.
func (inv *Inventory) Hosts() []string { return inv.data.Members("all") }

// Groups returns every group's name, "all" and "ungrouped" first.
func (inv *Inventory) Groups() []string { return inv.data.Groups() }

// Group returns the hosts of a group and of its descendants in Ansible's order, whatever the limit.
func (inv *Inventory) Group(name string) []string { return inv.data.Members(name) }

// Match returns the hosts that an Ansible host pattern selects, whatever the limit.
func (inv *Inventory) Match(pattern string) ([]string, error) { return inv.data.Match(pattern) }

// InLimit reports whether Options.Limit lets a play run on the host, which may be Ansible's implicit localhost.
func (inv *Inventory) InLimit(host string) bool { return inv.limit == nil || inv.limit[host] }

// Warnings returns what was odd but readable, each beginning with its file.
func (inv *Inventory) Warnings() []string { return slices.Clone(inv.data.Warnings) }

// Files returns the files that hosts and variables came from, in the order read.
func (inv *Inventory) Files() []File { return inventoryFiles(inv.data.Files) }

// Sealed returns the host's files of variables that stayed encrypted for want of a password.
// They could define anything, so no answer about that host is certain.
func (inv *Inventory) Sealed(host string) []File { return inventoryFiles(inv.data.Sealed(host)) }

func inventoryFiles(read []ansible.File) []File {
	var files []File
	for _, f := range read {
		files = append(files, File(f))
	}
	return files
}
