package facts

import (
	"net/netip"
	"strings"

	"github.com/updrift/updrift/inventory"
)

// matchLive pairs inventory hosts with Node records: by any name that the host
// goes by, and then by a short name that is unique on both sides.
func (c *Cluster) matchLive() {
	if c.Live == nil {
		return
	}
	byName, byShort := map[string]*inventory.Node{}, map[string][]*inventory.Node{}
	for i := range c.Live.Items {
		record := &c.Live.Items[i]
		for _, address := range record.Addresses {
			if address = strings.ToLower(address); byName[address] == nil {
				byName[address] = record
			}
		}
		byName[strings.ToLower(record.Name)] = record
		byShort[short(record.Name)] = append(byShort[short(record.Name)], record)
	}
	taken, namesakes := map[*inventory.Node]bool{}, map[string]int{}
	for _, h := range c.Nodes {
		namesakes[short(h.Name)]++
		for _, name := range c.aliases(h) {
			if record := byName[strings.ToLower(name)]; record != nil && !taken[record] {
				h.Live, taken[record] = record, true
				break
			}
		}
	}
	for _, h := range c.Nodes {
		records := byShort[short(h.Name)]
		if h.Live == nil && namesakes[short(h.Name)] == 1 && len(records) == 1 && !taken[records[0]] {
			h.Live, taken[records[0]] = records[0], true
		}
	}
	for i := range c.Live.Items {
		if record := &c.Live.Items[i]; !taken[record] {
			c.Strangers = append(c.Strangers, record)
		}
	}
	// While a host lacks its record, any record left over may be that one, and so
	// is no proof that a workload has somewhere else to go.
	c.Mismatched = len(c.Strangers) > 0 && len(taken) < len(c.Nodes)
}

// aliases returns the names under which the host may have registered, the likeliest first.
func (c *Cluster) aliases(h *Host) []string {
	var all []string
	if h.Capture != nil && h.Capture.NodeConfig != nil {
		all = append(all, h.Capture.NodeConfig.NodeName)
	}
	all = append(all, c.peek(h, "openshift_kubelet_name_override"), c.peek(h, "openshift_hostname"), h.Name)
	return append(all, c.peek(h, "openshift_ip"), c.peek(h, "ansible_host"))
}

func (c *Cluster) peek(h *Host, variable string) string {
	if v, ok := c.Vars.Peek(h.Name, variable); ok && v.Unknown == "" {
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

// LiveRelease returns the release that the host's kubelet reports, or zero.
// OpenShift 3.N is built on Kubernetes 1.N.
func (h *Host) LiveRelease() Release {
	if h.Live == nil {
		return 0
	}
	rest, ok := strings.CutPrefix(h.Live.Kubelet, "v1.")
	if !ok {
		return 0
	}
	return ReleaseOf("3." + rest)
}
