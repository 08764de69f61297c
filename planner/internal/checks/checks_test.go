package checks_test

import (
	"strings"
	"testing"

	"github.com/updrift/updrift/planner/internal/checks"
	"github.com/updrift/updrift/planner/internal/recipe/recipetest"
	"github.com/updrift/updrift/planner/plan"
)

const (
	trap    = "installed app-1-1; addon-1-1 requires app = 1-1 | available app-2-1; app-3-1; addon-2-1 requires app = 2-1; addon-3-1 requires app = 3-1"
	two     = "installed app-1-1 | available app-1-1; app-2-1; app-3-1; other-1-1"
	kube    = "installed os-1-1 | available kubeadm-1.19.6-1 requires kubelet >= 1, zlib; kubelet-1.19.6-1; kubelet-1.24.0-1; zlib-1.2-1"
	mail    = "installed libs-1-1; postfix-2-1 requires libs | available other-1-1; heir-1-1 provides libs"
	kernels = "installed kernel-3.10.0-957.el7 | available kernel-3.10.0-1127.el7; kernel-devel-3.10.0-957.el7; kernel-devel-3.10.0-1127.el7; kmod-zfs-3.10.0-1127.el7-2-1"
	broken  = "installed app-1-1; lib-1-1 | available app-2-1 requires nowhere; lib-2-1; new-1-1 requires nowhere"
)

