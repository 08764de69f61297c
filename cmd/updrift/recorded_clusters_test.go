package main

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/planner/plan"
)

// scenario is the case.json of a recorded cluster upgrade.
type scenario struct {
	To, Playbook string
	ExtraVars    map[string]string `json:"extra_vars"`
	Expect       struct {
		Completes bool
		StopsAt   string `json:"stops_at"`
		Drifted   map[string][]string
		After     map[string][]plan.Package
		Commands  map[string][]string
	}
}

func (s scenario) args(dir string) []string {
	args := append(clusterArgs(dir), "--to", s.To, "--playbook", s.Playbook)
	for name, value := range s.ExtraVars {
		args = append(args, "-e", name+"="+value)
	}
	return args
}

func clusterArgs(dir string) []string {
	return []string{"--no-cache", "-i", filepath.Join(dir, "inventory.ini"), "--hosts", filepath.Join(dir, "hosts"), "--snapshot", filepath.Join(dir, "repos")}
}

func TestRecordedClusters(t *testing.T) {
	for _, file := range repotest.RecordedGlob(t, "clusters", "*", "case.json") {
		dir := filepath.Dir(file)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			s := readJSON[scenario](t, file)
			p, code := planOf(t, "plan", s.args(dir)...)
			if (p.Verdict == plan.Fails) == s.Expect.Completes {
				t.Fatalf("verdict %s, but completes is %v: %s", p.Verdict, s.Expect.Completes, p.Summary)
			}
			s.checkHosts(t, p)
			checkExplained(t, p)
			switch drifts := s.checkDrift(t, p); {
			case !s.Expect.Completes:
				s.checkStop(t, p)
			case drifts && (p.Verdict != plan.Drift || code != statusFindings):
				t.Errorf("verdict %s and exit status %d for a run that drifts", p.Verdict, code)
			case !drifts && (p.Verdict != plan.Clean || code != statusOK):
				t.Errorf("verdict %s and exit status %d for a run that ends on its pins: %s", p.Verdict, code, p.Summary)
			}
			if p.Verdict == plan.Drift && len(p.Fixes) == 0 {
				t.Error("no fix")
			}
			for _, fix := range p.Fixes {
				proveFix(t, dir, p, fix, func(dir string) *plan.Plan {
					again, _ := planOf(t, "plan", append(s.args(dir), "--no-fixes")...)
					return again
				})
			}
		})
	}
}

// checkHosts compares each host's commands and its packages at the end.
func (s scenario) checkHosts(t *testing.T, p *plan.Plan) {
	for _, g := range p.Groups {
		var commands []string
		for _, step := range g.Steps {
			if len(step.Command) > 0 {
				commands = append(commands, strings.Join(step.Command, " "))
			}
		}
		for _, host := range g.Hosts {
			var want []string
			for _, command := range s.Expect.Commands[host] {
				want = append(want, strings.TrimPrefix(strings.TrimPrefix(command, "yum "), "-d 2 -y "))
			}
			if diff := cmp.Diff(want, commands); diff != "" {
				t.Errorf("%s: commands, -recorded +planned:\n%s", host, diff)
			}
			if diff := cmp.Diff(s.Expect.After[host], p.End(&g)); diff != "" {
				t.Errorf("%s: packages, -recorded +planned:\n%s", host, diff)
			}
		}
	}
}

// checkDrift compares the drift of a completed run, on the hosts that its
// playbook covers, and reports whether there is any.
func (s scenario) checkDrift(t *testing.T, p *plan.Plan) bool {
	if !s.Expect.Completes {
		return false
	}
	want, got := map[string][]string{}, map[string][]string{}
	for _, g := range p.Groups {
		master := slices.Contains(g.Roles, "master")
		for _, host := range g.Hosts {
			if names := s.Expect.Drifted[host]; len(names) > 0 && (s.Playbook == "upgrade" || master == (s.Playbook == "control-plane")) {
				want[host] = names
			}
		}
	}
	for _, f := range withRule(p, plan.PackageDrift) {
		for _, host := range f.Hosts {
			got[host] = append(got[host], f.Subject)
		}
	}
	if diff := cmp.Diff(want, got, cmpopts.SortSlices(func(a, b string) bool { return a < b })); diff != "" {
		t.Errorf("drift, -recorded +planned:\n%s", diff)
	}
	return len(want) > 0
}

var stopsAt = regexp.MustCompile(`^([^ ,]+).*?, task "(.*?)"`)

func (s scenario) checkStop(t *testing.T, p *plan.Plan) {
	m := stopsAt.FindStringSubmatch(s.Expect.StopsAt)
	if !slices.ContainsFunc(p.Findings, func(f plan.Finding) bool { return f.Task == m[2] && slices.Contains(f.Hosts, m[1]) }) {
		t.Errorf("no finding says that the run stops at %s: %s", s.Expect.StopsAt, p.Summary)
	}
}

func TestMotivatingBug(t *testing.T) {
	p, _ := planOf(t, "plan", clusterArgs(repotest.Recorded(t, "clusters", "3.10-pin-148-repo-149"))...)
	var culprits []string
	for _, f := range withRule(p, plan.PackageDrift) {
		culprits = append(culprits, f.Culprits...)
	}
	slices.Sort(culprits)
	if diff := cmp.Diff([]string{"atomic-openshift-master", "atomic-openshift-sdn-ovs"}, slices.Compact(culprits)); diff != "" {
		t.Errorf("culprits:\n%s", diff)
	}
	for _, g := range p.Groups {
		if !slices.ContainsFunc(g.Images, func(i plan.Image) bool {
			return i.Component == "pod" && strings.HasSuffix(i.Image, "/ose-pod:v3.10.149")
		}) {
			t.Errorf("%s: no pod image at v3.10.149 in %+v", g.Hosts, g.Images)
		}
	}
	durable := map[plan.FixKind]bool{}
	for _, fix := range p.Fixes {
		kind := fix.Actions[len(fix.Actions)-1].Kind
		durable[kind] = durable[kind] || fix.Durable
	}
	//exhaustive:ignore // the kinds that this cluster must get
	want := map[plan.FixKind]bool{plan.FixExclude: true, plan.FixVersionlock: true, plan.FixDisableRepo: false, plan.FixSet: false, plan.FixHoldBack: false, plan.FixRun: true}
	if diff := cmp.Diff(want, durable); diff != "" {
		t.Errorf("kinds of fix, and whether one is durable:\n%s", diff)
	}
}
