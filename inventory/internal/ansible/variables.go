package ansible

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/updrift/updrift/inventory/internal/value"
	"github.com/updrift/updrift/inventory/internal/vault"
	"github.com/updrift/updrift/repo"
)

// Definition is a variable as written. All the hosts that it applies to share it.
type Definition struct {
	Name    string
	Value   value.Value
	At      repo.Position
	Extra   bool // from -e
	Vaulted bool // from an encrypted file

	scanOnce, prepareOnce sync.Once
	holdsSecret           bool
	prepared              *prepared
}

type variables map[string]*Definition

// layers are sets of variables, the winning one last, and the files among them that stayed encrypted.
type layers struct {
	sets   []variables
	sealed []File
}

func (l *layers) push(sealed []File, sets ...variables) {
	l.sealed = append(l.sealed, sealed...)
	for _, set := range sets {
		if len(set) > 0 {
			l.sets = append(l.sets, set)
		}
	}
}

// lineage is what the hosts of the same groups have in common.
type lineage struct {
	layers
	groupNames []string // sorted, without "all"
}

// stack orders each host's variables: those of its groups in inventory files, those in
// group_vars, its own in inventory files, and those in host_vars.
func (inv *Inventory) stack(dirs []string) error {
	groupVars, groupErr := inv.varsDirs(dirs, "group_vars")
	hostVars, hostErr := inv.varsDirs(dirs, "host_vars")
	if err := errors.Join(groupErr, hostErr); err != nil {
		return err
	}
	lineages := map[string]*lineage{}
	for _, h := range inv.hostOrder {
		var key strings.Builder
		for _, g := range h.groups {
			key.WriteString(g.name)
			key.WriteByte(0)
		}
		if h.shared = lineages[key.String()]; h.shared == nil {
			h.shared = &lineage{}
			lineages[key.String()] = h.shared
			if err := h.shared.inherit(ancestors(h.groups...), groupVars); err != nil {
				return err
			}
		}
		h.own.push(nil, h.vars)
		if err := h.own.pushFiles(hostVars, h.name); err != nil {
			return err
		}
	}
	return nil
}

func (l *lineage) inherit(groups []*group, dirs []*varsDir) error {
	slices.SortFunc(groups, byPrecedence) // "all" alone has depth 0
	for _, g := range groups {
		l.push(nil, g.vars)
		if g.name != "all" {
			l.groupNames = append(l.groupNames, g.name)
		}
	}
	if err := l.pushFiles(dirs, "all"); err != nil {
		return err
	}
	err := l.pushFiles(dirs, l.groupNames...)
	slices.Sort(l.groupNames)
	return err
}

func (l *layers) pushFiles(dirs []*varsDir, names ...string) error {
	for _, dir := range dirs {
		for _, name := range names {
			found, err := dir.read(name)
			if err != nil {
				return err
			}
			l.push(found.sealed, found.sets...)
		}
	}
	return nil
}

// varsDir is a group_vars or host_vars directory.
type varsDir struct {
	inv    *Inventory
	path   string
	listed map[string]bool // in lower case; spares four system calls for each host that has no file
	done   map[string]layers
}

func (inv *Inventory) varsDirs(parents []string, name string) ([]*varsDir, error) {
	var dirs []*varsDir
	for _, parent := range parents {
		path := filepath.Join(parent, name)
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			continue
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			return nil, pathFirst(err)
		}
		listed := make(map[string]bool, len(entries))
		for _, e := range entries {
			listed[strings.ToLower(e.Name())] = true
		}
		dirs = append(dirs, &varsDir{inv, path, listed, map[string]layers{}})
	}
	return dirs, nil
}

func (d *varsDir) read(name string) (layers, error) {
	found, ok := d.done[name]
	if ok {
		return found, nil
	}
	paths, err := d.files(name)
	if err != nil {
		return found, err
	}
	merged := variables{}
	for _, path := range paths {
		defs, sealed, err := d.inv.readVariablesFile(path)
		if err != nil {
			return found, err
		}
		d.inv.merger.set(merged, defs...)
		found.push(sealed)
	}
	found.push(nil, merged)
	d.done[name] = found
	return found, nil
}

// files returns those of a group or host: only the first of NAME, NAME.yml, NAME.yaml and NAME.json counts.
func (d *varsDir) files(name string) ([]string, error) {
	if !filepath.IsLocal(name) {
		return nil, nil
	}
	for _, extension := range []string{"", ".yml", ".yaml", ".json"} {
		if top, _, _ := strings.Cut(name+extension, "/"); !d.listed[strings.ToLower(top)] {
			continue
		}
		path := filepath.Join(d.path, name+extension)
		switch info, err := os.Stat(path); {
		case errors.Is(err, os.ErrPermission):
			return nil, pathFirst(err)
		case err != nil:
		case info.IsDir():
			return listFiles(path, 0, isVariablesEntry)
		default:
			return []string{path}, nil
		}
	}
	return nil, nil
}

func isVariablesEntry(path string, isDir bool) bool {
	name := filepath.Base(path)
	if strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") {
		return false
	}
	return filepath.Ext(name) == "" || !isDir && hasDocumentExtension(name)
}

// readVariablesFile returns a file's definitions or, if there is no password for it, the file as sealed.
func (inv *Inventory) readVariablesFile(path string) ([]*Definition, []File, error) {
	src, file, err := inv.open(path)
	if errors.Is(err, vault.ErrNoPassword) {
		return nil, []File{file}, nil
	}
	if err != nil {
		return nil, nil, err
	}
	defs, err := inv.readVariables(src)
	return defs, nil, err
}

// Find returns the definition that wins on a host, or nil.
func (inv *Inventory) Find(host, name string) *Definition {
	h := inv.hosts[host]
	if h == nil {
		return nil
	}
	d := inv.merger.find(nil, h.shared.sets, name)
	return inv.merger.over(inv.merger.find(d, h.own.sets, name), inv.extra[name])
}

// Names returns the sorted names of the variables defined for a host.
func (inv *Inventory) Names(host string) []string {
	h := inv.hosts[host]
	if h == nil {
		return nil
	}
	var names []string
	for _, set := range slices.Concat(h.shared.sets, h.own.sets, []variables{inv.extra}) {
		names = slices.AppendSeq(names, maps.Keys(set))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Sealed returns the files of variables that apply to a host but stayed encrypted.
func (inv *Inventory) Sealed(host string) []File {
	h := inv.hosts[host]
	if h == nil {
		return nil
	}
	return slices.Concat(h.shared.sealed, h.own.sealed, inv.extraSealed)
}

// With returns a copy in which d wins on every host.
func (inv *Inventory) With(d *Definition) *Inventory {
	changed := *inv
	changed.extra = maps.Clone(inv.extra)
	changed.extra[d.Name] = d
	return &changed
}
