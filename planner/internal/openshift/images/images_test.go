package images

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// setup is a run on the master m and the node n, whose packages go from one version to another.
type setup struct {
	from, to, tag string
	installer     string
	vars          string
	node          *inventory.Host // n's capture
	mastersOnly   bool
	registry      Registry
}

func packages(service, version string) *index.Set {
	version, release, _ := strings.Cut(version, "-")
	var headers []index.Header
	for _, name := range []string{service, service + "-node"} {
		evr := index.EVR{Epoch: "0", Version: version, Release: cmp.Or(release, "1") + ".git.0.abc.el7"}
		headers = append(headers, index.Header{NEVRA: index.NEVRA{Name: name, EVR: evr, Arch: "x86_64"}})
	}
	idx := index.NewIndex(headers)
	return index.NewSet([]index.Package{idx.At(0), idx.At(1)})
}

func (s setup) prepare(t testing.TB, nodes string) (*Model, Run) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "hosts")
	text := "[masters]\nm\n[etcd]\nm\n[nodes]\nm\n" + nodes + "\n[all:vars]\nopenshift_deployment_type=openshift-enterprise\n" + s.vars + "\n"
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	inv, err := inventory.Load(inventory.Options{Sources: []string{file}})
	if err != nil {
		t.Fatal(err)
	}
	c := facts.NewCluster(inv, map[string]*inventory.Host{"n": s.node}, nil)
	c.Target = facts.ReleaseOf(s.to)
	if c.Installer, err = facts.ParseInstaller(cmp.Or(s.installer, c.Target.String())); err != nil {
		t.Fatal(err)
	}
	before, after := packages(c.Service(), s.from), packages(c.Service(), s.to)
	return New(c), Run{Versions: facts.Versions{ImageTag: s.tag}, Registry: s.registry, State: func(h *facts.Host) State {
		if s.mastersOnly && h.Name != "m" {
			return State{Before: before, After: before}
		}
		return State{Before: before, After: after, Upgraded: true}
	}}
}

func (s setup) check(t *testing.T) Report {
	m, run := s.prepare(t, "n")
	return m.Check(t.Context(), run)
}

// fakeRegistry has every repository, with these tags and digests, and counts the questions.
type fakeRegistry struct {
	tags map[string]string
	down bool

	mu    sync.Mutex
	asked map[string]int
}

func (r *fakeRegistry) ask(question string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.asked == nil {
		r.asked = map[string]int{}
	}
	r.asked[question]++
	if r.down {
		return errors.New("connection refused")
	}
	return nil
}

func (r *fakeRegistry) Digest(_ context.Context, image string) (string, error) {
	if err := r.ask(image); err != nil {
		return "", err
	}
	if digest, ok := r.tags[reference(image).tag()]; ok {
		return digest, nil
	}
	return "", fmt.Errorf("%s: %w", image, repo.ErrNoImage)
}

func (r *fakeRegistry) Tags(_ context.Context, repository string) (tags []string, err error) {
	for tag := range r.tags {
		tags = append(tags, tag)
	}
	return tags, r.ask(repository)
}

const (
	rh     = "registry.access.redhat.com/openshift3/"
	own    = "oreg_url=r.example.com/o/ose-${component}:${version}"
	origin = "openshift_deployment_type=origin"
)

func configured(format string, latest bool) *inventory.Host {
	return &inventory.Host{NodeConfig: &inventory.NodeConfig{ImageFormat: format, ImageLatest: latest}}
}

