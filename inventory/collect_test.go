package inventory_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/inventory"
)

const scratchSpec = `Name: app
Epoch: 2
Version: 1.0
Release: 1
Summary: s
License: MIT
BuildArch: noarch
Provides: system-release(releasever) = 7Server
Requires: lib >= 3
Conflicts: foe
Obsoletes: old < 1
%description
%install
mkdir -p %{buildroot}/opt && touch "%{buildroot}/opt/a b"
%files
"/opt/a b"
`

// Every secret here holds "hunter2".
const secretive = `
-- etc/yum.repos.d/z.repo --
[secretive] # hunter2
# password=hunter2
baseurl=https://me:hunter2@example.com/a,https://me:p@ss/hunter2@example.com/b
  https://$login@example.com/$token?hunter2 https://example.com:8080/@group/x
mirrorlist=https://example.com/m?repo=os&token=hunter2&arch=$basearch
proxy=http://me:my hunter2@proxy.example.com:3128
Password = hunter2
  hunter2
proxy_password: hunter2
secret_key=hunter2
cost=7 ; hunter2
sslcacert=/ca.pem # hunter2
gpgkey=https://me:hunter2 ;x@example.com/key
-- etc/yum/vars/token --
hunter2
-- etc/yum/vars/login --
me:hunter2
-- etc/pki/entitlement/1-key.pem --
hunter2
-- etc/sysconfig/rhn/systemid --
hunter2
-- etc/origin/node/node-config.yaml --
servingInfo:
  key: hunter2
kubeletArguments:
  # hunter2
  node-labels:
  - region=infra # hunter2
nodeName: n1
`

func runTool(t *testing.T, name string, args ...string) string {
	t.Helper()
	repotest.Need(t, name)
	cmd := exec.Command(name, args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, &stderr)
	}
	return string(out)
}

// scratchRoot makes a system with one package in a real rpm database.
func scratchRoot(t *testing.T) string {
	t.Helper()
	root, build := hostFiles(t, untidyYum+secretive[1:]), hostFiles(t, "-- app.spec --\n"+scratchSpec)
	runTool(t, "rpmbuild", "-bb", "--quiet", "--define", "_topdir "+build, "--define", "_tmppath "+build, "--define", "__os_install_post %{nil}",
		"--dbpath", filepath.Join(build, "db"), filepath.Join(build, "app.spec"))
	runTool(t, "rpm", "--dbpath", filepath.Join(root, "var/lib/rpm"), "-i", "--justdb", "--nodeps", filepath.Join(build, "RPMS/noarch/app-1.0-1.noarch.rpm"))
	return root
}

// checkCaptured holds a capture of scratchRoot against the root's own files.
func checkCaptured(t *testing.T, h *inventory.Host) {
	t.Helper()
	p := inventory.Relate([]*inventory.Listing{h.Listing}, nil)[h.Listing].Set.Packages()[0]
	wantPrinted(t, "package", []any{p, p.SourceRPM(), p.Requires(), p.Conflicts(), p.Obsoletes(), p.Files(), subjects(h), *h.NodeConfig},
		"[app-2:1.0-1.noarch app-1.0-1.src.rpm [lib >= 3] [foe] [old < 1] [/opt/a b] filtered listing, repositories, repositories {n1 map[region:infra] map[node-labels:[region=infra]]  false}]")
	want := strings.Replace(describeYum(mustLoadHost(t, hostFiles(t, rhelHost+untidyYum)).Settings), "[three",
		"[secretive /etc/yum.repos.d/z.repo:1 true 7 99 [] [] "+
			"[https://example.com/a https://example.com/b https://example.com/$token https://example.com:8080/@group/x] "+
			"https://example.com/m?repo=os&arch=x86_64 http://proxy.example.com:3128]\n[three", 1)
	wantPrinted(t, "settings", describeYum(h.Settings), want)
}

func TestCollectScript(t *testing.T) {
	root := scratchRoot(t)
	dir := hostFiles(t, "-- collect.sh --\n"+inventory.CollectScript())
	rpm, _ := exec.LookPath("rpm")
	putHostFile(t, dir, "bin/rpm -> "+rpm, "")
	for _, shell := range []string{"sh", "bash"} {
		path, err := exec.LookPath(shell)
		if err != nil {
			continue
		}
		output := runTool(t, "env", "PATH="+filepath.Join(dir, "bin"), path, filepath.Join(dir, "collect.sh"), root)
		if strings.Contains(output, "hunter2") {
			t.Errorf("a secret left the host:\n%s", output)
		}
		putHostFile(t, dir, "node1.txt", "Last login: today\n"+strings.ReplaceAll(output, "\n", "\r\n")+"$ ")
		checkCaptured(t, mustLoadHosts(t, dir, "node1")["node1"])
	}
}

