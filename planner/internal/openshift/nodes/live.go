package nodes

import (
	"net/netip"
	"strings"

	"github.com/updrift/updrift/inventory"
)

// matchLive pairs inventory hosts with Node records: by any name that the host
// goes by, and then by a short name that is unique on both sides.
func (f *fleet) matchLive() {
	if f.Live == nil {
		return
	}
	byName, byShort := map[string]*inventory.Node{}, map[string][]*inventory.Node{}
	for i := range f.Live.Items {
		record := &f.Live.Items[i]
		for _, address := range record.Addresses {
			if address = strings.ToLower(address); byName[address] == nil {
				byName[address] = record
			}
		}
		byName[strings.ToLower(record.Name)] = record
		byShort[short(record.Name)] = append(byShort[short(record.Name)], record)
	}
	taken, namesakes := map[*inventory.Node]bool{}, map[string]int{}
	for _, n := range f.nodes {
		namesakes[short(n.Name)]++
		for _, name := range f.aliases(n) {
			if record := byName[strings.ToLower(name)]; record != nil && !taken[record] {
				n.live, taken[record] = record, true
				break
			}
		}
	}
	for _, n := range f.nodes {
		records := byShort[short(n.Name)]
		if n.live == nil && namesakes[short(n.Name)] == 1 && len(records) == 1 && !taken[records[0]] {
			n.live, taken[records[0]] = records[0], true
		}
	}
	for i := range f.Live.Items {
		if record := &f.Live.Items[i]; !taken[record] {
			f.strangers = append(f.strangers, record)
		}
	}
	// While a host lacks its record, any record left over may be that one, and so
	// is no proof that a workload has somewhere else to go.
	f.mismatched = len(f.strangers) > 0 && len(taken) < len(f.nodes)
}

// aliases returns the names under which the host may have registered, the likeliest first.
func (f *fleet) aliases(n *node) []string {
	var all []string
	if n.config != nil {
		all = append(all, n.config.NodeName)
	}
	all = append(all, f.peek(n, "openshift_kubelet_name_override"), f.peek(n, "openshift_hostname"), n.Name)
	return append(all, f.peek(n, "openshift_ip"), f.peek(n, "ansible_host"))
}

func (f *fleet) peek(n *node, variable string) string {
	if v, ok := f.Vars.Peek(n.Name, variable); ok && v.Unknown == "" {
		return v.Value.String()
	}
	return ""
}

func short(name string) string {
	if _, err := netip.ParseAddr(name); err == nil {
		return name
	}
	first, _, _ := strings.Cut(strings.ToLower(name), ".")
	return first
}
