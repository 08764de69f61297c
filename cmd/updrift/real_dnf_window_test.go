package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

var (
	windowSeed  = flag.Int("window-seed", 1, "of the cases on which real dnf carries out exact commands and backouts")
	allErrata   = flag.Bool("all-errata", false, "compare the advisories of every recorded case with real dnf, and not of a sample")
	windowCases = flag.Int("window-cases", 24, "how many of them to generate")
)

// rawCase is a case as the recorder takes it.
type rawCase map[string]any

func (raw rawCase) typed() (c dnfCase) {
	must(0, json.Unmarshal(must(json.Marshal(raw)), &c))
	return c
}

// running returns the case with other commands, all but the last as its set-up.
func (raw rawCase) running(commands ...[]string) rawCase {
	c, setup := maps.Clone(raw), []rawCase{}
	for _, command := range commands[:len(commands)-1] {
		setup = append(setup, rawCase{"command": command})
	}
	c["setup"], c["command"] = setup, commands[len(commands)-1]
	return c
}

var (
	builtAs = regexp.MustCompile(`("nevra":"[^"]+)(\.[^."]+")`)
	tiedTo  = regexp.MustCompile(`( = [^" )]+-[^" )]+)`)
)

// later returns the case on the day that every build has a successor.
func (raw rawCase) later() rawCase {
	c, repos := maps.Clone(raw), []any{}
	for _, r := range raw["repos"].([]any) {
		r := maps.Clone(r.(map[string]any))
		builds, _ := r["packages"].([]any)
		text := builtAs.ReplaceAll(must(json.Marshal(builds)), []byte("$1.next$2"))
		var next []any
		must(0, json.Unmarshal(tiedTo.ReplaceAll(text, []byte("$1.next")), &next))
		r["packages"] = append(slices.Clip(builds), next...)
		repos = append(repos, r)
	}
	c["repos"] = repos
	return c
}

// recorderTools returns a function that pipes cases through a generator or a recorder.
func recorderTools(t *testing.T) func(input []rawCase, name string, args ...string) []rawCase {
	tools := filepath.Join(repotest.Recorded(t), "..", "tools")
	if _, err := exec.LookPath("dnf"); err != nil || os.Geteuid() != 0 {
		t.Skip("recording needs root, dnf and dnf-plugins-core")
	}
	t.Parallel()
	return func(input []rawCase, name string, args ...string) (output []rawCase) {
		var lines, complaints bytes.Buffer
		for _, c := range input {
			must(0, json.NewEncoder(&lines).Encode(c))
		}
		cmd := exec.CommandContext(t.Context(), filepath.Join(tools, name), args...)
		cmd.Stdin, cmd.Stderr = &lines, &complaints
		printed, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s", name, err, &complaints)
		}
		for line := range bytes.Lines(printed) {
			output = append(output, nil)
			must(0, json.Unmarshal(line, &output[len(output)-1]))
		}
		return output
	}
}

// TestWindowUnderRealDNF lets real dnf carry out the exact commands of generated
// cases after newer builds have come, and the backout after the run.
func TestWindowUnderRealDNF(t *testing.T) {
	tool := recorderTools(t)
	seed := strconv.Itoa(*windowSeed)
	// The second generator makes that many cases each of streams, errata and groups.
	generated := append(tool(nil, "generate-dnf-cases", "--seed", seed, "--count", strconv.Itoa(*windowCases*3/4)),
		tool(tool(nil, "generate-dnf-content-cases", "--seed", seed, "--count", strconv.Itoa(*windowCases/12)), "record-dnf-content")...)

	type trial struct {
		kind string
		end  []plan.Package
		// streams is what must be enabled at the end, if it is not nil.
		streams []string
	}
	var trials []trial
	var runs []rawCase
	counts := map[string]int{}
	for _, raw := range generated {
		c := raw.typed()
		if raw["task"] != nil || raw["groups"] != nil || raw["environments"] != nil || raw["module_defaults"] != nil || c.startsObsoleted() ||
			slices.Contains([]string{"updateinfo", "repoquery", "check-update"}, c.Command[0]) {
			continue // no command, or a start that cannot be laid out
		}
		p := simulateIn(t, c.write(t), []string{"--no-cache", "--no-fixes", "--exact", "--backout"}, c.Command)
		g := &p.Groups[0]
		if g.Status != plan.StatusCompletes || len(g.Changes) == 0 {
			continue
		}
		counts["cases that change packages"]++
		if len(g.Exact.Unreached) > 0 {
			counts["with no exact commands"]++
			t.Logf("%s: no exact commands reach %s", c.ID, g.Exact.Unreached)
		} else if len(g.Exact.Commands) > 0 {
			trials, runs = append(trials, trial{"exact", p.End(g), nil}), append(runs, raw.later().running(g.Exact.Commands...))
		}
		if !g.Backout.Whole() {
			counts["called irreversible"]++
		} else {
			trials = append(trials, trial{"backout", p.Start(g), enabledStreams(c.Modules)})
			runs = append(runs, raw.running(slices.Insert(g.Backout.Commands, 0, c.Command)...))
		}
	}
	for i, raw := range tool(runs, "record-dnf-content") {
		c, want := raw.typed(), trials[i]
		if c.Expect.Modules == nil {
			c.Expect.Modules = c.Modules
		}
		counts[want.kind+" tried"]++
		if c.Expect.Outcome == plan.OutcomeError || !slices.Equal(c.Expect.After, want.end) || want.streams != nil && !slices.Equal(enabledStreams(c.Expect.Modules), want.streams) {
			t.Errorf("%s, %s %q %q: real dnf: %v\nwant %s %s", c.ID, want.kind, runs[i]["setup"], c.Command, raw["expect"], want.end, want.streams)
		} else {
			counts[want.kind+" held"]++
		}
	}
	if t.Log(counts); counts["exact tried"] == 0 || counts["backout tried"] == 0 {
		t.Error("too little was tried")
	}
}

