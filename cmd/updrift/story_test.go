package main

import (
	"bytes"
	"context"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/updrift/updrift/fixtures"
	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
	"github.com/updrift/updrift/report"
)

const productRepo = "rhel-7-server-ose-3.10-rpms"

// expect runs a command line, wants an exit status, and returns all that it printed.
func expect(t *testing.T, want status, line string) string {
	t.Helper()
	var out bytes.Buffer
	if got := run(t.Context(), append([]string{"updrift"}, strings.Fields(line)...), &out, &out); got != want {
		t.Fatalf("updrift %s: exit status %d, want %d:\n%s", line, got, want, &out)
	}
	return out.String()
}

// enterExample writes an example out, and makes it the working directory.
func enterExample(t *testing.T, name string) {
	t.Chdir(t.TempDir())
	t.Setenv("UPDRIFT_CACHE_DIR", t.TempDir())
	if err := fixtures.Write(name, "."); err != nil {
		t.Fatal(err)
	}
}

// serveMirror serves the example's repositories on loopback, and points its
// hosts there. It returns the directory that is served.
func serveMirror(t *testing.T, userinfo string, wrap func(http.Handler) http.Handler) string {
	dir := t.TempDir()
	copyDir(t, "repos", dir)
	server := httptest.NewServer(wrap(withEveryRPM(http.FileServer(http.Dir(dir)))))
	t.Cleanup(server.Close)
	for _, file := range glob(t, "hosts/*/etc/yum.repos.d/*.repo") {
		url := strings.Replace(server.URL, "//", "//"+userinfo, 1)
		writeFile(t, file, strings.ReplaceAll(string(must(os.ReadFile(file))), "https://mirror.example.com", url))
	}
	return dir
}

// withEveryRPM stands in for the package files, which the examples lack.
func withEveryRPM(h http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodHead || !strings.HasSuffix(r.URL.Path, ".rpm") {
			h.ServeHTTP(w, r)
		}
	})
}

func unwrapped(h http.Handler) http.Handler { return h }

func copyDir(t *testing.T, from, to string) {
	t.Helper()
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
}

// publish writes a repository anew in another directory, without one version.
func publish(t *testing.T, from, to, without string) {
	var headers []index.Header
	for p := range must(repotest.Open("", from)).Index().All() {
		if p.EVR().Version != without {
			headers = append(headers, p.Header())
		}
	}
	repotest.Write(t, to, headers)
}

// carryOut copies the captures, and makes a plan's changes to the copy.
func carryOut(t *testing.T, planFile, to string) {
	copyDir(t, "hosts", to)
	for _, g := range must(readPlan(planFile)).Groups {
		for _, host := range g.Hosts {
			applyChanges(t, filepath.Join(to, host), "repos", g.Changes)
		}
	}
}

// TestChangeProcess follows one upgrade from its approval to its ticket's close.
func TestChangeProcess(t *testing.T) {
	enterExample(t, "pinned-upgrade")
	source, mirror := filepath.Join("repos", productRepo), filepath.Join(serveMirror(t, "", unwrapped), productRepo)
	const planOn = "plan -i inventory.ini --hosts hosts --snapshot "

	publish(t, source, mirror, "3.10.149")
	expect(t, statusOK, "snapshot --hosts hosts -o monday")
	expect(t, statusOK, planOn+"monday -o approved.json")
	if p := must(readPlan("approved.json")); p.Verdict != plan.Clean || len(withRule(p, plan.PinFragile)) != 1 {
		t.Fatalf("want clean and fragile, got %s: %+v", p.Verdict, p.Findings)
	}
	if text := string(must(os.ReadFile("approved.json"))); strings.Contains(text, "3.10.149") {
		t.Error("the plan names a build that does not exist")
	}
	const yumConf = "hosts/node1.example.com/etc/yum.conf"
	writeFile(t, yumConf, "# A comment changes nothing.\n"+string(must(os.ReadFile(yumConf))))
	expect(t, statusOK, "verify approved.json --before --hosts hosts -i inventory.ini")

	publish(t, source, mirror, "")
	expect(t, statusFindings, "verify approved.json --before --hosts hosts")
	expect(t, statusOK, "snapshot --hosts hosts -o friday")
	expect(t, statusFindings, planOn+"friday -o drifting.json")
	expect(t, statusFindings, "diff approved.json drifting.json -o diff.json")
	var causes []string
	for _, build := range readJSON[plan.Diff](t, "diff.json").Causes {
		causes = append(causes, strings.TrimPrefix(build.Name(), "atomic-openshift")+" "+build.Version())
	}
	want := []string{" 3.10.149", "-clients 3.10.149", "-hyperkube 3.10.149", "-master 3.10.149", "-node 3.10.149", "-sdn-ovs 3.10.149"}
	if diff := cmp.Diff(want, causes); diff != "" {
		t.Errorf("causes:\n%s", diff)
	}
	carryOut(t, "drifting.json", "drifted")

	for _, a := range must(readPlan("drifting.json")).Fixes[0].Actions {
		runOnHosts(t, ".", a.Hosts, a.Commands)
	}
	expect(t, statusFindings, "verify drifting.json --before --hosts hosts --snapshot friday")
	expect(t, statusOK, planOn+"friday -o fixed.json")
	expect(t, statusOK, "diff approved.json fixed.json")
	carryOut(t, "fixed.json", "upgraded")
	expect(t, statusOK, "verify fixed.json --hosts upgraded")
	if out := expect(t, statusFindings, "verify fixed.json --hosts drifted --verbose"); !strings.Contains(out, "atomic-openshift-node is at 3.10.149") {
		t.Errorf("verify does not name the drift:\n%s", out)
	}
	if err := os.RemoveAll("upgraded/node2.example.com"); err != nil {
		t.Fatal(err)
	}
	expect(t, statusUnknown, "verify fixed.json --hosts upgraded")

	// A repository can also break a plan by dropping the pinned build.
	publish(t, source, mirror, "3.10.148")
	expect(t, statusFindings, "plan -i inventory.ini --hosts hosts -o dropped.json")
	expect(t, statusFindings, "diff fixed.json dropped.json -o diff.json")
	if d := readJSON[plan.Diff](t, "diff.json"); len(d.Causes) == 0 || slices.ContainsFunc(d.Causes, func(b plan.Package) bool { return b.Version() != "3.10.148" }) {
		t.Errorf("causes: %s", d.Causes)
	}
}

