package fixes

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/planner/plan"
)

// The playbook runs on a local connection, and edits only a scratch directory.
func TestAnsibleRunsThePlaybook(t *testing.T) {
	repotest.Need(t, "ansible-playbook")
	dir := t.TempDir()
	conf, locks, file := filepath.Join(dir, "yum.conf"), filepath.Join(dir, "it's a list"), filepath.Join(dir, "fix.yml")
	main := place{file: conf, section: mainSection}
	e := main.needExcludes("exclude").then(main.addExcludes("exclude", []string{"app*-2.[1-9]*", "$(id)&"})).then(addLines(locks, []string{"0:app-2.0-1.*"}))
	text := plan.Play([]string{"yes"}, e.commands)
	for name, content := range map[string]string{file: text, conf: "[main]\n[other]\nexclude=gone\n"} {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	ansible := exec.Command("ansible-playbook", "-i", "yes,no", "-c", "local", "-e", "ansible_become=false", file)
	ansible.Env = append(os.Environ(), "HOME="+dir, "LC_ALL=C.UTF-8")
	if out, err := ansible.CombinedOutput(); err != nil || strings.Contains(string(out), "[no]") {
		t.Fatalf("%v: %s\n%s", err, out, text)
	}
	for name, want := range map[string]string{conf: "[main]\n# Added by updrift\nexclude=app*-2.[1-9]* $(id)& \n[other]\nexclude=gone\n", locks: "\n0:app-2.0-1.*\n"} {
		if got, err := os.ReadFile(name); string(got) != want {
			t.Errorf("%s has %q, %v", name, got, err)
		}
	}
}

func TestNoPlaybookReachesOtherHosts(t *testing.T) {
	for host, want := range map[string]bool{
		"node-1.example.com": true, "2001:db8::1": true,
		"node*": false, "a:b": false, "a,b": false, "!a": false, "~.": false, "a[0]": false, "{{ 1 }}": false, "::1%{{1}}": false,
	} {
		if got := plan.Play([]string{"a", host}, []string{"true"}); (got != "") != want {
			t.Errorf("for %q: %q", host, got)
		}
	}
	if got := plan.Play([]string{"a"}, []string{"echo '{{ 1 }}'"}); got != "" {
		t.Errorf("for a template: %q", got)
	}
}