// Each finding is written as its key, and "=" and its actual if it has one.
func TestFindings(t *testing.T) {
	for name, c := range map[string]struct{ host, step, pins, want string }{
		"a named version is a pin":             {trap, "install app-2", "", "package-drift:app=3"},
		"and holds":                            {trap, "install app-2 addon-2", "", ""},
		"a later step forgets it":              {two, "install app-2 && yum update", "", "package-drift:app=3"},
		"the last one named counts":            {two, "install app-2 && yum install app-3", "", ""},
		"a stated pin wins":                    {two, "install app-2 && yum update", "app=3", ""},
		"a removal lifts it":                   {two, "install app-2 && yum remove app && yum install app", "", ""},
		"a download names nothing":             {two, "install --downloadonly app-2", "", ""},
		"digits in a name are no version":      {"installed os-1-1 | available gcc-12-1; gcc-toolset-12-5-1; gcc-12-libs-9-1", "install gcc-toolset-12 gcc-12-libs", "", ""},
		"a glob pins what has the version":     {"installed app-1-1; app-tools-7-1 | available app-2-1", "install 'app*-2'", "", ""},
		"install does not go back":             {"installed app-3-1 | available app-2-1", "install app-2", "", "package-drift:app=3"},
		"a pinned package is obsoleted":        {"installed app-1-1 | available next-1-1 obsoletes app", "update", "app=1", "package-drift:app=removed"},
		"a pinned package is taken along":      {mail, "remove libs", "postfix=2", "package-drift:postfix=removed"},
		"a pinned package is removed by name":  {mail, "remove postfix", "postfix=2", ""},
		"a pin that matches nothing":           {two, "update", "ap=1", "pin-malformed:ap"},
		"no such name":                         {two, "install other nosuch", "", "request-unmet:nosuch=absent"},
		"an excluded name":                     {two + " | set exclude=other", "install app other", "", "request-unmet:other=excluded"},
		"a later step makes it good":           {two + " | set exclude=other", "install app other && yum install other --disableexcludes=all", "", ""},
		"an update that a lock stops":          {two + " | set lock=0:app-1-1.*", "update app", "", "request-unmet:app=locked"},
		"an install that a lock makes idle":    {two + " | set lock=0:app-1-1.*", "install app", "", ""},
		"an update of what no host has":        {two, "update other", "", "request-unmet:other=not-installed"},
		"a removal of what is absent":          {two, "remove nosuch", "", ""},
		"an obsoleter for a named version":     {"installed os-1-1 | available old-1-1; new-2-1 obsoletes old", "install old-1", "", "request-unmet:old=obsoleted"},
		"an obsoleter for a bare name":         {"installed os-1-1 | available old-1-1; new-2-1 obsoletes old", "install old", "", ""},
		"a sibling":                            {kube, "install kubeadm-1.19.6", "", "sibling-drift:kubelet=1.24.0"},
		"a sibling that is named":              {kube, "install kubeadm-1.19.6 kubelet-1.24.0", "", ""},
		"a version shared by chance":           {"installed os-1-1 | available app-1.0-1 requires zlib; zlib-1.0-1; zlib-1.2-1", "install app-1.0", "", ""},
		"a dependant goes too":                 {mail, "remove libs", "", "collateral-removal:postfix"},
		"and is named":                         {mail, "remove libs postfix", "", ""},
		"and comes back":                       {mail + "; postfix-2-1 requires libs", "remove libs && yum install heir postfix", "", ""},
		"an old kernel goes":                   {"installed kernel-1-1; kernel-2-1 | available kernel-3-1 | set limit=2", "update", "", ""},
		"an epoch lowers the version":          {"installed web-1:1.26-1 | available web-2:1.20-1", "update", "", "version-backwards:web=1.20"},
		"an epoch that raises it":              {"installed web-1:1.26-1 | available web-2:1.27-1", "update", "", ""},
		"headers for another kernel":           {kernels, "install kernel-devel", "", "kernel-mismatch:kernel-devel=3.10.0-1127.el7"},
		"a module for another kernel":          {kernels, "install 'kmod-zfs*'", "", "kernel-mismatch:kmod-zfs-3.10.0-1127.el7=3.10.0-1127.el7"},
		"headers with their kernel":            {kernels, "install kernel kernel-devel", "", ""},
		"headers beside newer ones":            {kernels, "install kernel kernel-devel && yum install kernel-devel-3.10.0-957.el7", "", ""},
		"a duplicate":                          {"installed app-1-1; app-2-1; lib-1-1; lib-1-1.i686 | available other-1-1", "install other", "", "duplicate-packages:app"},
		"a broken update is skipped":           {broken, "update --skip-broken", "", "update-skipped:app"},
		"a broken install is skipped":          {broken, "install new lib --skip-broken", "", "request-unmet:new=uninstallable update-skipped:new"},
		"dnf settles for less":                 {broken, "dnf upgrade --nobest", "", "update-skipped:app"},
		"dnf keeps the named version":          {trap, "dnf install app-2", "", ""},
		"dnf erases":                           {"installed a-1-1 | available b-1-1 conflicts a", "dnf install b --allowerasing", "", "collateral-removal:a"},
		"dnf cleans up":                        {"installed a-1-1 requires b; b-1-1 reason dependency | available c-1-1", "dnf remove a", "", ""},
		"dnf cleans up a pinned package":       {"installed a-1-1 requires b; b-1-1 reason dependency | available c-1-1", "dnf remove a", "b=1", "package-drift:b=removed"},
		"a missing repository may have a name": {two + " | repo lost absent", "install other nosuch", "", "input-incomplete:repository lost"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, f := range checks.Judge(recipetest.Case{Host: c.host, Step: c.step, Pins: c.pins}.Replay(t), checks.Evidence{}).Findings {
				got = append(got, strings.TrimSuffix(string(f.Key)+"="+f.Actual, "="))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestFindingsMergeByGroundAndNotByWords(t *testing.T) {
	finding := func(host, message string, kind plan.GroundKind) plan.Finding {
		f := plan.NewFinding(plan.TransactionFails, "step", []string{host}, message)
		f.Ground.Kind = kind
		return f
	}
	merged := checks.Merge([]plan.Finding{finding("b", "said so", "x"), finding("a", "said otherwise", "x"), finding("c", "said so", "y")})
	if len(merged) != 2 || strings.Join(merged[0].Hosts, " ") != "a b" {
		t.Errorf("%+v", merged)
	}
}
