package main

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/planner/plan"
)

// onDNF makes a sketch's hosts run dnf, with some lines at the end of dnf.conf.
func onDNF(s sketch, conf string) sketch {
	s.files = map[string]string{"etc/dnf/dnf.conf": "[main]\n" + conf + "\n", "etc/os-release": "ID=rocky\nVERSION_ID=9.5\n"}
	return s
}

func saysOnly(t *testing.T, p *plan.Plan, rule plan.Rule, part string) {
	t.Helper()
	var said []string
	for _, f := range p.Findings {
		if f.Rule == rule {
			said = append(said, f.Message+" "+f.Cause)
		}
	}
	if (part == "") != (len(said) == 0) || !strings.Contains(strings.Join(said, "\n"), part) {
		t.Errorf("%s says %q, want %q; all findings: %v", rule, said, part, p.Findings)
	}
}

// Each of these runs exits 0 on the host, and does not do what was meant.
func TestARunThatOnlySeemsToSucceed(t *testing.T) {
	run := func(has, offers string, steps ...string) sketch {
		return sketch{hosts: one(has), repos: one(offers), steps: steps}
	}
	withFile := func(s sketch, path, text string) sketch { s.files[path] = text; return s }
	const reserved = "[main]\nbaseurl=file:///main\n"
	for name, c := range map[string]struct {
		sketch
		rule plan.Rule
		says string
	}{
		"an exclude hides what is to go": {onDNF(run("app-1-1", "app-2-1", "remove app"), "exclude=ap*"), plan.RequestUnmet, `the exclude "ap*"`},
		"and all that a glob names":      {onDNF(run("app-1-1", "app-2-1", "remove 'a*'"), "exclude=app"), plan.RequestUnmet, "asks to remove a*"},
		"a later step removes it":        {onDNF(run("app-1-1", "app-2-1", "remove app", "remove app --disableexcludes=main"), "exclude=app"), plan.RequestUnmet, ""},
		"it is gone already":             {onDNF(run("other-1-1", "app-2-1", "remove app"), "exclude=app"), plan.RequestUnmet, ""},
		"minimal, with no errata on dnf": {onDNF(run("app-1-1", "app-2-1", "upgrade-minimal"), ""), plan.RequestUnmet, "nothing is patched"},
		"minimal, with no errata on yum": {run("app-1-1", "app-2-1", "update-minimal"), plan.RequestUnmet, "nothing is patched"},
		"a dry run's option is left in":  {run("app-1-1", "app-2-1", "update --assumeno"), plan.InputIncomplete, "declines its changes"},
		"a dry run comes first":          {run("app-1-1", "app-2-1", "update --assumeno", "update"), plan.InputIncomplete, ""},
		"the copy of another release":    {run("glibc-2-1.el7", "glibc-3-1.el8", "update"), plan.InputIncomplete, "is for el8, and the host is el7"},
		"another release's add-ons":      {run("glibc-2-1.el7; app-1-1.el6", "app-2-1.el6", "update"), plan.InputIncomplete, ""},
		"the copy of another architecture": {
			withFile(onDNF(run("x-1-1", "app-2-1; lib-2-1", "upgrade"), ""), "packages.txt", strings.ReplaceAll(listingOf("app-1-1; lib-1-1"), "x86_64", "aarch64")),
			plan.InputIncomplete, "is for x86_64, and the host is aarch64",
		},
		"dnf skips a repository called main": {
			withFile(onDNF(run("app-1-1", "app-1-1", "upgrade"), ""), "etc/yum.repos.d/main.repo", reserved), plan.InputIncomplete, "main.repo:1: dnf skips the repository main",
		},
		"and so does yum": {
			sketch{hosts: one("app-1-1"), repos: one("app-1-1"), steps: []string{"update"}, files: map[string]string{"etc/yum.repos.d/main.repo": reserved}},
			plan.InputIncomplete, "main.repo:1: yum skips the repository main",
		},
		"an erasure takes a dependent along": {
			onDNF(run("runc-1-1; podman-1-1 requires runc", "containerd-1-1 conflicts runc", "install containerd --allowerasing"), ""),
			plan.CollateralRemoval, "runc goes, and dnf removes what requires it",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			saysOnly(t, planSketch(t, c.write(t)), c.rule, c.says)
		})
	}
}

func TestLatestOfAHeldPackageIsUnmet(t *testing.T) {
	if _, err := exec.LookPath("ansible-playbook"); err != nil {
		t.Skip("ansible-playbook is not installed")
	}
	s := sketch{hosts: one("app-1-1; fresh-1-1; kept-1-1"), repos: one("app-2-1; fresh-1-1; kept-2-1"), conf: "exclude=app kept", steps: []string{"update"}}
	// dnf's module fails for a name that is excluded, so there a lock holds them.
	locked := onDNF(s, "")
	locked.files["etc/dnf/plugins/versionlock.conf"] = "[main]\nenabled=1\nlocklist=/etc/dnf/plugins/versionlock.list\n"
	locked.files["etc/dnf/plugins/versionlock.list"] = "app-0:1-1.*\nkept-0:1-1.*\n"
	for hold, s := range map[string]sketch{"excluded": s, "locked": locked} {
		t.Run(hold, func(t *testing.T) {
			t.Parallel()
			dir := s.write(t)
			writeFile(t, filepath.Join(dir, "site.yml"), `- hosts: all
  gather_facts: false
  tasks:
    - yum: {name: [app, fresh], state: latest}
    - yum: {name: kept}
`)
			p, _ := planOf(t, "plan", slices.Concat(clusterArgs(dir), []string{"--playbook", filepath.Join(dir, "site.yml"), "--no-fixes"})...)
			if len(p.Findings) != 1 || p.Findings[0].Key != "request-unmet:app" || p.Findings[0].Actual != hold {
				t.Errorf("findings: %v", p.Findings)
			}
		})
	}
}

func TestExactCommandsFailForABuildThatHasLeft(t *testing.T) {
	s := sketch{hosts: one("app-1-1; lib-1-1"), repos: one("app-2-1; lib-2-1"), steps: []string{"update"}}
	exact := planSketch(t, s.write(t), "--exact").Groups[0].Exact.Commands[0]
	s.repos, s.steps = one("app-2-1"), []string{strings.Join(exact, " ")}
	if g := planSketch(t, s.write(t), "--no-fixes").Groups[0]; g.Status != plan.StatusFails {
		t.Errorf("yum %s %s, with %v", s.steps[0], g.Status, g.Changes)
	}
}
