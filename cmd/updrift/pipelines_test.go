package main

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/updrift/updrift/fixtures"
	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/repo/index"
)

// pipeline is what a CI system would take from one of the examples in docs/ci.
type pipeline struct {
	env   map[string]string
	steps []string
}

func readGitLab(text []byte) (pipeline, error) {
	var jobs map[string]struct {
		Variables map[string]string
		Script    []string
	}
	err := yaml.Unmarshal(text, &jobs)
	return pipeline{jobs["upgrade-gate"].Variables, jobs["upgrade-gate"].Script}, err
}

func readGitHub(text []byte) (pipeline, error) {
	var workflow struct {
		Jobs map[string]struct {
			Env   map[string]string
			Steps []struct{ Run string }
		}
	}
	err := yaml.Unmarshal(text, &workflow)
	p := pipeline{env: workflow.Jobs["upgrade-gate"].Env}
	for _, step := range workflow.Jobs["upgrade-gate"].Steps {
		p.steps = append(p.steps, step.Run)
	}
	return p, err
}

func readJenkins(text []byte) (pipeline, error) {
	p := pipeline{env: map[string]string{}}
	for _, m := range regexp.MustCompile(`(\w+) = '(.*)'`).FindAllStringSubmatch(string(text), -1) {
		p.env[m[1]] = m[2]
	}
	for _, m := range regexp.MustCompile(`\bsh '+([^']+)'`).FindAllStringSubmatch(string(text), -1) {
		p.steps = append(p.steps, m[1])
	}
	return p, nil
}

// want runs the steps in dir, with a local mirror, until one fails.
func (p pipeline) want(t *testing.T, want status, dir, mirror string) string {
	t.Helper()
	sh := exec.CommandContext(t.Context(), "sh", "-ec", strings.Join(p.steps, "\n"))
	sh.Dir, sh.Env = dir, os.Environ()
	for name, value := range p.env {
		sh.Env = append(sh.Env, name+"="+value)
	}
	sh.Env = append(sh.Env, "MIRROR="+mirror, "GITHUB_STEP_SUMMARY=summary", "UPDRIFT_CACHE_DIR="+filepath.Join(dir, ".cache"))
	out, err := sh.CombinedOutput()
	if got := status(sh.ProcessState.ExitCode()); got != want {
		t.Fatalf("the pipeline ends with %v, want %v: %v\n%s", got, want, err, out)
	}
	return string(out)
}

// mirrorWithout copies a directory of repositories, less the builds of one version.
func mirrorWithout(t *testing.T, mirror, version string) string {
	t.Helper()
	older := t.TempDir()
	for _, dir := range glob(t, filepath.Join(mirror, "*")) {
		var headers []index.Header
		for p := range must(repotest.Open("", dir)).Index().All() {
			if p.EVR().Version != version {
				headers = append(headers, p.Header())
			}
		}
		repotest.Write(t, filepath.Join(older, filepath.Base(dir)), headers)
	}
	return older
}

func failedCases(t *testing.T, path string) int {
	t.Helper()
	var junit struct {
		Failures []struct{} `xml:"testsuite>testcase>failure"`
	}
	if err := xml.Unmarshal(must(os.ReadFile(path)), &junit); err != nil {
		t.Fatal(err)
	}
	return len(junit.Failures)
}

func TestPipelines(t *testing.T) {
	for file, read := range map[string]func([]byte) (pipeline, error){
		"gitlab-ci.yml": readGitLab, "github-actions.yml": readGitHub, "Jenkinsfile": readJenkins,
	} {
		t.Run(file, func(t *testing.T) {
			p, dir := must(read(must(os.ReadFile(filepath.Join("../../docs/ci", file))))), t.TempDir()
			in := func(name string) string { return filepath.Join(dir, name) }
			if err := fixtures.Write("pinned-upgrade", dir); err != nil {
				t.Fatal(err)
			}
			before, after := mirrorWithout(t, in("repos"), "3.10.149"), in("repos")
			writeFile(t, in("waivers.yml"), "waivers: []\n")

			// The first run has no approved plan to compare with, and leaves one to approve.
			p.want(t, statusError, dir, before)
			writeFile(t, in("approved.json"), string(must(os.ReadFile(in("plan.json")))))
			p.want(t, statusOK, dir, before)
			if n := failedCases(t, in("diff.xml")); n != 0 {
				t.Errorf("%d failed cases, and nothing has changed", n)
			}

			if out := p.want(t, statusFindings, dir, after); !strings.Contains(out, "3.10.149") {
				t.Errorf("the log does not name the new build:\n%s", out)
			}
			if failedCases(t, in("diff.xml")) == 0 {
				t.Error("no failed case, and the upgrade drifts")
			}

			writeFile(t, in("waivers.yml"), "waivers:\n- {rule: package-drift, actual: 3.10.149, reason: accepted}\n- {rule: image-drift, actual: v3.10.149, reason: accepted}\n")
			p.want(t, statusOK, dir, after)
		})
	}
}
