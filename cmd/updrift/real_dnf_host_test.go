package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/plan"
)

// Each generation of this spec has other relations: the second drops helper, gains a weak dependency, and obsoletes old.
const generationSpec = `Name: app
Version: %{generation}
Release: 1.el9
Summary: s
License: MIT
BuildArch: noarch
Requires: lib = %{version}
%if %{generation} == 1
Requires: helper
%else
Recommends: extra
Obsoletes: old < 9
%endif
%description
%files
`

// TestRealDNFHost takes a root that real dnf has filled through the collector and a plan,
// lets real dnf carry the run out, and holds the plan against a second capture.
func TestRealDNFHost(t *testing.T) {
	repotest.Need(t, "dnf", "rpmbuild", "createrepo_c")
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	tool := func(args ...string) string {
		t.Helper()
		if os.Getuid() != 0 && args[0] == "dnf" {
			args = append([]string{"unshare", "--map-root-user"}, args...)
		}
		cmd := exec.Command(args[0], args[1:]...)
		var stderr strings.Builder
		cmd.Env, cmd.Stderr = append(os.Environ(), "HOME="+dir), &stderr
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s%s", args, err, out, &stderr)
		}
		return string(out)
	}
	dnf := func(command string) {
		tool(append([]string{"dnf", "-y", "--installroot", at("root"), "--releasever", "9"}, strings.Fields(command)...)...)
	}
	capture := func(hosts string) { writeFile(t, at(hosts+"/h.txt"), tool("sh", at("collect.sh"), at("root"))) }

	spec := generationSpec
	for _, name := range []string{"lib", "helper", "extra", "old", "held"} {
		spec += fmt.Sprintf("%%package -n %s\nSummary: s\n%%description -n %[1]s\n%%files -n %[1]s\n", name)
	}
	for name, content := range map[string]string{
		"app.spec": spec, "collect.sh": inventory.CollectScript(), "inventory.ini": "h\n",
		".rpmmacros":                    "%_dbpath /var/lib/rpm\n%_topdir " + at("build") + "\n%_rpmdir " + at("repos/base") + "\n%__os_install_post %{nil}\n",
		"recipe.yml":                    "steps:\n  - {hosts: all, dnf: upgrade}\n  - {hosts: all, dnf: autoremove}\n",
		"root/etc/os-release":           "ID=debian\n",
		"root/etc/dnf/dnf.conf":         "[main]\nbest=True\ngpgcheck=0\n",
		"root/etc/dnf/vars/user_hold":   "held-2*\n",
		"root/etc/yum.repos.d/own.repo": "[base]\nbaseurl=file://" + at("repos/base") + "\nexcludepkgs=$user_hold\nmetadata_expire=never\n",
	} {
		writeFile(t, at(name), content)
	}
	for _, generation := range []string{"1", "2"} {
		tool("rpmbuild", "-bb", "--quiet", "--dbpath", at("build/db"), "--define", "generation "+generation, at("app.spec"))
	}
	tool("createrepo_c", "--quiet", at("repos/base"))
	dnf("install app-1 old-1 held")
	capture("before")

	p, _ := planOf(t, "plan", "-i", at("inventory.ini"), "--hosts", at("before"), "--snapshot", at("repos"), "--recipe", at("recipe.yml"), "-o", "-", "-o", at("plan.json"))
	const want = "[app-0:2-1.el9.noarch extra-0:2-1.el9.noarch held-0:1-1.el9.noarch lib-0:2-1.el9.noarch]"
	if got := fmt.Sprint(p.End(&p.Groups[0])); p.Verdict != plan.Clean || got != want {
		t.Fatalf("the plan is %s (%s), and ends on %s", p.Verdict, p.Summary, got)
	}
	dnf("upgrade")
	dnf("autoremove")
	capture("after")
	for hosts, matches := range map[string]bool{"after": true, "before": false} {
		if got := run(t.Context(), []string{"updrift", "verify", at("plan.json"), "--hosts", at(hosts)}, io.Discard, io.Discard); (got == 0) != matches {
			t.Errorf("verify exits %d on the capture from %s the run", got, hosts)
		}
	}
}
