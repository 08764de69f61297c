package playbooks

import (
	"math"
	"strconv"
	"strings"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
)

// batching is a play's serial and max_fail_percentage.
type batching struct {
	// sizes are counts or percentages; the last repeats. None is one batch.
	sizes     []string
	tolerated float64
}

const noLimit = math.MaxInt32

func oneAtATime(*run) batching      { return batching{sizes: []string{"1"}, tolerated: noLimit} }
func nodeBatches(r *run) batching   { return r.nodeBatching }
func masterBatches(r *run) batching { return r.masterBatching }

// readBatching reads prefix_serial and prefix_max_fail_percentage. A play's
// keywords see no host's variables, so only values given with -e count.
func readBatching(c *facts.Cluster, prefix string) batching {
	b := batching{sizes: []string{"1"}}
	if v, ok := c.Vars.Get(c.FirstMaster(), prefix+"_serial"); ok && v.Extra {
		b.sizes = []string{v.Value.String()}
		if v.Value.Kind() == inventory.List {
			b.sizes = nil
			for _, size := range v.Value.List() {
				b.sizes = append(b.sizes, size.String())
			}
		}
	}
	if v, ok := c.Vars.Get(c.FirstMaster(), prefix+"_max_fail_percentage"); ok && v.Extra {
		b.tolerated, _ = strconv.ParseFloat(strings.TrimSuffix(v.Value.String(), "%"), 64)
	}
	return b
}

func (b batching) split(hosts []*host) [][]*host {
	var batches [][]*host
	for i, total := 0, len(hosts); len(hosts) > 0; i++ {
		size := len(hosts)
		if len(b.sizes) > 0 {
			size = min(size, batchSize(b.sizes[min(i, len(b.sizes)-1)], total))
		}
		batches, hosts = append(batches, hosts[:size]), hosts[size:]
	}
	return batches
}

func batchSize(size string, total int) int {
	digits, percent := strings.CutSuffix(size, "%")
	n, _ := strconv.Atoi(digits)
	switch {
	case percent:
		return max(1, min(n, 100)*total/100)
	case n <= 0:
		return total
	}
	return n
}
