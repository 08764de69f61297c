package nodes

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

// setup is a cluster whose only master is m.
type setup struct {
	from, to  facts.Release
	installer string
	playbook  facts.Playbook
	vars      string
	nodes     string
	more      []string          // further inventory files, as name and content
	configs   map[string]string // each host's node-config.yaml
	live      []string          // "name labels", with "cordoned" after them if it is
}

func write(t testing.TB, name, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return name
}

func (s setup) cluster(t testing.TB) *facts.Cluster {
	t.Helper()
	dir := t.TempDir()
	var sources []string
	if s.nodes != "" {
		sources = append(sources, write(t, filepath.Join(dir, "hosts"),
			"[OSEv3:children]\nmasters\nnodes\n[masters]\nm\n[nodes]\n"+s.nodes+"\n[OSEv3:vars]\n"+s.vars+"\n"))
	}
	for file := range slices.Chunk(s.more, 2) {
		sources = append(sources, write(t, filepath.Join(dir, file[0]), file[1]))
	}
	inv, err := inventory.Load(inventory.Options{Sources: sources})
	if err != nil {
		t.Fatal(err)
	}
	captures := map[string]*inventory.Host{}
	for name, config := range s.configs {
		write(t, filepath.Join(dir, name, "packages.txt"), "empty\n")
		write(t, filepath.Join(dir, name, "etc/origin/node/node-config.yaml"), "kind: NodeConfig\n"+config)
		if captures[name], err = inventory.LoadHost(filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	var live *inventory.Nodes
	for _, line := range s.live {
		live = cmp.Or(live, &inventory.Nodes{})
		fields := strings.Fields(line)
		live.Items = append(live.Items, inventory.Node{Name: fields[0], Labels: parseLabels(fields[1]), Unschedulable: len(fields) > 2})
	}
	c := facts.NewCluster(inv, captures, live)
	c.Assumed = s.from.String()
	c.Target, c.Playbook = s.to, cmp.Or(s.playbook, facts.Upgrade)
	if c.Installer, err = facts.ParseInstaller(cmp.Or(s.installer, s.to.String())); err != nil {
		t.Fatal(err)
	}
	return c
}

func (s setup) run() Run {
	return Run{Covers: func(h *facts.Host) bool {
		return s.playbook == "" || h.Roles.Has(facts.Master) == (s.playbook == facts.ControlPlane)
	}}
}

func (s setup) check(t testing.TB) Report { return Check(s.cluster(t), s.run()) }

func summary(findings []plan.Finding) []string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %v %s", f.Key, f.Hosts, f.Actual)))
	}
	return lines
}

const (
	inMaster  = "m openshift_node_group_name=node-config-master"
	inInfra   = "\ni openshift_node_group_name=node-config-infra"
	inCompute = "\nc openshift_node_group_name=node-config-compute"
	grouped   = inMaster + inInfra + inCompute

	infra   = ` openshift_node_labels="{'region': 'infra'}"`
	primary = ` openshift_node_labels="{'region': 'primary'}"`
	old     = "m\ni" + infra + "\nc" + primary

	isMaster, isInfra, isCompute = rolePrefix + "master=true", rolePrefix + "infra=true", rolePrefix + "compute=true"

	r36, r37, r39, r310, r311 = facts.R36, facts.R37, facts.R39, facts.R310, facts.R311
)

