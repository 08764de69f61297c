package ansible

import (
	"slices"
	"strings"
	"testing"
)

// Package inventory's tests compare whole inventories with Ansible.

func FuzzInventory(f *testing.F) {
	f.Add("[g]\nh[1:3]:22 a=\"[1, 'b']\" # c\n[p:children]\ng\n[p:vars]\nv={{ a }}\n")
	f.Add("p:\n  children:\n    g:\n      hosts:\n        h: {a: 1}\n")
	f.Add(`{"_meta": {"hostvars": {"h": {"a": 1}}}, "g": {"hosts": ["h"], "children": ["k"]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		inv := newInventory()
		if err := inv.readText(source{name: "hosts", text: text}); err != nil {
			if !strings.HasPrefix(err.Error(), "hosts") {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		if inv.reconcile() != nil || inv.stack(nil) != nil {
			return
		}
		hosts := inv.Members("all")
		if len(hosts) != len(inv.hosts) {
			t.Errorf("all has %d of %d hosts", len(hosts), len(inv.hosts))
		}
		for _, host := range hosts[:min(3, len(hosts))] {
			for _, name := range inv.Names(host) {
				inv.Resolve(host, inv.Find(host, name))
			}
		}
	})
}

func FuzzPattern(f *testing.F) {
	f.Add("g[0:1]:&h*,!~h[2]")
	f.Add("h[!1]:g[-1]")
	inv := newInventory()
	if err := inv.readINI(source{text: "[g]\nh[1:3]"}); err != nil || inv.reconcile() != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		hosts, _ := inv.Match(pattern)
		if len(hosts) > 3 || slices.ContainsFunc(hosts, func(h string) bool { return inv.hosts[h] == nil }) {
			t.Errorf("matches %q", hosts)
		}
	})
}

func FuzzPairs(f *testing.F) {
	f.Add(`a=1 b="x \" y" c={{ d }} e=\x41`)
	f.Fuzz(func(t *testing.T, option string) {
		if defs, _ := readPairs(source{text: option}); len(defs) > strings.Count(option, "=") {
			t.Errorf("defines %d variables", len(defs))
		}
	})
}