func TestCheck(t *testing.T) {
	for _, tc := range []struct {
		name string
		setup
		images   []string // "host component before > after"
		findings []string
		says     string
	}{
		{name: "on the pins", setup: setup{from: "3.9.83", to: "3.10.148", tag: "v3.10.148"}, images: []string{
			"m control-plane  > " + rh + "ose-control-plane:v3.10.148",
			"m deployer openshift3/ose-deployer:v3.9.83 > openshift3/ose-deployer:v3.10.148",
			"m etcd  > registry.access.redhat.com/rhel7/etcd:3.2.22",
			"m registry-console openshift3/registry-console:v3.9.83 > " + rh + "registry-console:v3.10.148",
			"n pod openshift3/ose-pod:v3.9.83 > " + rh + "ose-pod:v3.10.148"}},
		{name: "the pod image follows the node package", setup: setup{from: "3.9.83", to: "3.10.149", tag: "v3.10.148"},
			findings: []string{"image-drift:pod [m n] v3.10.149"}, says: "[atomic-openshift-node]"},
		{name: "packages that drift onto the tag", setup: setup{from: "3.9.83", to: "3.10.149", tag: "v3.10.149"}},
		{name: "a tag with a release", setup: setup{from: "3.9.83", to: "3.10.148", tag: "v3.10.148-2"},
			images: []string{"m deployer openshift3/ose-deployer:v3.9.83 > openshift3/ose-deployer:v3.10.148"}},
		{name: "in 3.9 the deployer follows a package too", setup: setup{from: "3.7.72", to: "3.9.85", tag: "v3.9.83"},
			findings: []string{"image-drift:deployer [m] v3.9.85", "image-drift:pod [m n] v3.9.85"}},
		{name: "a node that is not upgraded", setup: setup{from: "3.9.83", to: "3.10.148", tag: "v3.10.148", mastersOnly: true},
			images: []string{"n pod openshift3/ose-pod:v3.9.83 > openshift3/ose-pod:v3.9.83"}},
		{name: "Atomic Host follows the node image", setup: setup{from: "3.9.83", to: "3.10.149", tag: "v3.10.148", node: &inventory.Host{Atomic: true}},
			findings: []string{"image-drift:pod [m] v3.10.149"}},
		{name: "CRI-O follows the tag", setup: setup{from: "3.9.83", to: "3.10.149", tag: "v3.10.148", vars: "openshift_use_crio=true\nopenshift_use_crio_only=true"}},
		{name: "containerized 3.9", setup: setup{from: "3.7.72", to: "3.9.83", tag: "v3.9.83", vars: "containerized=true\n" + own}, images: []string{
			"m control-plane openshift3/ose:v3.7.72 > openshift3/ose:v3.9.83",
			"m web-console  > " + rh + "ose-web-console:v3.9.83",
			"n openvswitch openshift3/openvswitch:v3.7.72 > openshift3/openvswitch:v3.9.83"}},
		{name: "the installer's moving tags are no fault", setup: setup{from: "3.6.173", to: "3.7.72", tag: "v3.7.72"},
			images: []string{"m registry-console openshift3/registry-console:v3.6 > openshift3/registry-console:v3.7"}},
		{name: "origin 3.11 keeps the nodes' registry", setup: setup{from: "3.10.0", to: "3.11.0", tag: "v3.11.0", vars: origin}, images: []string{
			"m cluster-monitoring-operator  > quay.io/openshift/origin-cluster-monitoring-operator:v3.11",
			"m deployer docker.io/openshift/origin-deployer:v3.10.0 > quay.io/openshift/origin-deployer:v3.11.0",
			"m etcd quay.io/coreos/etcd:v3.2.22 > quay.io/coreos/etcd:v3.2.32",
			"n pod docker.io/openshift/origin-pod:v3.10.0 > docker.io/openshift/origin-pod:v3.11.0"}},
		{name: "a literal tag in oreg_url is one finding", setup: setup{from: "3.9.83", to: "3.10.148", tag: "v3.10.148", vars: "oreg_url=r.example.com:5000/o/ose-${component}:v3.10.14"},
			images:   []string{"m etcd  > r.example.com:5000/rhel7/etcd:3.2.22"},
			findings: []string{"image-drift:oreg_url [m n] v3.10.14"}, says: "End oreg_url in :${version}"},
		{name: "an override without a tag", setup: setup{from: "3.9.83", to: "3.10.148", tag: "v3.10.148", vars: "openshift_web_console_image=r.example.com:5000/console"},
			findings: []string{"floating-image-tag:openshift_web_console_image [m] latest"}},
		{name: "an override by digest", setup: setup{from: "3.9.83", to: "3.10.148", tag: "v3.10.148", vars: "openshift_web_console_image=r.example.com/c@sha256:ab12"},
			says: "Which build r.example.com/c@sha256:ab12 is"},
		{name: "a component that is switched off", setup: setup{from: "3.9.83", to: "3.10.148", tag: "v3.10.148", vars: "openshift_web_console_image=c\nopenshift_web_console_install=false"}},

		{name: "no image tag", setup: setup{from: "3.9.83", to: "3.10.0-0.41.0", tag: "v3.10", installer: "3.10.0-0.40.0", vars: own},
			images:   []string{"n pod r.example.com/o/ose-pod:v3.9.83 > r.example.com/o/ose-pod:v3.10.0-0.41.0"},
			findings: []string{"floating-image-tag:openshift_image_tag [m n] v3.10"}, says: "stays with the node package"},
		{name: "an installer that stores the tag", setup: setup{from: "3.9.83", to: "3.10.148", tag: "v3.10", installer: "3.10.0-0.39.0", vars: own},
			images:   []string{"n pod r.example.com/o/ose-pod:v3.9.83 > r.example.com/o/ose-pod:v3.10"},
			findings: []string{"floating-image-tag:openshift_image_tag [m n] v3.10"}, says: "float too"},
		{name: "a stored tag outlives the upgrade to 3.11", setup: setup{from: "3.10.14", to: "3.11.51", tag: "v3.11.51", vars: own, node: configured("o/ose-${component}:v3.10", false)},
			findings: []string{"floating-image-tag:imageConfig.format [n] v3.10"}},
		{name: "imageConfig.latest", setup: setup{from: "3.7.72", to: "3.9.83", tag: "v3.9.83", node: configured("o/ose-${component}:${version}", true)},
			findings: []string{"floating-image-tag:imageConfig.latest [n] latest"}},

		// openshift-ansible issue 10951
		{name: "a cached moving tag", setup: setup{from: "3.11.16", to: "3.11.51", tag: "v3.11", vars: own, registry: &fakeRegistry{
			tags: map[string]string{"v3.11": "b", "v3.11.16": "a", "v3.11.51": "b", "v3.11.51-2": "b", "v3.11.59": "c", "3.2.32": "e"}}},
			images:   []string{"m deployer r.example.com/o/ose-deployer:v3.11.16 > r.example.com/o/ose-deployer:v3.11.51"},
			findings: []string{"floating-image-tag:openshift_image_tag [m n] v3.11"}, says: "now points to v3.11.51. The pod image stays with the node package, at v3.11.51."},
		// openshift-ansible issue 1001, at a release that can be planned
		{name: "the package's tag was never pushed", setup: setup{from: "3.7.2", to: "3.9.0", tag: "v3.9", vars: origin, registry: &fakeRegistry{tags: map[string]string{"v3.9": "a"}}},
			findings: []string{"floating-image-tag:openshift_image_tag [m] v3.9", "image-missing:deployer [m] v3.9.0", "image-missing:pod [m n] v3.9.0"},
			says:     "ask for openshift/origin-pod:v3.9.0"},
		{name: "a registry that does not answer", setup: setup{from: "3.9.83", to: "3.10.148", tag: "v3.10.148", vars: own, registry: &fakeRegistry{down: true}},
			findings: []string{"input-incomplete:registry r.example.com [m n]"}, says: "connection refused"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			report := tc.check(t)
			var findings []string
			for _, f := range report.Findings {
				findings = append(findings, strings.TrimSpace(fmt.Sprintf("%s %v %s", f.Key, f.Hosts, f.Actual)))
			}
			if diff := gocmp.Diff(tc.findings, findings); diff != "" {
				t.Error(diff)
			}
			rows := "\n"
			for host, images := range report.Images {
				for _, i := range images {
					rows += fmt.Sprintf("%s %s %s > %s\n", host, i.Component, i.Before, i.Image)
				}
			}
			for _, want := range tc.images {
				if !strings.Contains(rows, "\n"+want+"\n") {
					t.Errorf("no %q in%s", want, rows)
				}
			}
			if text := fmt.Sprint(report.Findings, report.NotChecked); !strings.Contains(text, tc.says) {
				t.Errorf("no %q in %s", tc.says, text)
			}
			if registry, ok := tc.registry.(*fakeRegistry); ok {
				for question, times := range registry.asked {
					if times > 1 {
						t.Errorf("asked %d times for %s", times, question)
					}
				}
			}
		})
	}
}