func TestCheck(t *testing.T) {
	for _, tc := range []struct {
		name string
		setup
		want            []string
		says, unchecked string
	}{
		{name: "nothing known of labels", setup: setup{from: r39, to: r310, nodes: grouped},
			want: []string{"labels-unchecked:node-labels [m i c]"}, unchecked: "selector of the router, the registry:"},
		{name: "install-time labels are in no group", setup: setup{from: r39, to: r310, nodes: inMaster + inInfra + infra + inCompute + primary},
			want: []string{"labels-lost:node-labels [i c] region=infra,region=primary", "selector-unschedulable:region=infra [i]"},
			says: "the selector of the router and the registry"},
		{name: "a router that selects by role survives", setup: setup{from: r39, to: r310, nodes: inMaster + inInfra + infra + inCompute,
			vars: "openshift_hosted_infra_selector=" + isInfra},
			want: []string{"labels-lost:node-labels [i] region=infra"}},
		{name: "a selector that no group has", setup: setup{from: r39, to: r310, nodes: grouped, vars: "openshift_router_selector='router=on'"},
			want: []string{"selector-unschedulable:router=on []"}, says: "registered again"},
		{name: "no group has the compute role", setup: setup{from: r39, to: r310, nodes: inMaster + inInfra + "\nc openshift_node_group_name=apps",
			vars: `openshift_node_groups=[{'name': 'node-config-master', 'labels': ['` + isMaster + `']}, {'name': 'node-config-infra', 'labels': ['` + isInfra + `']}, {'name': 'apps', 'labels': ['a=b']}]`},
			want: []string{"selector-unschedulable:" + isCompute + " [c]"}, says: "user projects"},
		{name: "a node without a group is the playbook's to refuse", setup: setup{from: r310, to: r311, nodes: "m" + infra},
			want: []string{"labels-lost:node-labels [m] region=infra"}, unchecked: "the admin console"},
		{name: "groups that cannot be read", setup: setup{from: r39, to: r310, nodes: inMaster + inInfra + infra, vars: `openshift_node_groups="{{ lookup('file', 'x') }}"`},
			unchecked: "openshift_node_groups cannot be read"},
		{name: "the control-plane playbook leaves nodes alone", setup: setup{from: r39, to: r310, playbook: facts.ControlPlane, nodes: inMaster + inInfra + infra + inCompute}},
		{name: "a node outside the inventory takes the router", setup: setup{from: r39, to: r310, nodes: grouped,
			live: []string{"m " + isMaster, "i region=infra", "c " + isCompute, "scaled region=infra"}},
			want: []string{"labels-lost:node-labels [i] region=infra"}},
		{name: "records under other names prove nothing", setup: setup{from: r39, to: r310, nodes: grouped, live: []string{"ip-10-0-0-1 region=infra"}},
			unchecked: "selector of the router"},
		{name: "records are found by short name and by nodeName", setup: setup{from: r39, to: r310, nodes: grouped,
			configs: map[string]string{"c": "nodeName: ip-1\n"},
			live:    []string{"M.example.com kubernetes.io/hostname=m,a=1", "ip-1 b=2," + isCompute}},
			want: []string{"labels-lost:node-labels [m c] a=1,b=2"}},

		// openshift-ansible issue 8595
		{name: "roles set through the API", setup: setup{from: r39, to: r39, nodes: "m",
			configs: map[string]string{"m": "kubeletArguments:\n  node-labels: [region=infra, zone=default]\n"},
			live:    []string{"m region=infra,zone=default,openshift-infra=apiserver,beta.kubernetes.io/os=linux," + isMaster + "," + isCompute}},
			want: []string{"labels-lost:node-labels [m] " + isCompute + "," + isMaster + ",openshift-infra=apiserver"}, says: "3 labels on 1 node"},
		// openshift-ansible issue 11680
		{name: "a rack label in 3.10", setup: setup{from: r39, to: r310, nodes: grouped + ` openshift_node_labels="{'rack': 'r1'}"`},
			want: []string{"labels-lost:node-labels [c] rack=r1"}, says: `"rack=r1"`},
		{name: "a rack label in 3.11", setup: setup{from: r310, to: r311, nodes: grouped + ` openshift_node_labels="{'rack': 'r1'}"`},
			want: []string{"labels-lost:node-labels [c] rack=r1"}, says: "openshift_node_labels and openshift_node_kubelet_args from the inventory"},
		// origin issue 19389
		{name: "every node is infra", setup: setup{from: r37, to: r39, nodes: "m" + infra + " openshift_schedulable=true\nn[1:3]" + infra},
			want: []string{"selector-unschedulable:" + isCompute + " []"}, says: "none of the 4 nodes"},
		{name: "every node is infra, and projects say so", setup: setup{from: r37, to: r39, nodes: "m openshift_schedulable=true\nn[1:3]" + infra,
			vars: "osm_default_node_selector='region=infra'"}},
		{name: "a single host gets the compute role", setup: setup{from: r37, to: r39, nodes: "m" + infra + " openshift_schedulable=true"}},
		{name: "but not from an early installer", setup: setup{from: r37, to: r39, installer: "3.9.14-1", nodes: "m" + infra + " openshift_schedulable=true"},
			want: []string{"selector-unschedulable:" + isCompute + " []"}},
		{name: "a router on a cordoned master is no news", setup: setup{from: r36, to: r37, nodes: "m" + infra + "\nc" + primary}, unchecked: "the router"},

		{name: "kubelet arguments", setup: setup{from: r39, to: r310, nodes: grouped + ` openshift_node_kubelet_args="{'max-pods': ['40']}"`,
			vars:    "openshift_cloudprovider_kind=aws",
			configs: map[string]string{"i": "kubeletArguments:\n  cloud-provider: [aws]\n  kube-reserved: [cpu=1]\n"}},
			want: []string{"kubelet-args-lost:kubeletArguments [i c] kube-reserved,max-pods"}},
		{name: "dictionaries in quotes", setup: setup{from: r39, to: r310, nodes: grouped,
			vars: `openshift_node_labels="{'zone': 'a'}"` + "\n" + `openshift_node_kubelet_args="{'max-pods': ['40']}"`},
			want: []string{"labels-lost:node-labels [m i c] zone=a", "kubelet-args-lost:kubeletArguments [m i c] max-pods"}, says: `"value": ["40"]`},
		{name: "feature gates", setup: setup{from: r39, to: r310, nodes: grouped + ` openshift_node_kubelet_args="{'feature-gates': ['HugePages=true']}"`},
			want: []string{"kubelet-args-lost:kubeletArguments [c] feature-gates"}, says: "ConfigMap afterwards"},
		{name: "the CRI-O groups keep the runtime", setup: setup{from: r39, to: r310, nodes: grouped + "-crio",
			configs: map[string]string{"c": "kubeletArguments:\n  container-runtime: [remote]\n"}}},
		{name: "a ConfigMap that exists is kept", setup: setup{from: r310, to: r311, nodes: grouped,
			configs: map[string]string{"c": "kubeletArguments:\n  max-pods: ['40']\n  node-labels: ['rack=r1," + isCompute + "']\n"}}},

		{name: "bootstrap refused", setup: setup{from: r39, to: r310, nodes: grouped + " openshift_node_bootstrap=false"},
			want: []string{"bootstrap-ignored:openshift_node_bootstrap [c]"}, says: "the openvswitch service goes"},
		{name: "bootstrap refused in 3.9", setup: setup{from: r39, to: r39, nodes: old, vars: "openshift_node_bootstrap=false"}},

		{name: "masters stay cordoned", setup: setup{from: r37, to: r39, installer: "3.9.0-0.35.0", nodes: old},
			want: []string{"master-label-missing:" + isMaster + " [m]"}},
		{name: "masters open and unlabelled", setup: setup{from: r37, to: r39, installer: "3.9.0-0.38.0", nodes: old},
			want: []string{"master-schedulable:masters [m]", "master-label-missing:" + isMaster + " [m]"}, says: "User pods can land there"},
		{name: "masters open", setup: setup{from: r37, to: r39, installer: "3.9.0-0.39.0", nodes: old},
			want: []string{"master-schedulable:masters [m]"}, says: "User pods can land there"},
		{name: "masters guarded by the default selector", setup: setup{from: r37, to: r39, nodes: old},
			want: []string{"master-schedulable:masters [m]"}, says: "keeps user pods off"},
		{name: "an empty selector guards nothing", setup: setup{from: r37, to: r39, nodes: old, vars: `osm_default_node_selector=""`},
			want: []string{"master-schedulable:masters [m]"}, says: "User pods can land there"},
		{name: "a cordon is undone", setup: setup{from: r310, to: r311, nodes: grouped, live: []string{"m " + isMaster + " cordoned", "i " + isInfra, "c " + isCompute}},
			want: []string{"master-schedulable:masters [m]"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			report := tc.check(t)
			// Most cases tell nothing of the labels, and are about something else.
			if !strings.Contains(fmt.Sprint(tc.want), string(plan.LabelsUnchecked)) {
				report.Findings = slices.DeleteFunc(report.Findings, func(f plan.Finding) bool { return f.Rule == plan.LabelsUnchecked })
			}
			if diff := gocmp.Diff(tc.want, summary(report.Findings)); diff != "" {
				t.Error(diff)
			}
			if text := fmt.Sprint(report.Findings); !strings.Contains(text, tc.says) {
				t.Errorf("no %q in %s", tc.says, text)
			}
			if text := strings.Join(report.NotChecked, "\n"); !strings.Contains(text, tc.unchecked) {
				t.Errorf("no %q in the checks not made:\n%s", tc.unchecked, text)
			}
		})
	}
}

