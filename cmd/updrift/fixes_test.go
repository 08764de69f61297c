package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/planner/plan"
)

// The trap in small: addon must move with app, and takes it past 2.
const (
	trapHost = "app-1.0-1; addon-1.0-1 requires app = 1.0-1"
	trapAt2  = "app-2.0-1; addon-2.0-1 requires app = 2.0-1"
	trapAt3  = "app-2.1-1; addon-2.1-1 requires app = 2.1-1"
)

func one(packages string) map[string]string { return map[string]string{"a": packages} }

// TestFixesHoldOnDisk wants certain fixes, and carries out each one as it is printed.
func TestFixesHoldOnDisk(t *testing.T) {
	for name, c := range map[string]struct {
		sketch
		want []string
	}{
		"newer builds in a repository of their own": {
			sketch{hosts: one(trapHost), repos: map[string]string{"base": trapAt2, "updates": trapAt3}},
			[]string{"amend", "exclude", "disable-repo", "remove"},
		},
		"an exclude line with a comment": {
			sketch{hosts: one(trapHost), repos: one(trapAt2 + "; " + trapAt3), conf: "exclude=kernel* ; by policy"},
			[]string{"exclude"},
		},
		"an exclude line with a colon": {
			sketch{hosts: one(trapHost), repos: one(trapAt2 + "; " + trapAt3), conf: "Exclude: kernel*\r"},
			[]string{"exclude"},
		},
		"an exclude line in an included file": {
			sketch{hosts: one(trapHost), repos: one(trapAt2 + "; " + trapAt3), conf: "exclude=early\ninclude=/etc/site.conf", files: map[string]string{"etc/site.conf": "exclude=\n"}},
			[]string{"exclude"},
		},
		"[main] in an included file": {
			sketch{hosts: one(trapHost), repos: one(trapAt2 + "; " + trapAt3), files: map[string]string{
				"etc/yum.conf": "include=/etc/site.conf\n", "etc/site.conf": "[main]\nobsoletes=1\n",
			}},
			[]string{"exclude"},
		},
		"plugins that are yet to be installed": {
			sketch{hosts: one(trapHost), repos: map[string]string{"base": trapAt2 + "; yum-plugin-priorities-1-1; yum-plugin-versionlock-1-1", "updates": trapAt3}},
			[]string{"install+versionlock", "install+priority", "hold-back"},
		},
		"a lock list with no last newline": {
			sketch{hosts: one(trapHost), repos: one(trapAt2 + "; " + trapAt3), locks: "0:other-1-1.*"},
			[]string{"versionlock"},
		},
		"a stale lock": {
			sketch{hosts: one("app-1.0-1"), repos: one("app-1.0-1; app-2.0-1"), locks: "0:app-1.0-1.*\n"},
			[]string{"amend", "unlock"},
		},
		"an exclude among others": {
			sketch{hosts: one("app-1.0-1"), repos: one("app-2.0-1"), conf: "Exclude:app*,kernel*\n  my-app*"},
			[]string{"unexclude"},
		},
		"a disabled repository that has the trap": {
			sketch{hosts: one(trapHost), repos: map[string]string{"base": "other-1-1", "next-off": trapAt2 + "; " + trapAt3}},
			[]string{"amend", "enable-repo+amend"},
		},
		"a lock plugin that is switched off": {
			sketch{hosts: one(trapHost + "; yum-plugin-versionlock-1-1"), repos: one(trapAt2 + "; " + trapAt3), files: map[string]string{
				"etc/yum/pluginconf.d/versionlock.conf": strings.Replace(versionlockConf, "= 1", "= 0", 1), "etc/yum/pluginconf.d/versionlock.list": "",
			}},
			[]string{"versionlock"},
		},
		"a repository's own exclude": {
			sketch{hosts: one("app-1.0-1"), repos: one("app-2.0-1"), files: map[string]string{
				"etc/yum.repos.d/all.repo": "[a]\nbaseurl=file:///a\nexclude=app*\n",
			}},
			[]string{"amend", "unexclude"},
		},
		"a later build that obsoletes the host's": {
			sketch{hosts: one("app-1.0-1"), repos: one("app-2.0-1; app-next-3.0-1 obsoletes app provides app = 3.0")},
			[]string{"amend"},
		},
		"a library that an open bound takes too far": {
			sketch{hosts: one("other-1-1"), repos: one("app-2.0-1 requires cli requires lib = 1-1; lib-1-1; lib-2-1; cli-1-1 requires lib = 1-1; cli-2-1 requires lib = 2-1")},
			[]string{"amend"},
		},
		"a host past the pin": {
			sketch{hosts: one("app-2.1-1"), repos: one("app-2.0-1; app-2.1-1")},
			[]string{"downgrade"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.pins, c.steps = `app: "2.0"`, []string{"sudo yum install app-2.0"}
			dir := c.write(t)
			p := planSketch(t, dir)
			var got []string
			for _, fix := range p.Fixes {
				if got = append(got, kindsOf(fix)); fix.Verdict != plan.Clean {
					t.Errorf("%s: the verdict is %s", fix.Summary, fix.Verdict)
				}
				proveFix(t, dir, p, fix, func(dir string) *plan.Plan { return planSketch(t, dir, "--no-fixes") })
			}
			for _, kinds := range c.want {
				if !slices.Contains(got, kinds) {
					t.Errorf("no fix %s among %q", kinds, got)
				}
			}
		})
	}
}