func TestSecretsReachNoOutput(t *testing.T) {
	const secret = "Tr0ub4dor"
	enterExample(t, "pinned-upgrade")
	serveMirror(t, "sre:"+secret+"@", func(files http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if _, password, _ := r.BasicAuth(); password != secret {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			files.ServeHTTP(w, r)
		})
	})
	for _, file := range glob(t, "hosts/*/etc/yum.conf") {
		proxy := "[main]\nproxy=http://sre:" + secret + "@127.0.0.1:1\nproxy_password=" + secret
		writeFile(t, file, strings.Replace(string(must(os.ReadFile(file))), "[main]", proxy, 1))
	}
	writeFile(t, "group_vars/OSEv3.yml", strings.ReplaceAll(`
oreg_auth_user: sre
openshift_node_kubelet_args: {cloud-token: [SECRET], max-pods: ["40"]}
openshift_node_groups:
  - {name: node-config-master, labels: [node-role.kubernetes.io/master=true]}
  - {name: node-config-infra, labels: [node-role.kubernetes.io/infra=true]}
  - {name: node-config-compute, labels: [node-role.kubernetes.io/compute=true], edits: [{key: proxy.password, value: SECRET}]}
oreg_auth_password: SECRET
oreg_url: sre:SECRET@registry.example.com/openshift3/ose-${component}:${version}
openshift_master_identity_providers: [{name: ldap, kind: LDAPPasswordIdentityProvider, bindPassword: SECRET}]
openshift_additional_repos: [{name: extra, enabled: 1, baseurl: "https://sre:SECRET@repo.example.com/x", password: SECRET}]
`, "SECRET", secret))

	printed := expect(t, statusOK, "snapshot --hosts hosts --proxy _none_ -o out/snapshot")
	// The proxy is a closed port on loopback, so this one ends in an error.
	printed += expect(t, statusError, "plan -i inventory.ini --hosts hosts --no-cache --timeout 1s")
	printed += expect(t, statusOK, "inspect inventory inventory.ini")
	for _, format := range report.Formats() {
		flag := " --format " + string(format)
		printed += expect(t, statusFindings, "plan -i inventory.ini --hosts hosts --proxy _none_ -o - -o json=out/plan.json"+flag)
		printed += expect(t, statusFindings, "verify out/plan.json --hosts hosts"+flag)
	}
	if !strings.Contains(printed, "kubelet-args-lost") {
		t.Error("no snippet of node groups is printed")
	}
	if strings.Contains(printed, secret) {
		t.Errorf("the secret is printed:\n%s", printed)
	}
	for _, dir := range []string{"out", os.Getenv("UPDRIFT_CACHE_DIR")} {
		err := filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() && bytes.Contains(must(os.ReadFile(path)), []byte(secret)) {
				t.Errorf("the secret is in %s", path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestSavedPlanRendersTheSameBytes(t *testing.T) {
	for _, e := range quickExamples() {
		t.Run(e.Name, func(t *testing.T) {
			enterExample(t, e.Name)
			line := "plan --fail-on never " + strings.Join(e.Args, " ")
			expect(t, statusOK, line+" -o plan.json")
			for _, format := range report.Formats() {
				flag := " --format " + string(format)
				if diff := cmp.Diff(expect(t, statusOK, line+flag), expect(t, statusOK, "show plan.json"+flag)); diff != "" {
					t.Errorf("%s, -planned +shown:\n%s", format, diff)
				}
			}
		})
	}
}

func TestExampleFixesHoldOnDisk(t *testing.T) {
	enterExample(t, "pinned-upgrade")
	p, _ := planOf(t, "plan", clusterArgs(".")...)
	if len(p.Fixes) < 3 {
		t.Fatalf("%d fixes", len(p.Fixes))
	}
	again := func(dir string) *plan.Plan {
		p, _ := planOf(t, "plan", clusterArgs(dir)...)
		return p
	}
	// The same cluster, on the day that 3.10.150 really is published.
	later := t.TempDir()
	copyDir(t, ".", later)
	var headers []index.Header
	for build := range must(repotest.Open("", filepath.Join("repos", productRepo))).Index().All() {
		headers = append(headers, build.Header())
		if n := build.NEVRA(); n.Version == "3.10.149" {
			n.Version = "3.10.150"
			headers = append(headers, build.Header().Rebuilt(n))
		}
	}
	repotest.Write(t, filepath.Join(later, "repos", productRepo), headers)
	for _, fix := range p.Fixes {
		proveFix(t, ".", p, fix, again)
		if !fix.Durable {
			fix.Verdict = plan.Drift
		}
		proveFix(t, later, nil, fix, again)
	}
}

// TestPlainLists takes away the relations, the old repository and the line
// endings, and still wants the drift.
func TestPlainLists(t *testing.T) {
	enterExample(t, "pinned-upgrade")
	for _, file := range glob(t, "hosts/*/packages.txt") {
		windows := []byte{0xff, 0xfe}
		for line := range strings.Lines(string(must(os.ReadFile(file)))) {
			if build, ok := strings.CutPrefix(strings.TrimSpace(line), "package "); ok {
				p := plan.Package(build)
				for _, b := range []byte(p.Name() + "-" + p.VersionRelease() + "." + p.Arch() + "\r\n") {
					windows = append(windows, b, 0)
				}
			}
		}
		writeFile(t, file, string(windows))
	}
	if err := os.RemoveAll("repos/rhel-7-server-ose-3.9-rpms"); err != nil {
		t.Fatal(err)
	}
	p, _ := planOf(t, "plan", clusterArgs(".")...)
	inferred := slices.ContainsFunc(p.Findings, func(f plan.Finding) bool { return f.Key == "input-incomplete:inferred relations" })
	if drifts := withRule(p, plan.PackageDrift); len(drifts) != 4 || drifts[0].Actual != "3.10.149" || !inferred {
		t.Errorf("findings: %+v", p.Findings)
	}
	if len(p.Fixes) > 0 || p.FixSearch != plan.FixesUnproved {
		t.Errorf("fixes that rest on inferred relations are %s: %+v", p.FixSearch, p.Fixes)
	}
}

func TestAssumedInstall(t *testing.T) {
	check := func(t *testing.T, dir, newest string) {
		args := []string{"--no-cache", "-i", filepath.Join(dir, "inventory.ini"), "--assume-installed", "3.9.83", "--snapshot"}
		assumed, _ := planOf(t, "plan", append(args, filepath.Join(dir, "repos"))...)
		captured, _ := planOf(t, "plan", clusterArgs(dir)...)
		same := func(a, b plan.Finding) bool {
			return a.Key == b.Key && a.Actual == b.Actual && slices.Equal(a.Hosts, b.Hosts) && slices.Equal(a.Culprits, b.Culprits)
		}
		if assumed.Verdict != plan.Drift || !slices.EqualFunc(assumed.Findings, captured.Findings, same) {
			t.Errorf("assumed: %+v\ncaptured: %+v", assumed.Findings, captured.Findings)
		}
		earlier := t.TempDir()
		copyDir(t, filepath.Join(dir, "repos"), earlier)
		publish(t, filepath.Join(dir, "repos", newest), filepath.Join(earlier, newest), "3.10.149")
		if p, code := planOf(t, "plan", append(args, earlier)...); code != statusOK || p.Verdict != plan.Clean {
			t.Errorf("without 3.10.149: exit status %d, %s: %s", code, p.Verdict, p.Summary)
		}
	}
	t.Run("example", func(t *testing.T) { check(t, "../../fixtures/examples/pinned-upgrade", productRepo) })
	t.Run("recorded", func(t *testing.T) {
		check(t, repotest.Recorded(t, "clusters", "3.10-pin-148-repo-149"), "aos_addon3_10")
	})
}

func TestInterruptedRunGivesNoVerdict(t *testing.T) {
	enterExample(t, "kubeadm")
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	var stdout, stderr bytes.Buffer
	args := append([]string{"updrift", "plan", "--recipe", "recipe.yml"}, clusterArgs(".")...)
	if code := run(ctx, args, &stdout, &stderr); code != statusError || stdout.Len() > 0 {
		t.Errorf("exit status %d: %s", code, &stdout)
	}
}
