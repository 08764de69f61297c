package ansible

import (
	"fmt"
	"slices"

	"github.com/updrift/updrift/inventory/internal/value"
	"github.com/updrift/updrift/inventory/internal/yamldoc"
	"github.com/updrift/updrift/repo"
)

// treeReader reads an inventory that is a YAML or JSON document.
type treeReader struct {
	inv *Inventory
	src source
}

func (r treeReader) at(v value.Value) repo.Position {
	return repo.Position{File: r.src.name, Line: value.Line(v)}
}

func (r treeReader) errorf(v value.Value, format string, args ...any) error {
	return yamldoc.Errorf(r.src.name, value.Line(v), format, args...)
}

// placed gives an error, if there is one, the line of v.
func (r treeReader) placed(v value.Value, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", r.at(v), err)
}

func (r treeReader) read(root value.Value) error {
	if plugin, _ := root.Get("plugin"); plugin.Truthy() {
		return r.errorf(plugin, "this configures an inventory plugin, which updrift does not run; %s", exportAdvice)
	}
	if meta, _ := root.Get("_meta"); slices.Contains(meta.Keys(), "hostvars") {
		return r.readExport(root, meta)
	}
	for _, e := range value.Entries(root) {
		if _, err := r.readGroup(e); err != nil {
			return err
		}
	}
	return nil
}

func (r treeReader) addGroup(name value.Value) (*group, error) {
	if name.Kind() != value.String || !name.Truthy() || value.Is(name, value.Date) {
		return nil, r.errorf(name, "a group's name must be a string; put it in quotes")
	}
	g, err := r.inv.addGroup(name.String())
	return g, r.placed(name, err)
}

// readGroup returns nil if the entry defines no group and names none that exists.
func (r treeReader) readGroup(e value.Entry) (*group, error) {
	if kind := e.Value.Kind(); kind != value.Map && kind != value.Null {
		r.inv.warn(r.at(e.Key), "%q is skipped, since a group must be a mapping", e.Key)
		return r.inv.groups[e.Key.String()], nil
	}
	g, err := r.addGroup(e.Key)
	if err != nil {
		return nil, err
	}
	for _, section := range value.Entries(e.Value) {
		if err := r.readSection(g, section.Key, section.Value); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (r treeReader) readSection(g *group, key, body value.Value) error {
	var read func(*group, value.Entry) error
	switch key.String() {
	case "vars":
		read = r.readVariable
	case "children":
		read = r.readChild
	case "hosts":
		read = r.readHost
	default:
		r.inv.warn(r.at(key), "%q in group %q is skipped, since only hosts, children and vars count there", key, g.name)
		return nil
	}
	entries := value.Entries(body)
	switch body.Kind() {
	case value.Null, value.Map:
	case value.String:
		entries = []value.Entry{{Key: body}}
	default:
		return r.errorf(key, "%s of group %q must be a mapping, with a colon after each name, not a %s", key, g.name, body.Kind())
	}
	for _, e := range entries {
		if err := read(g, e); err != nil {
			return err
		}
	}
	return nil
}

func (r treeReader) readVariable(g *group, e value.Entry) error {
	return r.placed(e.Key, g.set(r.src.define(e.Key.String(), e.Value, value.Line(e.Key))))
}

func (r treeReader) readChild(g *group, e value.Entry) error {
	child, err := r.readGroup(e)
	switch h := r.inv.hosts[e.Key.String()]; {
	case err != nil:
		return err
	case child != nil:
		return r.placed(e.Key, g.adopt(child))
	case h != nil:
		g.add(h)
		return nil
	}
	return r.errorf(e.Key, "the child group %q must be a mapping of hosts, children and vars", e.Key)
}

func (r treeReader) readHost(g *group, e value.Entry) error {
	if e.Key.Kind() != value.String || value.Is(e.Key, value.Date) {
		return r.errorf(e.Key, "a host's name must be a string; put it in quotes")
	}
	if e.Value.Truthy() && e.Value.Kind() != value.Map {
		return r.errorf(e.Key, "a host's variables must be a mapping, not a %s", e.Value.Kind())
	}
	return r.placed(e.Key, r.inv.addHosts(g, e.Key.String(), r.src.defineAll(e.Value), r.at(e.Key)))
}

// readExport reads what "ansible-inventory --list" or an inventory script printed.
func (r treeReader) readExport(root, meta value.Value) error {
	hostvars, _ := meta.Get("hostvars")
	for _, e := range value.Entries(root) {
		if e.Key.String() == "_meta" {
			continue
		}
		if err := r.readExportedGroup(e); err != nil {
			return err
		}
	}
	for _, e := range value.Entries(hostvars) {
		if h := r.inv.hosts[e.Key.String()]; h != nil {
			r.inv.merger.set(h.vars, r.src.defineAll(e.Value)...)
		}
	}
	return nil
}

func (r treeReader) readExportedGroup(e value.Entry) error {
	g, err := r.addGroup(e.Key)
	if err != nil {
		return err
	}
	hosts, _ := e.Value.Get("hosts")
	if e.Value.Kind() != value.Map {
		hosts = e.Value
	}
	children, _ := e.Value.Get("children")
	for _, names := range []value.Value{hosts, children} {
		if names.Truthy() && names.Kind() != value.List {
			return r.errorf(names, "the hosts and children of group %q must be lists", g.name)
		}
	}
	for _, name := range hosts.List() {
		if err := r.inv.addHost(g, name.String(), 0, nil, r.at(name)); err != nil {
			return r.placed(name, err)
		}
	}
	for _, name := range children.List() {
		if err := r.readChild(g, value.Entry{Key: name}); err != nil {
			return err
		}
	}
	vars, _ := e.Value.Get("vars")
	return r.readSection(g, value.Written(value.OfString("vars"), value.Line(vars), ""), vars)
}
