package openshift

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/assumed"
	"github.com/updrift/updrift/planner/internal/openshift/producttest"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/yum"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// scenario is a small cluster of stock hosts, and what its upgrade must do.
type scenario struct {
	name string
	Options
	// vars, master and node1 hold variables, parted by ";" in vars and by blanks on a host.
	vars, master, node1 string
	groups              string // more of the inventory
	extra               []string
	columns             string // of live, if not the usual three
	// capture changes what is captured of a host.
	capture         func(*inventory.Host)
	limit, live     string
	atomic, assumed bool

	// from is the installed version, and builds are those in the repository.
	from, builds string
	// has and offers are other packages, installed and in the repository, as
	// name-version or host:name-version. lacks are the hosts without the repository.
	has, offers, lacks string

	// errors are all the findings of severity error, and warns some of the
	// others, as rule or rule/code. A warning with "!" before it must be absent.
	errors, warns string
	says          []string // parts of the findings' text
	late          bool
	// runs and skips are parts of "host: yum arguments"; the product is written S.
	runs, skips []string
	// ends is host=status, or host=the version of its node package.
	ends   string
	target string // version, package pin and image tag
}

const testInventory = `[OSEv3:children]
masters
nodes
etcd
[masters]
master
[etcd]
master
[nodes]
master openshift_node_group_name=node-config-master-infra MASTER
node1 openshift_node_group_name=node-config-compute NODE1
node2 openshift_node_group_name=node-config-compute
[OSEv3:vars]
openshift_deployment_type=openshift-enterprise
`

func write(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s scenario) cluster(t testing.TB) Cluster {
	t.Helper()
	text := strings.NewReplacer("MASTER", s.master, "NODE1", s.node1).Replace(testInventory) +
		strings.ReplaceAll(s.vars, "; ", "\n") + "\n" + strings.ReplaceAll(s.groups, "; ", "\n") + "\n"
	inv, err := inventory.Load(inventory.Options{Sources: []string{write(t, "hosts", text)}, ExtraVars: s.extra, Limit: s.limit})
	check(t, err)
	c := Cluster{Yum: yum.New(), ReadTasks: inventory.LoadTaskFile, Inventory: inv, Hosts: map[string]*inventory.Host{}}
	for _, name := range inv.Hosts() {
		if !s.assumed {
			c.Hosts[name] = &inventory.Host{Name: name, Atomic: s.atomic}
			if s.capture != nil {
				s.capture(c.Hosts[name])
			}
		}
	}
	if s.live != "" {
		c.Nodes, err = inventory.LoadNodes(write(t, "nodes", cmp.Or(s.columns, "NAME STATUS LABELS")+"\n"+strings.ReplaceAll(s.live, "; ", "\n")+"\n"))
		check(t, err)
	}
	return c
}

func (s scenario) starts(t testing.TB, u *Upgrade) replay.Starts {
	t.Helper()
	product := index.NewRepository("product", producttest.Family(u.Service(), strings.Fields(s.builds)...))
	var headers []index.Header
	const needs = "cifs-utils-6 conntrack-tools-1 device-mapper-persistent-data-1 ethtool-4 nfs-utils-1 socat-1 systemd-219 util-linux-2 "
	for _, word := range strings.Fields(needs + cmp.Or(s.offers, "docker-1.12.6 docker-1.13.1")) {
		headers = append(headers, producttest.Header(word))
	}
	system := index.NewRepository("system", headers)

	starts := replay.Starts{}
	installs, shared := assumed.New(u.Deployment, nil), map[*assumed.Install]*replay.State{}
	for _, name := range u.Hosts() {
		stock := installs.Of(u.Host(name), s.from)
		installed := s.amend(name, stock.Installed)
		switch {
		case slices.Contains(strings.Fields(s.lacks), name):
			starts[name] = producttest.State(yum.New(), installed, stock.Exclude, system)
		case s.has != "" || shared[stock] == nil:
			shared[stock] = producttest.State(yum.New(), installed, stock.Exclude, product, system)
			fallthrough
		default:
			starts[name] = shared[stock]
		}
	}
	return starts
}

// amend applies has, in which the version 0 takes a package away.
func (s scenario) amend(host string, installed *index.Set) *index.Set {
	for _, word := range strings.Fields(s.has) {
		if only, rest, ok := strings.Cut(word, ":"); ok && only != host {
			continue
		} else if ok {
			word = rest
		}
		h := producttest.Header(word)
		if installed = installed.With(nil, installed.Named(h.NEVRA.Name)); h.NEVRA.Version != "0" {
			installed = installed.With([]index.Package{index.NewIndex([]index.Header{h}).At(0)}, nil)
		}
	}
	return installed
}