func TestTableAndSource(t *testing.T) {
	report := setup{from: r39, to: r310, nodes: inMaster + "\nc[1:2] openshift_node_group_name=node-config-compute" + primary}.check(t)
	want := []plan.NodeLabels{
		{Hosts: []string{"m"}, NodeGroup: "node-config-master", Before: []string{isMaster}, After: []string{isMaster}, Registered: []string{isMaster}},
		{Hosts: []string{"c1", "c2"}, NodeGroup: "node-config-compute", Before: []string{isCompute, "region=primary"},
			After: []string{isCompute, "region=primary"}, Registered: []string{isCompute}},
	}
	if diff := gocmp.Diff(want, report.Nodes); diff != "" {
		t.Error(diff)
	}
	if at := report.Findings[0].Source; at == nil || at.Line != 8 {
		t.Errorf("the finding points at %v, not at the nodes' line", at)
	}
}

// The snippet is pasted into the inventory, which must then lose nothing.
func TestSnippetKeepsEverything(t *testing.T) {
	const args = ` openshift_node_kubelet_args="{'max-pods': ['40'], 'eviction-hard': ['memory.available<1Gi']}"`
	for name, s := range map[string]setup{
		"default groups":  {nodes: inMaster + inInfra + infra + inCompute + primary + args},
		"no groups named": {nodes: old + args},
		"a single host":   {nodes: "m" + infra},
		"racks": {nodes: grouped + "\n" + `r1 openshift_node_group_name=node-config-compute openshift_node_labels="{'rack': 1}"` +
			"\n" + `r[2:3] openshift_node_group_name=node-config-compute openshift_node_labels="{'rack': 2}"` + args},
		"CRI-O": {nodes: grouped + "-crio" + primary, configs: map[string]string{"c": "kubeletArguments:\n  container-runtime: [remote]\n"}},
		"own groups": {nodes: "m openshift_node_group_name=a" + infra + "\nc openshift_node_group_name=a" + args,
			vars: `openshift_node_groups=[{'name': 'a', 'labels': ['` + isMaster + `', '` + isInfra + `', '` + isCompute + `'], 'edits': [{'key': 'kubeletArguments.max-pods', 'value': ['9']}, {'key': 'enableUnidling', 'value': False}]}, {'name': 'a-1', 'labels': ['x=y']}]`},
		"live labels": {nodes: grouped, live: []string{"m " + isMaster, "i region=infra", "c logging-infra-fluentd=true," + isCompute}},
		"YAML": {more: []string{"hosts.yml", `OSEv3:
  children:
    masters: {hosts: {m: }}
    nodes:
      hosts:
        m:
        i: {openshift_node_labels: {region: infra}}
        c: {openshift_node_kubelet_args: {max-pods: ["40"]}}
`}},
	} {
		t.Run(name, func(t *testing.T) {
			s.from, s.to = r39, r310
			before := s.check(t).Findings
			if len(before) == 0 || before[0].Snippet == "" {
				t.Fatalf("no snippet in %v", before)
			}
			snippet := before[0].Snippet
			if s.nodes == "" {
				s.more = append(s.more, "pasted.yml", snippet)
			} else {
				s.vars += "\n" + snippet
			}
			c := s.cluster(t)
			if after := Check(c, s.run()).Findings; len(after) > 0 {
				t.Errorf("after pasting\n%s\nthere is still %v", snippet, summary(after))
			}
			f := newFleet(c, s.run())
			for _, n := range f.where(func(n *node) bool { return n.group == nil }) {
				t.Errorf("%s has no group after pasting\n%s", n.Name, snippet)
			}
			for _, needed := range []string{"master", "infra"} {
				if !slices.ContainsFunc(f.groups, func(g *group) bool { return g.labels.matches(role(needed)) }) {
					t.Errorf("the playbook would miss a group for %s in\n%s", needed, snippet)
				}
			}
		})
	}
}

func BenchmarkCheck2000Nodes(b *testing.B) {
	s := setup{from: r39, to: r310, nodes: inMaster + inInfra + infra + "\nc[1:2000] openshift_node_group_name=node-config-compute" + primary}
	c := s.cluster(b)
	for b.Loop() {
		Check(c, s.run())
	}
}
