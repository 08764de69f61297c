package report_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report"
)

// document renders one of the three kinds of document.
type document func(t testing.TB, f report.Format) string

func documentOf[D any](d D, write func(w *bytes.Buffer, d D, f report.Format) error) document {
	return func(t testing.TB, f report.Format) string {
		t.Helper()
		var out bytes.Buffer
		if err := write(&out, d, f); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
}

func planReport(p *plan.Plan) document {
	return documentOf(p, func(w *bytes.Buffer, p *plan.Plan, f report.Format) error {
		return report.Plan(w, p, f, report.Options{})
	})
}

func diffReport(d *plan.Diff) document {
	return documentOf(d, func(w *bytes.Buffer, d *plan.Diff, f report.Format) error {
		return report.Diff(w, d, f, report.Options{})
	})
}

func verificationReport(v *plan.Verification) document {
	return documentOf(v, func(w *bytes.Buffer, v *plan.Verification, f report.Format) error {
		return report.Verification(w, v, f, report.Options{})
	})
}

func samples() map[string]document {
	return map[string]document{
		"drift":    planReport(driftingPlan()),
		"clean":    planReport(cleanPlan()),
		"fails":    planReport(failingPlan()),
		"simulate": planReport(simulation()),
		"diff":     diffReport(plan.Compare(cleanPlan(), driftingPlan())),
		"verify":   verificationReport(verification()),
	}
}

func build(name, version string) plan.Package {
	return plan.Package(name + "-0:" + version + "-1.git.0.eb0262c.el7.x86_64")
}

func hostNames(format string, from, n int) []string {
	var names []string
	for i := range n {
		names = append(names, fmt.Sprintf(format, from+i))
	}
	return names
}

func family() []string {
	return []string{"atomic-openshift", "atomic-openshift-clients", "atomic-openshift-node"}
}

// upgradedGroup takes the family from 3.9.83 to a version, and removes a leftover.
func upgradedGroup(id plan.GroupID, hosts []string, version string, roles ...string) plan.Group {
	g := plan.Group{ID: id, Hosts: hosts, Manager: "yum", Roles: roles, Status: plan.StatusCompletes}
	for _, name := range family() {
		from, to := build(name, "3.9.83"), build(name, version)
		g.Changes = append(g.Changes, plan.Change{Action: plan.Update, From: from, To: to, Repo: "ose-3.10", Size: 30 << 20})
		g.Pinned = append(g.Pinned, plan.Pinned{Name: name, Before: from, After: to, Pin: "3.10.148", Drift: version != "3.10.148"})
	}
	leftover := plan.Change{Action: plan.Remove, From: build("atomic-openshift-sdn-ovs", "3.9.83")}
	first := plan.MoveID(4 * (id - 1))
	g.Steps = []plan.Step{
		{Task: "install new node packages", Command: []string{"install", "atomic-openshift-node-3.10.148"}, Outcome: plan.OutcomeChanges, Moves: []plan.MoveID{first, first + 1, first + 2}},
		{Task: "remove old packages", Command: []string{"remove", "atomic-openshift-sdn-ovs"}, Outcome: plan.OutcomeChanges, Moves: []plan.MoveID{first + 3}},
	}
	g.Changes = append(g.Changes, leftover)
	g.Pinned = append(g.Pinned, plan.Pinned{Name: leftover.Name(), Before: leftover.From, Pin: "3.10.148"})
	g.Images = []plan.Image{{Component: "pod", Image: "registry.example.com/ose-pod:v" + version, Drift: version != "3.10.148"}}
	return g
}

func movesOf(changes []plan.Change) (moves []plan.Move) {
	for _, c := range changes {
		moves = append(moves, plan.Move{Change: c, Motive: plan.Motive{Reason: plan.Requested}})
	}
	return moves
}

func upgrade(version string) *plan.Plan {
	p := &plan.Plan{
		FormatVersion: plan.FormatVersion, Kind: plan.KindUpgrade,
		Target: plan.Target{Release: "3.10", Version: "3.10", PkgVersion: "-3.10.148", ImageTag: "v3.10.148", From: "3.9.83", Playbook: "upgrade"},
		Pins:   []plan.Pin{{Packages: "atomic-openshift*", Version: "3.10.148"}},
		Groups: []plan.Group{
			upgradedGroup(1, hostNames("master%d.example.com", 1, 3), version, "master", "node"),
			upgradedGroup(2, hostNames("node%d.example.com", 1, 9), version, "node"),
		},
		Nodes: []plan.NodeLabels{{
			Hosts: hostNames("node%d.example.com", 1, 9), NodeGroup: "node-config-compute",
			Before: []string{"region=primary"}, After: []string{"compute=true", "region=primary"}, Registered: []string{"compute=true"},
		}},
		Assumptions: []string{"The installer is openshift-ansible 3.10.181."},
		NotChecked:  []string{"Whether the registry has the images."},
		Variables:   []plan.Variable{{Name: "openshift_pkg_version", Value: "-3.10.148", Source: &plan.Source{File: "hosts", Line: 14}}},
		Inputs: []plan.Input{
			{Kind: plan.InputInventory, Name: "hosts", Checksum: "sha256:" + strings.Repeat("5a", 32)},
			{Kind: plan.InputRepository, Name: "ose-3.10", Checksum: "sha256:" + strings.Repeat(version[len(version)-2:], 32)},
		},
		Builds: map[string][]plan.Build{},
	}
	for _, g := range p.Groups {
		p.Moves = append(p.Moves, movesOf(g.Changes)...)
	}
	for _, name := range family() {
		for _, v := range slices.Compact([]string{"3.10.148", version}) {
			p.Builds[name] = append(p.Builds[name], plan.Build{Package: build(name, v), Repos: []string{"ose-3.10"}})
		}
	}
	return p
}

func allHosts(p *plan.Plan) []string {
	var hosts []string
	for _, g := range p.Groups {
		hosts = append(hosts, g.Hosts...)
	}
	return hosts
}

func cleanPlan() *plan.Plan {
	p := upgrade("3.10.148")
	p.Verdict, p.Summary = plan.Clean, "Every pinned package ends on 3.10.148."
	p.Findings = []plan.Finding{plan.NewFinding(plan.PinFragile, "atomic-openshift", allHosts(p), "One newer build would break the pin.")}
	return p
}

func driftingPlan() *plan.Plan {
	p := upgrade("3.10.149")
	p.Verdict = plan.Drift
	p.Summary = "The playbook does not name atomic-openshift-sdn-ovs, so yum updates it to its newest build, 3.10.149, which drags the pinned packages along."
	hosts := allHosts(p)
	var keys []plan.Key
	for _, name := range family() {
		f := plan.NewFinding(plan.PackageDrift, name, hosts, name+" ends on 3.10.149, not 3.10.148.")
		f.Expected, f.Actual, f.Cause, f.Culprits = "3.10.148", "3.10.149", p.Summary, []string{"atomic-openshift-sdn-ovs"}
		f.Chain = []string{
			"The command selects atomic-openshift-node 3.10.148.",
			"Installed atomic-openshift-sdn-ovs 3.9.83 requires the old one, so yum takes its newest build, 3.10.149.",
			"That requires " + name + " = 3.10.149.",
		}
		f.Source = p.Variables[0].Source
		p.Findings, keys = append(p.Findings, f), append(keys, f.Key)
	}
	lost := plan.NewFinding(plan.LabelsLost, "region", p.Groups[1].Hosts, "The label region=primary is not in node-config-compute.")
	lost.Advice, lost.Snippet = "Add it to the node group.", "openshift_node_groups:\n  - name: node-config-compute\n    labels: [region=primary]"
	p.Findings = append(p.Findings, lost, plan.NewFinding(plan.MasterSchedulable, "masters", p.Groups[0].Hosts, "Masters become schedulable."))
	p.FixSearch, p.Fixes = plan.FixesFound, sampleFixes(hosts, keys)
	waive(p, "- {rule: master-schedulable, reason: Agreed in CHG-42, expires: 2031-01-31}\n- {key: 'pin-fragile:x', reason: Old, expires: 2020-01-01}")
	return p
}

func waive(p *plan.Plan, file string) {
	waivers, err := plan.ReadWaivers("waivers.yml", strings.NewReader(file))
	if err != nil {
		panic(err)
	}
	waivers.Apply(p, time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
}

const longCommand = `sed -i '/^exclude=/ s/$/ atomic-openshift*-3.10.149*/' /etc/yum.conf  &&  yum clean expire-cache`

func sampleFixes(hosts []string, cures []plan.Key) []plan.Fix {
	return []plan.Fix{{
		Summary: "Exclude the 3.10.149 builds in yum.conf", Verdict: plan.Clean, Cures: cures,
		SideEffects: []string{"yum update no longer offers 3.10.149."},
		Actions: []plan.FixAction{{
			Kind: plan.FixExclude, Hosts: hosts, Values: []string{"atomic-openshift*-3.10.149*"}, Summary: "Exclude the 3.10.149 builds in yum.conf",
			Commands: []string{longCommand}, Undo: []string{`sed -i 's/ atomic-openshift\*-3.10.149\*//' /etc/yum.conf`},
			Playbook: "- hosts: all\n  tasks:\n    - raw: \"true\"\n",
		}},
	}, {
		Summary: "Remove the leftover first, and pin the image", Verdict: plan.Clean, Durable: true, Cures: cures,
		Actions: []plan.FixAction{
			{Kind: plan.FixRun, Hosts: hosts, Values: []string{"remove", "atomic-openshift-sdn-ovs"}, Summary: "Remove the leftover", Commands: []string{"yum -y remove atomic-openshift-sdn-ovs"}},
			{Kind: plan.FixSet, Values: []string{"openshift_image_tag=v3.10.148"}, Summary: "Edit hosts:15", Edit: []string{"openshift_image_tag=v3.10.148"}},
		},
	}}
}

func failingPlan() *plan.Plan {
	p := upgrade("3.10.148")
	p.Verdict, p.Summary, p.FixSearch = plan.Fails, "No enabled repository has atomic-openshift-node 3.10.148.", plan.FixesNoneFound
	problem := plan.Problem{Message: "No package atomic-openshift-node-3.10.148 available"}
	nodes := &p.Groups[1]
	nodes.Status, nodes.Changes, nodes.Pinned, nodes.Images = plan.StatusFails, nil, nil, nil
	nodes.Steps = []plan.Step{{Task: nodes.Steps[0].Task, Command: nodes.Steps[0].Command, Outcome: plan.OutcomeError, Problems: []plan.Problem{problem}}}
	p.Groups = append(p.Groups, plan.Group{ID: 3, Hosts: []string{"infra1.example.com"}, Status: plan.StatusNotPlanned})
	fails := plan.NewFinding(plan.TransactionFails, "atomic-openshift-node", nodes.Hosts, problem.Message+".")
	fails.Task, fails.Late, fails.Advice = nodes.Steps[0].Task, true, "Publish the build, or change the pin."
	p.Findings = []plan.Finding{fails, plan.NewFinding(plan.InputIncomplete, "hosts", p.Groups[2].Hosts, "There is no capture.")}
	return p
}

func simulation() *plan.Plan {
	changes := []plan.Change{
		{Action: plan.Install, To: build("atomic-openshift-hyperkube", "3.10.149"), Repo: "rhel-7-server-ose-3.10-rpms", Size: 33 << 20, Dependency: true},
		{Action: plan.Update, From: build("atomic-openshift-node", "3.9.83"), To: build("atomic-openshift-node", "3.10.149"), Repo: "rhel-7-server-ose-3.10-rpms", Size: 5800},
		{Action: plan.Update, From: "docker-2:1.13.1-96.el7.x86_64", To: "docker-2:1.13.1-102.el7.x86_64", Repo: "extras", Size: 512, Dependency: true},
		{Action: plan.Remove, From: build("tuned-profiles", "3.9.83"), ReplacedBy: build("atomic-openshift-node", "3.10.149")},
	}
	step := plan.Step{Command: []string{"install", "atomic-openshift-node*"}, Outcome: plan.OutcomeChanges, Moves: []plan.MoveID{0, 1, 2, 3}}
	return &plan.Plan{
		FormatVersion: plan.FormatVersion, Kind: plan.KindSimulate, Verdict: plan.Clean, Moves: movesOf(changes),
		Simulation: &plan.Simulation{Outcome: plan.OutcomeChanges, Changes: changes, Trace: []string{
			"--> Running transaction check",
			"---> Package atomic-openshift-node.x86_64 0:3.10.149-1.git.0.eb0262c.el7 will be an update",
		}},
		Groups: []plan.Group{{ID: 1, Hosts: []string{"node1"}, Manager: "yum", Status: plan.StatusCompletes, Steps: []plan.Step{step}, Changes: changes}},
	}
}

func verification() *plan.Verification {
	p := cleanPlan()
	node := "atomic-openshift-node"
	return plan.NewVerification(p, plan.VerifyAfter, allHosts(p), []plan.Difference{
		{Hosts: p.Groups[1].Hosts, Subject: node, Expected: "3.10.148-1.el7.x86_64", Actual: "3.10.149-1.el7.x86_64", Message: node + " is 3.10.149, not 3.10.148.",
			Builds: &plan.PackageDiff{Name: node, Old: []plan.Package{build(node, "3.10.148")}, New: []plan.Package{build(node, "3.10.149")}}},
		{Hosts: p.Groups[1].Hosts, Subject: "strace", Actual: "4.12-9.el7.x86_64", Message: "strace was not planned.",
			Builds: &plan.PackageDiff{Name: "strace", New: []plan.Package{"strace-0:4.12-9.el7.x86_64"}}},
		{Hosts: []string{"master3.example.com"}, Subject: "capture", Message: "There is no capture.", Unknown: true},
	})
}

// fleetPlan has 2,000 hosts in 50 groups that each drift in their own way, and a finding for each host.
func fleetPlan() *plan.Plan {
	p := driftingPlan()
	template := p.Findings[0]
	p.Groups, p.Findings = nil, nil
	for i := range 50 {
		version := fmt.Sprintf("3.10.%d", 149+i)
		g := upgradedGroup(plan.GroupID(i+1), hostNames("node%04d.datacentre-west.example.com", i*40, 40), version, "node")
		p.Moves = append(p.Moves[:4*i], movesOf(g.Changes)...)
		p.Groups = append(p.Groups, g)
		f := template
		f.Hosts, f.Actual, f.Cause = g.Hosts, version, "Yum takes "+version+"."
		p.Findings = append(p.Findings, f)
	}
	for _, host := range allHosts(p) {
		p.Findings = append(p.Findings, plan.NewFinding(plan.KubeletArgsLost, host, []string{host}, "Arguments are lost on "+host+"."))
	}
	p.Fixes = sampleFixes(allHosts(p), []plan.Key{template.Key})
	return p
}
