package inventory

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/internal/ansible"
	"github.com/updrift/updrift/inventory/internal/text"
	"github.com/updrift/updrift/inventory/internal/value"
	"github.com/updrift/updrift/inventory/internal/yamldoc"
)

// Nodes is a saved output of "oc get nodes".
type Nodes struct {
	Items []Node // in the file's order
	File
}

// Node is a node as the cluster's API shows it.
type Node struct {
	Name   string
	Labels map[string]string // nil if the file does not show labels
	// Partial says that Labels lacks some or all of the node's labels:
	// the table has no LABELS column, or some were cut out with "...".
	Partial       bool
	Unschedulable bool
	Addresses     []string // host names and IP addresses, where shown
	Kubelet       string   // its version, such as v1.9.1+a0ce1bc657, where shown
}

// LoadNodes reads what "oc get nodes" printed with -o json, -o yaml or --show-labels.
func LoadNodes(path string) (*Nodes, error) {
	raw, file, err := ansible.ReadFile(path)
	if err != nil {
		return nil, err
	}
	items, err := parseNodes(path, text.Decode(raw))
	if err != nil {
		return nil, err
	}
	return &Nodes{Items: items, File: File(file)}, nil
}

func parseNodes(name, source string) (nodes []Node, err error) {
	if header := nodeTableStart(source); header > 0 {
		nodes, err = parseNodeTable(name, source, header)
	} else {
		nodes, err = parseNodeObjects(name, source)
	}
	if err == nil && len(nodes) == 0 {
		err = fmt.Errorf("%s: no node found; save the output of `oc get nodes` with -o json, -o yaml or --show-labels", name)
	}
	return nodes, err
}

func parseNodeObjects(name, source string) ([]Node, error) {
	doc, err := yamldoc.Parse(name, source)
	if err != nil || doc.Root.Kind() != Map {
		return nil, err
	}
	objects := []Value{doc.Root}
	if items, ok := doc.Root.Get("items"); ok {
		objects = items.List()
	}
	var nodes []Node
	for _, object := range objects {
		node, err := nodeFromObject(object)
		if err != nil {
			return nil, yamldoc.Errorf(name, value.Line(object), "%w", err)
		}
		nodes = append(nodes, node)
	}
	return nodes, nil
}

func nodeFromObject(object Value) (Node, error) {
	field := func(v Value, path ...string) Value {
		for _, key := range path {
			v, _ = v.Get(key)
		}
		return v
	}
	node := Node{
		Name:          scalarText(field(object, "metadata", "name")),
		Labels:        map[string]string{},
		Unschedulable: field(object, "spec", "unschedulable").Bool(),
		Kubelet:       scalarText(field(object, "status", "nodeInfo", "kubeletVersion")),
	}
	// The items of a NodeList have no kind.
	if kind := scalarText(field(object, "kind")); kind != "" && kind != "Node" || node.Name == "" {
		return node, errors.New("this is not a Node with a name; save the output of `oc get nodes -o json`")
	}
	for _, e := range value.Entries(field(object, "metadata", "labels")) {
		node.Labels[scalarText(e.Key)] = scalarText(e.Value)
	}
	for _, entry := range field(object, "status", "addresses").List() {
		node.addAddress(scalarText(field(entry, "address")))
	}
	return node, nil
}

func (n *Node) addAddress(address string) {
	if address != "" && address != "<none>" && !slices.Contains(n.Addresses, address) {
		n.Addresses = append(n.Addresses, address)
	}
}

// nodeTableStart returns the line of a table's header, or 0. A pasted prompt may precede it.
func nodeTableStart(source string) int {
	number := 0
	for line := range strings.Lines(source) {
		number++
		if !strings.HasPrefix(strings.TrimSpace(line), "NAME") {
			continue
		}
		if columns := strings.Fields(line); columns[0] == "NAME" && slices.Contains(columns, "STATUS") {
			return number
		}
	}
	return 0
}

func parseNodeTable(name, source string, header int) ([]Node, error) {
	var nodes []Node
	var columns []string
	number := 0
	for line := range strings.Lines(source) {
		switch number++; {
		case number < header || strings.TrimSpace(line) == "":
		case number == header:
			if columns = strings.Fields(line); slices.Contains(columns, "READY") {
				return nil, yamldoc.Errorf(name, number, "this table is not of nodes; save the output of `oc get nodes --show-labels`")
			}
		default:
			node, err := nodeFromRow(columns, strings.Fields(line))
			if err != nil {
				return nil, yamldoc.Errorf(name, number, "%w", err)
			}
			nodes = append(nodes, node)
		}
	}
	return nodes, nil
}

// nodeFromRow counts cells from the left but for the labels, which are last: -o wide adds cells with spaces.
func nodeFromRow(columns, cells []string) (Node, error) {
	if len(cells) < len(columns) {
		return Node{}, fmt.Errorf("the row has %d of the header's %d columns; save the table without wrapping its lines", len(cells), len(columns))
	}
	node := Node{Name: cells[0], Partial: true}
	for i, column := range columns {
		switch column {
		case "STATUS":
			node.Unschedulable = strings.Contains(cells[i], "SchedulingDisabled")
		case "VERSION":
			node.Kubelet = cells[i]
		case "INTERNAL-IP", "EXTERNAL-IP":
			node.addAddress(cells[i])
		case "LABELS":
			if i == len(columns)-1 {
				i = len(cells) - 1
			}
			node.Labels, node.Partial = labelsFromCell(cells[i])
		}
	}
	return node, nil
}

func labelsFromCell(cell string) (labels map[string]string, partial bool) {
	labels = map[string]string{}
	for pair := range strings.SplitSeq(cell, ",") {
		if key, text, ok := strings.Cut(pair, "="); ok && !strings.Contains(pair, "...") && !strings.Contains(pair, "…") {
			labels[key] = text
		} else if cell != "<none>" {
			partial = true
		}
	}
	return labels, partial
}