// startsObsoleted reports whether one installed package obsoletes another, which rpm drops as it builds the start.
func (c dnfCase) startsObsoleted() bool {
	for _, p := range c.Installed {
		for _, obsoleted := range p.header().Relations[index.Obsoletes] {
			if slices.ContainsFunc(c.Installed, func(q dnfPackage) bool {
				n := q.header().NEVRA
				return q.NEVRA != p.NEVRA && obsoleted.Meets(index.Capability{Name: n.Name, Op: index.Equal, EVR: n.EVR})
			}) {
				return true
			}
		}
	}
	return false
}

func enabledStreams(modules map[string]dnfModule) []string {
	streams := []string{}
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		if m := modules[name]; m.State != "" {
			streams = append(streams, strings.TrimSuffix(name+" "+m.State+" "+m.Stream, " "))
		}
	}
	return streams
}

// TestAdvisoriesAgreeWithRealDNF asks real dnf for `updateinfo list` at the start
// and at the end of the recorded runs on errata, RHEL 8's among them.
func TestAdvisoriesAgreeWithRealDNF(t *testing.T) {
	tool := recorderTools(t)
	read := func(elem ...string) (cases []rawCase) {
		file := must(os.ReadFile(repotest.Recorded(t, append([]string{"dnf-content"}, elem...)...)))
		for stream := json.NewDecoder(must(gzip.NewReader(bytes.NewReader(file)))); stream.More(); {
			cases = append(cases, nil)
			must(0, stream.Decode(&cases[len(cases)-1]))
		}
		return cases
	}
	var (
		questions []rawCase
		answers   []*plan.Advisories
		seen      = map[bool]int{}
	)
	for _, raw := range slices.Concat(read("named.jsonl.gz"), read("random.jsonl.gz"), read("real.jsonl.gz")) {
		host, _ := raw["host"].(string)
		c, rhel := raw.typed(), strings.HasPrefix(host, "rhel8")
		if c.Command == nil || c.Expect.Outcome != plan.OutcomeChanges || raw["module_defaults"] != nil ||
			!rhel && !slices.ContainsFunc(c.Repos, func(r dnfRepo) bool { return r.UpdateInfo != "" }) || rhel && !slices.Contains(c.Command, "--security") {
			continue
		}
		if seen[rhel]++; !*allErrata && seen[rhel]%10 != 1 {
			continue
		}
		if rhel {
			whole := read("hosts", host+".json.gz")[0]
			maps.Copy(whole, raw)
			raw, c = whole, whole.typed()
		}
		p := simulateIn(t, c.write(t), []string{"--no-cache", "--no-fixes"}, c.Command)
		if p.Advisories == nil {
			t.Fatalf("%s has no advisories: %s", c.ID, p.Summary)
		}
		// No exclude counts, and the end is after a reboot.
		before := raw.running([]string{"updateinfo", "list", "--disableexcludes=all", "--disableplugin=versionlock"})
		after, end := maps.Clone(before), []rawCase{}
		for _, pkg := range p.End(&p.Groups[0]) {
			end = append(end, rawCase{"nevra": pkg})
		}
		after["installed"], after["config"] = end, rawCase{"running_kernel": nil}
		if modules := raw["expect"].(map[string]any)["modules"]; modules != nil {
			after["modules"] = modules
		}
		questions, answers = append(questions, before, after), append(answers, p.Advisories)
	}
	listed := func(raw rawCase) (ids []string) {
		for _, line := range raw.typed().Expect.List {
			ids = append(ids, strings.Fields(line)[0])
		}
		return slices.Compact(slices.Sorted(slices.Values(ids)))
	}
	recorded := tool(questions, "record-dnf-content", "--data", repotest.Recorded(t, "dnf-content"))
	for i, got := range answers {
		open := listed(recorded[2*i+1])
		applied := slices.DeleteFunc(listed(recorded[2*i]), func(id string) bool { return slices.Contains(open, id) })
		if !slices.Equal(got.Open, open) || !slices.Equal(got.Applied, applied) {
			t.Errorf("%s: %+v; real dnf: applied %s, open %s", recorded[2*i]["id"], got, applied, open)
		}
	}
	if t.Logf("%d runs compared, of %d on RHEL 8's errata and %d others", len(answers), seen[true], seen[false]); len(answers) == 0 {
		t.Error("no run")
	}
}
