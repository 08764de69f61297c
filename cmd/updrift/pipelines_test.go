package main

import (
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/repo/index"
)

// ciJob is what a CI system would take from a job of the examples in docs/ci.
type ciJob struct {
	Repos, Command string
	Kept           []string
}

func readGitLab(text []byte) (map[string]ciJob, error) {
	var file map[string]struct {
		Variables map[string]string
		Script    []string
		Extends   string
		Artifacts struct{ Paths []string }
	}
	err := yaml.Unmarshal(text, &file)
	jobs := map[string]ciJob{}
	for name, job := range file {
		if len(job.Script) > 0 {
			jobs[name] = ciJob{job.Variables["REPOS"], strings.Join(job.Script, "\n"), file[job.Extends].Artifacts.Paths}
		}
	}
	return jobs, err
}

func readGitHub(text []byte) (map[string]ciJob, error) {
	var workflow struct {
		Jobs map[string]struct {
			Strategy struct {
				Matrix struct{ Include []map[string]string }
			}
			Env   map[string]string
			Steps []struct {
				Run  string
				With struct{ Path string }
			}
		}
	}
	err := yaml.Unmarshal(text, &workflow)
	gate, jobs := workflow.Jobs["gate"], map[string]ciJob{}
	for _, row := range gate.Strategy.Matrix.Include {
		fill := func(s string) string {
			for name, value := range row {
				s = strings.ReplaceAll(s, "${{ matrix."+name+" }}", value)
			}
			return s
		}
		jobs[row["name"]] = ciJob{fill(gate.Env["REPOS"]), fill(gate.Steps[1].Run), strings.Fields(gate.Steps[3].With.Path)}
	}
	return jobs, err
}

func readJenkins(text []byte) (map[string]ciJob, error) {
	jobs := map[string]ciJob{}
	kept := strings.Split(regexp.MustCompile(`artifacts: '(.*?)'`).FindStringSubmatch(string(text))[1], ", ")
	for _, m := range regexp.MustCompile(`(?s)stage\('([a-z]+)'\).*?REPOS = '(.*?)'.*?\bsh '(.*?)'`).FindAllStringSubmatch(string(text), -1) {
		jobs[m[1]] = ciJob{m[2], m[3], kept}
	}
	return jobs, nil
}

// wantShell runs a script in the working directory, until a command fails.
func wantShell(t *testing.T, want status, script string, env ...string) string {
	t.Helper()
	sh := exec.CommandContext(t.Context(), "sh", "-ec", script)
	sh.Env = append(os.Environ(), env...)
	out, err := sh.CombinedOutput()
	if got := status(sh.ProcessState.ExitCode()); got != want {
		t.Fatalf("%s\nends with %v, want %v: %v\n%s", script, got, want, err, out)
	}
	return string(out)
}

// stage copies the example's repositories, less the builds of some versions, with an empty file of the right size for each.
func stage(t *testing.T, without ...string) string {
	staged := t.TempDir()
	for id, headers := range readMirror(t, "repos") {
		headers = slices.DeleteFunc(headers, func(h index.Header) bool { return slices.Contains(without, h.NEVRA.Version) })
		dir := repotest.Write(t, filepath.Join(staged, id), headers)
		for p := range must(repotest.Open("", dir)).Index().All() {
			writeFile(t, filepath.Join(dir, p.File().Path), "")
			if err := os.Truncate(filepath.Join(dir, p.File().Path), p.Size()); err != nil {
				t.Fatal(err)
			}
		}
	}
	return staged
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
	example := func(name string) []byte { return must(os.ReadFile(filepath.Join("../../docs/ci", name))) }
	jobs, script := must(readGitLab(example("gitlab-ci.yml"))), string(example("gate.sh"))
	for _, other := range []map[string]ciJob{must(readGitHub(example("github-actions.yml"))), must(readJenkins(example("Jenkinsfile")))} {
		if diff := cmp.Diff(jobs, other); diff != "" {
			t.Errorf("the examples run different jobs:\n%s", diff)
		}
	}
	for name, c := range map[string]struct{ example, arrives string }{"upgrade": {"pinned-upgrade", "3.10.149"}, "recipe": {"kubeadm", "1.24.0"}} {
		t.Run(name, func(t *testing.T) {
			enterExample(t, c.example)
			before, after, out := stage(t, c.arrives), stage(t), filepath.Join("gate", name)
			gate := func(want status, mirror string) string {
				t.Helper()
				return wantShell(t, want, jobs[name].Command, "MIRROR="+mirror, "REPOS="+jobs[name].Repos)
			}
			writeFile(t, "gate.sh", script)
			writeFile(t, "waivers.yml", "waivers: []\n")

			// The first run has no approved plan to compare with, and leaves one to approve.
			gate(statusError, before)
			writeFile(t, name+".json", string(must(os.ReadFile(out+"/plan.json"))))
			gate(statusOK, before)
			if n := failedCases(t, out+"/diff.xml"); n != 0 {
				t.Errorf("%d failed cases, and nothing has changed", n)
			}

			says(t, gate(statusFindings, after), c.arrives)
			says(t, string(must(os.ReadFile(out+"/ticket.txt"))), "WORSE", c.arrives)
			if failedCases(t, out+"/diff.xml") == 0 {
				t.Error("no failed case, and the run drifts")
			}
			for _, pattern := range jobs[name].Kept {
				glob(t, pattern)
			}

			writeFile(t, "waivers.yml", fmt.Sprintf("- {rule: package-drift, actual: %s, reason: Agreed}\n- {rule: image-drift, actual: v%[1]s, reason: Agreed}\n", c.arrives))
			gate(statusOK, after)

			// A sync that has brought the metadata, and not yet a file.
			needed := must(readPlan(out + "/plan.json")).Basis.Files[0]
			removing(filepath.Join(after, needed.Repo, needed.Path))(t)
			says(t, gate(statusFindings, after), needed.Path)
		})
	}
}
