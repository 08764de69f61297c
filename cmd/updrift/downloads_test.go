package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/report"
)

// stockWithFiles writes a repository whose packages have their files, of ten bytes each.
func stockWithFiles(t *testing.T, dir, packages string) {
	headers := sketchedPackages(packages)
	for i := range headers {
		headers[i].Size = 10
	}
	for p := range must(repotest.Open("", repotest.Write(t, dir, headers))).Index().All() {
		writeFile(t, filepath.Join(dir, p.File().Path), "0123456789")
	}
}

func TestDownloads(t *testing.T) {
	const stock = "app-2-1 requires lib; app-3-1; lib-1-1; tool-1-1; unused-1-1"
	t.Chdir(sketch{hosts: map[string]string{"a": "app-1-1", "b": "app-1-1; lib-1-1"}, repos: one(stock),
		steps: []string{"install app-2", "install tool --downloadonly", "update"}}.write(t))
	stockWithFiles(t, "repos/a", stock)
	server := httptest.NewServer(http.FileServer(http.Dir("repos")))
	defer server.Close()
	for _, host := range []string{"a", "b"} {
		edit(t, "hosts/"+host+"/etc/yum.repos.d/all.repo", "file://", server.URL)
	}
	expect(t, statusOK, planSketched+" -o plan.json")

	// A build that a later step replaces is needed too, and so is one that is only downloaded.
	expect(t, statusOK, "downloads plan.json -o files.json")
	files := readJSON[plan.Downloads](t, "files.json").Files
	var names []string
	for _, f := range files {
		if names = append(names, f.Package.Name()+"-"+f.Package.Version()); f.Repo != "a" || f.Size != 10 || f.Checksum != "sha256:"+strings.TrimSuffix(f.Path, ".rpm") {
			t.Errorf("%+v", f)
		}
	}
	if !slices.Equal(names, []string{"app-2", "app-3", "lib-1", "tool-1"}) {
		t.Fatalf("the plan needs %s", names)
	}
	for _, format := range report.Formats() {
		for range 2 { // the second replaces the first
			expect(t, statusOK, fmt.Sprintf("downloads plan.json -o %s=list.%[1]s", format))
			expect(t, statusOK, fmt.Sprintf("downloads plan.json --check --repo a=repos/a -o %s=check.%[1]s", format))
		}
		says(t, expect(t, statusOK, "downloads plan.json --format "+string(format)), files[3].Path)
	}
	expect(t, statusUsage, "downloads plan.json --check")
	expect(t, statusUnknown, "downloads plan.json --check --repo b=repos/a")
	expect(t, statusOK, "snapshot --hosts hosts -o frozen")
	says(t, expect(t, statusUnknown, "downloads plan.json --check --snapshot frozen"), "only its metadata")

	const verify = "verify plan.json --before --hosts hosts "
	expect(t, statusOK, verify)
	removing(filepath.Join("repos/a", files[0].Path))(t)
	writeFile(t, filepath.Join("repos/a", files[2].Path), "01234")
	for _, where := range []string{"--repo a=repos/a", "--repo a=" + server.URL + "/a", "--snapshot repos", "--hosts hosts"} {
		says(t, expect(t, statusFindings, "downloads plan.json --check -o - -o check.json "+where), "the file is not there", "5 bytes, not 10")
		if missing := readJSON[plan.Downloads](t, "check.json").Missing; !slices.Equal(missing, []plan.Package{files[0].Package, files[2].Package}) {
			t.Errorf("%s: %s are missing", where, missing)
		}
	}
	says(t, expect(t, statusFindings, verify), "the file is not there")
	expect(t, statusFindings, verify+"--repo a=repos/a")
	expect(t, statusOK, verify+"--snapshot frozen")

	stockWithFiles(t, "repos/a", "app-2-1; app-3-1; lib-1-1")
	says(t, expect(t, statusFindings, "downloads plan.json --check --repo a=repos/a"), "lists another file", "no longer lists it")
}

func TestDownloadsOfAnEarlierPlan(t *testing.T) {
	t.Chdir("../../fixtures/compatibility/1.0")
	says(t, expect(t, statusUsage, "downloads recipe-plan.json"), "--snapshot or --repo")
	says(t, expect(t, statusOK, "downloads recipe-plan.json --snapshot snapshot --no-cache"), ".rpm")
}
