package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// buildRPMs has rpmbuild make the builds of one version, which must have distinct names.
func buildRPMs(t *testing.T, dir string, headers []index.Header) {
	spec := "Name: source\nVersion: 1\nRelease: 1\nSummary: -\nLicense: none\n%description\n"
	for _, h := range headers {
		n := h.NEVRA
		spec += fmt.Sprintf("%%package -n %s\nSummary: -\nVersion: %s\nRelease: %s\n", n.Name, n.Version, n.Release)
		if n.Arch == "noarch" {
			spec += "BuildArch: noarch\n"
		}
		for r, list := range h.Relations.All() {
			for _, c := range list {
				spec += fmt.Sprintf("%s: %s\n", r, c)
			}
		}
		for _, path := range h.Files {
			spec += "Provides: " + path + "\n"
		}
		spec += fmt.Sprintf("%%description -n %s\n%%files -n %[1]s\n", n.Name)
	}
	top := t.TempDir()
	writeFile(t, top+"/source.spec", spec)
	wantShell(t, statusOK, `rpmbuild -bb --quiet --target x86_64 --define "_topdir $TOP" --define "_rpmdir $DIR" "$TOP/source.spec"`,
		"TOP="+top, "DIR="+must(filepath.Abs(dir)), "HOME="+top)
}

// TestKeeperOfAMirror follows docs/ci.md, on a repository that real rpmbuild and createrepo_c have made.
func TestKeeperOfAMirror(t *testing.T) {
	repotest.Need(t, "rpmbuild", "createrepo_c", "jq")
	_, page, _ := strings.Cut(string(must(os.ReadFile("../../docs/ci.md"))), "## From a failed gate")
	blocks := fencedBlock.FindAllStringSubmatch(page, 3)
	gate, holdBack, promote := blocks[0][1], blocks[1][1], blocks[2][1]

	enterExample(t, "pinned-upgrade")
	dir, byVersion := filepath.Join("repos", productRepo), map[string][]index.Header{}
	for _, h := range readMirror(t, "repos")[productRepo] {
		byVersion[h.NEVRA.Version] = append(byVersion[h.NEVRA.Version], h)
	}
	removing(dir)(t)
	sync := func(versions ...string) {
		for _, version := range versions {
			buildRPMs(t, dir, byVersion[version])
		}
		wantShell(t, statusOK, "createrepo_c --quiet "+dir)
	}
	const arrives = "3.10.149"
	sync(slices.DeleteFunc(slices.Sorted(maps.Keys(byVersion)), func(version string) bool { return version == arrives })...)
	expect(t, statusOK, "plan "+onSketch+" -o approved.json")

	sync(arrives)
	says(t, wantShell(t, statusFindings, gate), "Keep off the mirror")
	says(t, string(must(os.ReadFile("ticket.txt"))), "atomic-openshift-sdn-ovs-0:"+arrives, "atomic-openshift-master-0:"+arrives)
	says(t, expect(t, statusFindings, "diff approved.json plan.json --verbose"), "reposync", "createrepo_c", "Satellite")
	held := readJSON[plan.Diff](t, "diff.json").Fixes[0].Actions[0].Values

	wantShell(t, statusOK, holdBack)
	wantShell(t, statusOK, promote)
	promoted := must(repotest.Open("", filepath.Join("promoted", productRepo))).Index()
	if all := len(slices.Concat(slices.Collect(maps.Values(byVersion))...)); promoted.Len() != all-len(held) {
		t.Errorf("%d of %d builds are promoted, and %d were held back", promoted.Len(), all, len(held))
	}
	expect(t, statusOK, "diff approved.json plan.json")
}