func TestRowSaysWhereTheTagComesFrom(t *testing.T) {
	got := setup{from: "3.9.83", to: "3.10.149", tag: "v3.10.148"}.check(t).Images["n"]
	want := []plan.Image{
		{Component: "node", Image: rh + "ose-node:v3.10.148", TagFrom: "openshift_image_tag"},
		{Component: "pod", Image: rh + "ose-pod:v3.10.149", Before: "openshift3/ose-pod:v3.9.83", TagFrom: "the atomic-openshift-node package", Drift: true},
	}
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLoginNeverLeavesTheInventory(t *testing.T) {
	for _, login := range []string{"bob:hunter2@", "https://bob:hunter2@", "bob:hunter2/x@y@"} {
		registry := &fakeRegistry{}
		report := setup{from: "3.9.83", to: "3.10.148", tag: "v3.10", registry: registry,
			vars: "oreg_url=" + login + "r.example.com/o/ose-${component}:${version}"}.check(t)
		if text := fmt.Sprint(report, registry.asked); strings.Contains(text, "hunter2") || !strings.Contains(text, " r.example.com/o/ose-pod") {
			t.Errorf("with %s: %s", login, text)
		}
	}
}

func TestNameWithoutHostFollowsDockersSearchList(t *testing.T) {
	registry := &fakeRegistry{}
	setup{from: "3.7.72", to: "3.9.83", tag: "v3.9.83", registry: registry, vars: "openshift_docker_additional_registries=r.example.com"}.check(t)
	for _, name := range []string{"r.example.com/openshift3/ose-pod:v3.9.83", rh + "ose-pod:v3.9.83"} {
		if registry.asked[name] != 1 {
			t.Errorf("%s was not asked for: %v", name, registry.asked)
		}
	}
}

func BenchmarkCheck2000Nodes(b *testing.B) {
	m, run := setup{from: "3.9.83", to: "3.10.149", tag: "v3.10.148"}.prepare(b, "n[1:2000]")
	for b.Loop() {
		m.Check(b.Context(), run)
	}
}