func runScenarios(t *testing.T, base scenario, scenarios []scenario) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			s.To, s.from, s.builds = cmp.Or(s.To, base.To), cmp.Or(s.from, base.from), cmp.Or(s.builds, base.builds)
			s.vars = base.vars + "; " + s.vars
			if s.assumed {
				s.AssumeInstalled = s.from
			}
			u, err := Prepare(s.cluster(t), s.Options)
			check(t, err)
			run, err := replay.Replay(context.Background(), u, s.starts(t, u))
			check(t, err)
			s.checkFindings(t, run)
			s.checkHosts(t, u, run)
			if got := strings.Join([]string{run.Target.Version, run.Target.PkgVersion, run.Target.ImageTag}, " "); s.target != "" && got != s.target {
				t.Errorf("target is %q, want %q", got, s.target)
			}
		})
	}
}

func (s scenario) checkFindings(t *testing.T, run *replay.Run) {
	var errors, warnings, text []string
	for _, f := range run.Findings {
		label := strings.TrimSuffix(string(f.Rule)+"/"+f.Code, "/")
		if f.Severity == plan.Error {
			errors = append(errors, label)
		} else {
			warnings = append(warnings, label)
		}
		if f.Rule == plan.PlaybookAborts && f.Late != s.late {
			t.Errorf("late is %t: %s", f.Late, f.Message)
		}
		line := strings.Join(f.Hosts, ",") + " " + f.Message + " " + f.Advice
		if f.Source != nil {
			line += " " + filepath.Base(f.Source.String())
		}
		text = append(text, line)
	}
	all := strings.Join(slices.Concat(text, run.Assumptions, run.NotChecked), "\n")
	if want := strings.Fields(s.errors); !slices.Equal(slices.Sorted(slices.Values(errors)), slices.Sorted(slices.Values(want))) {
		t.Errorf("errors are %v, want %v\n%s", errors, want, strings.Join(text, "\n"))
	}
	if !strings.Contains(s.warns, string(plan.InputIncomplete)) {
		s.warns += " !" + string(plan.InputIncomplete)
	}
	for _, want := range strings.Fields(s.warns) {
		if rule, absent := strings.CutPrefix(want, "!"); slices.Contains(warnings, rule) == absent {
			t.Errorf("warnings are %v, want %s\n%s", warnings, want, strings.Join(text, "\n"))
		}
	}
	for _, part := range s.says {
		if !strings.Contains(all, part) {
			t.Errorf("nothing says %q:\n%s", part, all)
		}
	}
	for _, v := range run.Variables {
		all += v.Value
	}
	if strings.Contains(all, "hunter2") {
		t.Errorf("a secret is shown:\n%s", all)
	}
}

func (s scenario) checkHosts(t *testing.T, u *Upgrade, run *replay.Run) {
	var commands, ends []string
	for _, c := range run.Known() {
		for _, name := range c.Names {
			for _, step := range c.Moment().Steps() {
				commands = append(commands, name+": "+strings.ReplaceAll(strings.Join(step.Args(), " "), u.Service(), "S"))
			}
			ends = append(ends, name+"="+string(c.Status()))
			for _, p := range c.Installed().Named(u.Service() + "-node") {
				ends = append(ends, name+"="+p.EVR().Version)
			}
		}
		if step := c.FailedStep(); step != nil && step.Failure.Kind != replay.Aborted && !strings.Contains(s.ends, "=fails") {
			t.Errorf("%v: %s fails: %s %v", c.Names, step.Task.Name, step.Failure.Message, step.Result)
		}
	}
	all := strings.Join(commands, "\n") + "\n"
	rest := all
	for _, want := range s.runs {
		var ok bool
		if _, rest, ok = strings.Cut(rest, want); !ok {
			t.Fatalf("%q is not run, or not in that order:\n%s", want, all)
		}
	}
	for _, unwanted := range s.skips {
		if strings.Contains(all, unwanted) {
			t.Errorf("%q is run:\n%s", unwanted, all)
		}
	}
	for _, want := range strings.Fields(s.ends) {
		if !slices.Contains(ends, want) {
			t.Errorf("hosts end %v, want %s", ends, want)
		}
	}
}
