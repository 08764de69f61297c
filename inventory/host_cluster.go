package inventory

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/updrift/updrift/inventory/internal/hostfs"
	"github.com/updrift/updrift/inventory/internal/text"
)

const (
	nodesFile     = "/cluster/nodes.json"
	selectorsFile = "/cluster/selectors.txt"
)

// LiveCluster is what an OpenShift master's API said when the master was captured.
type LiveCluster struct {
	Nodes *Nodes // nil if they were not captured
	// Workloads are the deployment configs and daemon sets of the project "default",
	// where the routers and the registry run. It is nil if they were not captured.
	Workloads []Workload
}

// Workload is something that runs on the nodes that its selector matches.
type Workload struct {
	Name     string            // such as router or docker-registry
	Selector map[string]string // empty for any node
}

// readCluster takes dir only to name the file of nodes.
func readCluster(tree *hostfs.Tree, dir string) (c LiveCluster, err error) {
	if tree.Exists(nodesFile) {
		raw, err := tree.Bytes(nodesFile, hostfs.MaxText)
		if err != nil {
			return c, err
		}
		c.Nodes = &Nodes{File: File{Name: dir + nodesFile, SHA256: fmt.Sprintf("%x", sha256.Sum256(raw))}}
		if c.Nodes.Items, err = parseNodes(nodesFile[1:], text.Decode(raw)); err != nil {
			return c, err
		}
	}
	if !tree.Exists(selectorsFile) {
		return c, nil
	}
	content, err := tree.Text(selectorsFile)
	c.Workloads = []Workload{}
	number := 0
	for line := range strings.Lines(content) {
		number++
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		w := Workload{words[0], map[string]string{}}
		for _, label := range words[1:] {
			key, value, ok := strings.Cut(label, "=")
			if w.Selector[key] = value; !ok {
				return c, fmt.Errorf("%s:%d: expected a name, and then KEY=VALUE for each label of its node selector", selectorsFile[1:], number)
			}
		}
		c.Workloads = append(c.Workloads, w)
	}
	return c, err
}