func TestEachHostGetsItsOwnUndo(t *testing.T) {
	dir := sketch{
		hosts: map[string]string{"a": "app-2.1-1", "b": "app-2.2-1", "c": "app-2.1-1; other-1-1", "fine": "app-1.0-1"},
		repos: one("app-2.0-1; app-2.1-1; app-2.2-1"), pins: `app: "2.0"`, steps: []string{"install app-2.0"},
	}.write(t)
	var got []string
	for _, a := range planSketch(t, dir).Fixes[0].Actions {
		got = append(got, strings.Join(slices.Concat(a.Hosts, a.Undo), " "))
	}
	want := []string{"a c yum -y install --setopt=obsoletes=0 --setopt=skip_missing_names_on_install=0 app-0:2.1-1.x86_64", "b yum -y install --setopt=obsoletes=0 --setopt=skip_missing_names_on_install=0 app-0:2.2-1.x86_64"}
	if !slices.Equal(got, want) {
		t.Errorf("hosts and undo: %q", got)
	}
}

// Without the newer builds the step fails, and a missing repository excuses that.
func TestAnExcusedFailureIsNoCure(t *testing.T) {
	dir := sketch{
		hosts: one(trapHost), repos: map[string]string{"base": "app-2.0-1; " + trapAt3, "extras-lost": ""},
		pins: `app: "2.0"`, steps: []string{"install app-2.0"},
	}.write(t)
	p := planSketch(t, dir)
	if p.Verdict != plan.Drift || len(p.Fixes) > 0 {
		t.Errorf("%s, with the fixes %+v", p.Verdict, p.Fixes)
	}
}

func TestAMissingRepositoryMayHoldThePin(t *testing.T) {
	dir := sketch{
		hosts: one("app-1.0-1"), repos: map[string]string{"base": "app-2.1-1; other-1-1", "extras-lost": ""},
		pins: `app: "2.0"`, steps: []string{"update"},
	}.write(t)
	if p := planSketch(t, dir); p.Verdict != plan.Unknown || len(p.Fixes) > 0 {
		t.Errorf("%s, with the fixes %+v", p.Verdict, p.Fixes)
	}
}

func TestNoFixIsSaidSo(t *testing.T) {
	dir := sketch{hosts: one("app-1.0-1"), repos: one("app-1.0-1"), pins: `app: "2.0"`, steps: []string{"install app-2.0"}}.write(t)
	if p := planSketch(t, dir); p.FixSearch != plan.FixesNoneFound || len(p.Fixes) > 0 {
		t.Errorf("%s: %+v", p.FixSearch, p.Fixes)
	}
	if p := planSketch(t, dir, "--no-fixes"); p.FixSearch != plan.FixesSkipped {
		t.Errorf("with --no-fixes: %s", p.FixSearch)
	}
}

// Two pins that disagree are made to agree, wherever the inventory sets them.
func TestASetFixHoldsOnDisk(t *testing.T) {
	enterExample(t, "locked-upgrade")
	setVariables(t, "inventory.ini", []string{"openshift_image_tag=v3.10.149"})
	p, _ := planOf(t, "plan", clusterArgs(".")...)
	if len(withRule(p, plan.PinMismatch)) == 0 || len(p.Fixes) == 0 || kindsOf(p.Fixes[0]) != "set" || p.Fixes[0].Verdict != plan.Clean {
		t.Fatalf("%s, with the fixes %+v", p.Summary, p.Fixes)
	}
	proveFix(t, ".", p, p.Fixes[0], func(dir string) *plan.Plan {
		again, _ := planOf(t, "plan", append(clusterArgs(dir), "--no-fixes")...)
		return again
	})
	expect(t, statusUsage, "plan -i inventory.ini --hosts hosts --snapshot repos --to 4.1")
}

func TestAFailureNamesTheRivalBuild(t *testing.T) {
	p := planSketch(t, sketch{
		hosts: one("other-1-1"), repos: one("admin-2.0-1 requires lib >= 1; node-2.0-1 requires lib = 1-1; lib-1-1; lib-2-1"),
		pins: `node: "2.0"`, steps: []string{"install admin node"},
	}.write(t))
	f := p.Findings[0]
	if !strings.HasPrefix(f.Cause, "Yum takes lib 2 because of admin") || !slices.Contains(f.Culprits, "admin") ||
		!strings.Contains(strings.Join(f.Chain, " "), "admin 2.0 requires lib >= 1") {
		t.Errorf("%+v", f)
	}
}
