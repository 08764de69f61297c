package inventory

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
)

const (
	nodeJSON = `{"metadata": {"name": "m1", "labels": {"master": "true", "zone": ""}}, "spec": {"unschedulable": true},
		"status": {"addresses": [{"address": "10.0.0.1"}], "nodeInfo": {"kubeletVersion": "v1.9.1"}}}`
	nodeTable = "$ oc get nodes -o wide --show-labels\r\nNAME STATUS VERSION INTERNAL-IP OS-IMAGE LABELS\r\n" +
		"m1 Ready,SchedulingDisabled v1.9.1 10.0.0.1 Red Hat Linux master=true,zone= \r\n\r\n"
)

func TestNodeFormsAgree(t *testing.T) {
	want := []Node{{
		Name: "m1", Labels: map[string]string{"master": "true", "zone": ""},
		Unschedulable: true, Addresses: []string{"10.0.0.1"}, Kubelet: "v1.9.1",
	}}
	for _, source := range []string{nodeJSON, `{"kind": "NodeList", "items": [` + nodeJSON + `]}`, "kind: List\nitems:\n- " + nodeJSON, nodeTable} {
		if got, err := parseNodes("n", source); err != nil || !cmp.Equal(want, got) {
			t.Errorf("%s\ngives %+v, %v", source, got, err)
		}
	}
}

func TestNodeTablesThatHideLabels(t *testing.T) {
	for source, want := range map[string]Node{
		"NAME STATUS\nn Ready":                    {Name: "n", Partial: true},
		"NAME STATUS LABELS\nn Ready ...,a=b,...": {Name: "n", Partial: true, Labels: map[string]string{"a": "b"}},
		"NAME STATUS LABELS\nn Ready <none>":      {Name: "n", Labels: map[string]string{}},
	} {
		if got, err := parseNodes("n", source); err != nil || !cmp.Equal([]Node{want}, got) {
			t.Errorf("%q gives %+v, %v", source, got, err)
		}
	}
}

func TestNodeRefusals(t *testing.T) {
	for source, want := range map[string]string{
		"":                                      "n: no node found",
		`{"items": []}`:                         "n: no node found",
		"kind: Pod\nmetadata: {name: p}":        "n:1: this is not a Node",
		"NAME READY STATUS\np 1/1 Running":      "n:1: this table is not of nodes",
		"NAME STATUS LABELS\nn Ready a=b,\nc=d": "n:3: the row has 1 of",
	} {
		if _, err := parseNodes("n", source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestRecordedNodes(t *testing.T) {
	for _, path := range repotest.RecordedGlob(t, "hosts", "nodes", "*") {
		if strings.Contains(path, "node-config") {
			continue
		}
		nodes, err := LoadNodes(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, n := range nodes.Items {
			if !n.Partial && n.Labels["kubernetes.io/hostname"] == "" {
				t.Errorf("%s: %+v lacks the label that every node has", path, n)
			}
		}
	}
}

func FuzzNodes(f *testing.F) {
	f.Add(nodeJSON)
	f.Add(nodeTable)
	f.Fuzz(func(t *testing.T, source string) {
		if nodes, err := parseNodes("n", source); err == nil && nodes[0].Name == "" {
			t.Error("a node has no name")
		}
	})
}
