package markup

import (
	"encoding/base64"
	"strings"

	"github.com/updrift/updrift/report/internal/outline"
)

// spelledBytes is how much of a page goes to lists of hosts in full, for a reader with no
// JavaScript. The script rebuilds every list from the index.
const spelledBytes = 600 << 10

// hostIndex stores each host's name and each set of hosts once, so that a page of thousands
// of hosts can be filtered and still be mailed.
type hostIndex struct {
	// Names are the hosts. In each of Sets, in base64, bit i stands for the i'th.
	Names []string `json:"names"`
	Sets  []string `json:"sets"`

	places, numbers map[string]int
	room            budget
}

func newHostIndex(hosts []string) *hostIndex {
	x := &hostIndex{Names: []string{}, places: map[string]int{}, numbers: map[string]int{}, room: spelledBytes}
	x.number(hosts)
	return x
}

// number returns a set's place in Sets.
func (x *hostIndex) number(hosts []string) int {
	var bits []byte
	for _, host := range hosts {
		i, ok := x.places[host]
		if !ok {
			i, x.places[host] = len(x.Names), len(x.Names)
			x.Names = append(x.Names, visible(host))
		}
		bits = append(bits, make([]byte, max(0, i/8+1-len(bits)))...)
		bits[i/8] |= 1 << (i % 8)
	}
	n, ok := x.numbers[string(bits)]
	if !ok {
		n, x.numbers[string(bits)] = len(x.Sets), len(x.Sets)
		x.Sets = append(x.Sets, base64.StdEncoding.EncodeToString(bits))
	}
	return n
}

// spell lists hosts in full while there is room.
func (x *hostIndex) spell(hosts []string) string {
	size := 0
	for _, host := range hosts {
		size += len(host) + len(", ")
	}
	if x.room.spend(size) {
		return visible(strings.Join(hosts, ", "))
	}
	return visible(outline.Names{Names: hosts}.Short(openNames / 2).String())
}

// data is asked for at the end of the page, when the index is whole.
func (x *hostIndex) data() *hostIndex { return x }