func TestCollect(t *testing.T) {
	runTool(t, "ansible-playbook", "--version")
	root, dir := scratchRoot(t), t.TempDir()
	t.Setenv("ANSIBLE_LOCAL_TEMP", t.TempDir())
	captures, hostsFile := filepath.Join(dir, "capture"), filepath.Join(dir, "hosts.ini")
	// The stand-in for ssh fails as ssh does, without any connection.
	putHostFile(t, dir, "ssh", "#!/bin/sh\necho 'No route to host' >&2\nexit 255\n")
	if err := os.Chmod(filepath.Join(dir, "ssh"), 0o755); err != nil {
		t.Fatal(err)
	}
	up := " ansible_connection=local ansible_python_interpreter=/absent updrift_root=" + root + "\n"
	down := " ansible_connection=ssh ansible_ssh_executable=" + filepath.Join(dir, "ssh") + "\n"
	collect := func(hosts string, resume bool, args ...string) inventory.Collected {
		putHostFile(t, dir, "hosts.ini", hosts)
		var progress strings.Builder
		got, err := inventory.Collect(t.Context(), inventory.CollectOptions{
			Dir: captures, AnsibleArgs: append([]string{"-i", hostsFile}, args...), Resume: resume, Progress: &progress,
		})
		if err != nil {
			t.Fatalf("%v\n%s", err, &progress)
		}
		wantMention(t, &progress, "[1/")
		return got
	}

	putHostFile(t, captures, "mine/notes", "precious")
	got := collect("a"+up+"b"+down+"mine"+up+"norpm ansible_connection=local updrift_root="+dir+"\nspared"+down, false, "--limit", "all:!spared")
	wantPrinted(t, "captured", []any{got.Captured, len(got.Failed)}, "[[a] 3]")
	for _, want := range []string{"{b Failed to connect to the host via ssh: No route to host true false}", "collect did not write it", "no rpm database"} {
		wantMention(t, got.Failed, want)
	}
	objects, _ := os.ReadDir(filepath.Join(captures, ".relations"))

	wantPrinted(t, "resumed", collect("a"+down+"b"+up, true), "{[b] [a] []}")
	if now, _ := os.ReadDir(filepath.Join(captures, ".relations")); len(now) != len(objects) {
		t.Errorf("a second host with the same packages took the store from %d objects to %d", len(objects), len(now))
	}
	hosts := mustLoadHosts(t, captures, "a", "b", "mine", "norpm")
	wantPrinted(t, "hosts and sharing", []any{len(hosts), hosts["a"].Listing == hosts["b"].Listing, hosts["a"].Settings == hosts["b"].Settings}, "[2 true true]")
	checkCaptured(t, mustLoadHost(t, filepath.Join(captures, "b")))
	_ = filepath.WalkDir(captures, func(path string, _ fs.DirEntry, _ error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), "hunter2") {
			t.Errorf("a secret in %s", path)
		}
		return nil
	})

	wantMention(t, collect("a"+down, false).Failed, "true true}")
	wantMention(t, mustLoadHost(t, filepath.Join(captures, "a")).Gaps, "earlier run")

	for _, object := range objects {
		putHostFile(t, captures, ".relations/"+object.Name(), "damaged")
	}
	_, err := inventory.LoadHost(filepath.Join(captures, "b"))
	wantMention(t, err, "is damaged")
	if err := os.RemoveAll(filepath.Join(captures, ".relations")); err != nil {
		t.Fatal(err)
	}
	h := mustLoadHost(t, filepath.Join(captures, "b"))
	wantMention(t, fmt.Sprint(h.Listing.Plain(), h.Notes), "true [the capture's .relations")
}

// Stand-ins answer for oc and rpm, so no cluster is asked.
func TestCollectAMaster(t *testing.T) {
	runTool(t, "ansible-playbook", "--version")
	dir := hostFiles(t, `
-- root/etc/origin/master/admin.kubeconfig --
-- root/var/lib/rpm/.keep --
-- ansible.cfg --
[defaults]
strategy = free
no_log = True
-- bin/oc --
#!/bin/sh
[ -e "$KUBECONFIG" ] || exit 1
case $2 in
nodes) echo '{"items": [{"metadata": {"name": "n1", "labels": {"region": "infra"}}}]}' ;;
*) echo 'router region=infra' ;;
esac
-- bin/rpm --
#!/bin/sh
case $* in *openshift-ansible) printf 3.10.149-1.el7 ;; *) echo 'package origin-0:3.9.0-1.el7.x86_64' ;; esac
`)
	for _, program := range []string{"bin/oc", "bin/rpm"} {
		if err := os.Chmod(filepath.Join(dir, program), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", filepath.Join(dir, "bin")+":"+os.Getenv("PATH"))
	t.Setenv("ANSIBLE_CONFIG", filepath.Join(dir, "ansible.cfg"))
	t.Setenv("ANSIBLE_LOCAL_TEMP", t.TempDir())
	putHostFile(t, dir, "hosts", "bad ansible_user={{unset}}\nm\n[all:vars]\nansible_connection=local\nupdrift_root="+dir+"/root\n")
	got, err := inventory.Collect(t.Context(), inventory.CollectOptions{Dir: filepath.Join(dir, "out"), AnsibleArgs: []string{"-i", filepath.Join(dir, "hosts")}})
	wantPrinted(t, "captured", []any{got.Captured, len(got.Failed), err}, "[[m] 1 <nil>]")
	h := mustLoadHost(t, filepath.Join(dir, "out/m"))
	wantPrinted(t, "master", []any{h.Installer, h.Cluster.Nodes.Items[0].Labels, h.Cluster.Workloads, h.Captured.IsZero(), h.Gaps},
		"[3.10.149-1.el7 map[region:infra] [{router map[region:infra]}] false []]")
}
