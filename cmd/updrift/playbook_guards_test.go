package main

import (
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/updrift/updrift/planner/plan"
)

// guarded is a project in which every way of acting leaves a trace: a file in the project's
// own directory, or a connection to a listener on loopback.
type guarded struct {
	project
	connections *atomic.Int32
}

func newGuarded(t *testing.T, path string) guarded {
	t.Helper()
	dir := sketch{hosts: map[string]string{"a.invalid": "yum-utils-1-1", "b.invalid": "yum-utils-1-1"}, repos: map[string]string{"base": "tool-1-1"}, steps: []string{"update"}}.write(t)
	if err := os.CopyFS(dir, os.DirFS("testdata/playbook/guards")); err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(dir, "traces", "kept"), "")
	writeFile(t, filepath.Join(dir, "home", ".ansible", "kept"), "")
	for _, program := range strings.Fields("ssh scp sftp rsync sudo cowsay trace") {
		standIn(t, filepath.Join(dir, "bin", program), "touch "+dir+"/traces/"+program+"-$1")
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	g := guarded{connections: new(atomic.Int32)}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			g.connections.Add(1)
			_ = conn.Close()
		}
	}()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	g.project = project{dir: dir, path: dir + "/bin:" + path, env: []string{"TRACES=" + dir + "/traces", "PORT=" + port, "HOME=" + dir + "/home", "no_proxy=*"}}
	return g
}

func standIn(t *testing.T, path, script string) {
	t.Helper()
	writeFile(t, path, "#!/bin/sh\n"+script+"\n")
	if err := os.Chmod(path, 0o755); err != nil {
		t.Fatal(err)
	}
}

func (g *guarded) files() (names []string) {
	_ = fs.WalkDir(os.DirFS(g.dir), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	})
	return names
}

// untouched runs updrift plan, and wants no trace of it.
func (g *guarded) untouched(t *testing.T, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	before := g.files()
	stdout, stderr, code = g.run(t, slices.Concat([]string{"plan", "-i", "inventory.ini", "--hosts", "hosts", "--snapshot", "repos"}, args)...)
	if after := g.files(); !slices.Equal(after, before) || g.connections.Load() > 0 {
		t.Errorf("%d connections were made, and these files: %v", g.connections.Load(), slices.DeleteFunc(after, func(name string) bool { return slices.Contains(before, name) }))
	}
	return stdout, stderr, code
}

func TestAPlaybookTouchesNothing(t *testing.T) {
	t.Parallel()
	for ansible, path := range ansibles(t) {
		t.Run(ansible, func(t *testing.T) {
			t.Parallel()
			g := newGuarded(t, path)
			stdout, stderr, _ := g.untouched(t, "--playbook", "site.yml", "--format", "json", "--no-fixes")
			p, err := plan.Read(strings.NewReader(stdout))
			if err != nil {
				t.Fatal(stderr)
			}
			// The last task installs this, so all before it were reached. The other host fails, for a retry file to be due.
			if end := p.End(groupOf(p, "a.invalid")); !slices.Contains(end, "tool-0:1-1.x86_64") || groupOf(p, "b.invalid").Status != plan.StatusFails {
				t.Errorf("the playbook did not run to its end: %+v", p.Findings)
			}
		})
	}
}

// Each of these Ansibles is the installed one, changed as it starts.
func TestAnAnsibleThatIsNotKnown(t *testing.T) {
	t.Parallel()
	ansibles(t)
	for name, c := range map[string]struct{ change, says string }{
		"too old":               {`import ansible.release as r; r.__version__ = "2.9.27"`, "2.9.27 is too old"},
		"lacks a seam":          {`import ansible.plugins.loader as l; del l.PluginLoader._load_module_source`, "nothing was run"},
		"evaluates its own way": {`import jinja2.compiler as c; c.CodeGenerator.__init__ = (lambda init, visit: lambda self, *a, **k: (init(self, *a, **k), setattr(self, "visit", visit.__get__(self)))[0])(c.CodeGenerator.__init__, c.CodeGenerator.visit)`, "nothing was run"},
		"loads plugins its own way": {
			`import ansible.plugins.loader as l
for loader in (l.action_loader, l.connection_loader, l.lookup_loader): loader._load_module_source = loader._load_module_source`, "nothing was run",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGuarded(t, "")
			writeFile(t, filepath.Join(g.dir, "python", "sitecustomize.py"), c.change+"\n")
			g.env = append(g.env, "PYTHONPATH="+filepath.Join(g.dir, "python"))
			if _, stderr, code := g.untouched(t, "--playbook", "site.yml"); code != 1 || !strings.Contains(stderr, c.says) {
				t.Errorf("exit status %d: %s", code, stderr)
			}
		})
	}
}

func TestAnAnsibleThatIsAWrapper(t *testing.T) {
	t.Parallel()
	ansibles(t)
	g := newGuarded(t, "")
	writeFile(t, filepath.Join(g.dir, "small.yml"), "- {hosts: all, tasks: [{yum: {name: tool}}]}\n")
	standIn(t, filepath.Join(g.dir, "bin", "ansible-playbook"), `[ "$*" = --version ] || touch "$TRACES/run"; echo ansible-playbook 2.9.27`)
	if _, stderr, code := g.untouched(t, "--playbook", "small.yml"); code != 1 || !strings.Contains(stderr, "nothing was run") {
		t.Errorf("exit status %d: %s", code, stderr)
	}
	standIn(t, filepath.Join(g.dir, "bin", "ansible-playbook"), `exec `+must(exec.LookPath("ansible-playbook"))+` "$@"`)
	if _, stderr, code := g.untouched(t, "--playbook", "small.yml"); code != 0 {
		t.Errorf("exit status %d: %s", code, stderr)
	}
}
