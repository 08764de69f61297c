package yum_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/internal/yum"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// recording is one line of a corpus file: a host, a command, and what real yum did.
type recording struct {
	ID     string
	Config struct {
		Exclude          []string
		Obsoletes        *bool
		InstallOnlyLimit *int                   `json:"installonly_limit"`
		MultilibPolicy   pkgconf.MultilibPolicy `json:"multilib_policy"`
		Protected        *[]string              `json:"protected_packages"`
		Versionlock      []string
	}
	Installed []recordedPackage
	Repos     []struct {
		ID                   string
		Enabled              *bool
		Cost, Priority       *int
		Exclude, IncludePkgs []string
		Packages             []recordedPackage
	}
	Command   []string
	Expect    *expectation
	ExpectAny []expectation `json:"expect_any"`
}

type recordedPackage struct {
	NEVRA, SourceRPM                                string
	Provides, Requires, Conflicts, Obsoletes, Files []string
}

type expectation struct {
	Outcome txn.Outcome
	After   []string
	Output  string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readLines[T any](t testing.TB, path string) []T {
	var items []T
	for line := range bytes.Lines(must(os.ReadFile(path))) {
		var item T
		if err := json.Unmarshal(line, &item); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		items = append(items, item)
	}
	return items
}

func or[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}

func patterns(words []string) []repo.Pattern {
	var list []repo.Pattern
	for i, word := range words {
		list = append(list, repo.Pattern{Text: word, At: repo.Position{File: "/etc/yum.conf", Line: i + 1}})
	}
	return list
}

// headers reverses each list, as yum's reader of XML does, if fromXML.
func headers(pkgs []recordedPackage, fromXML bool) []index.Header {
	capabilities := func(texts []string) (list []index.Capability) {
		for _, text := range texts {
			list = append(list, must(index.ParseCapability(text)))
		}
		if fromXML {
			slices.Reverse(list)
		}
		return list
	}
	var list []index.Header
	for _, p := range pkgs {
		h := index.Header{
			NEVRA: must(index.ParseNEVRA(p.NEVRA)), SourceRPM: p.SourceRPM, Files: p.Files,
			Relations: index.Relations{
				index.Provides: capabilities(p.Provides), index.Requires: capabilities(p.Requires),
				index.Conflicts: capabilities(p.Conflicts), index.Obsoletes: capabilities(p.Obsoletes),
			},
		}
		if h.SourceRPM == "" {
			h.SourceRPM = h.NEVRA.Name + "-" + h.NEVRA.Version + "-" + h.NEVRA.Release + ".src.rpm"
		}
		list = append(list, h)
	}
	return list
}

func installedSet(headers []index.Header) *index.Set {
	return index.NewSet(slices.Collect(index.NewIndex(headers).All()))
}

func (c recording) host() txn.Host {
	config := pkgconf.YumDefaults()
	config.Exclude, config.MultilibPolicy = patterns(c.Config.Exclude), c.Config.MultilibPolicy
	config.Obsoletes = or(c.Config.Obsoletes, true)
	config.InstallOnlyLimit = or(c.Config.InstallOnlyLimit, config.InstallOnlyLimit)
	config.Protected = or(c.Config.Protected, config.Protected)
	config.Versionlock, config.Locks = c.Config.Versionlock != nil, patterns(c.Config.Versionlock)
	h := txn.Host{Installed: installedSet(headers(c.Installed, false)), Config: config}
	for _, r := range c.Repos {
		h.Config.Priorities = h.Config.Priorities || r.Priority != nil
		h.Repos = append(h.Repos, txn.Repo{
			Definition: repo.Definition{
				ID: r.ID, Enabled: or(r.Enabled, true), Cost: or(r.Cost, 1000), Priority: or(r.Priority, 99),
				Exclude: patterns(r.Exclude), IncludePkgs: patterns(r.IncludePkgs),
			},
			Content: index.NewRepository(r.ID, headers(r.Packages, true)),
		})
	}
	return h
}

func nevras(pkgs []index.Package) []string {
	var list []string
	for _, p := range pkgs {
		list = append(list, p.String())
	}
	slices.Sort(list)
	return list
}

// agrees ignores the installed set after an error, which rpm may have changed in part.
func (e expectation) agrees(got txn.Result) bool {
	return e.Outcome == got.Outcome && (e.Outcome == txn.Error || slices.Equal(e.After, nevras(got.After.Installed.Packages())))
}

// resolverLines returns the lines of yum's output that a trace has too.
func resolverLines(output string) []string {
	output, _, _ = strings.Cut(output, "Dependencies Resolved")
	return slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool {
		return !strings.HasPrefix(line, "--> ") && !strings.HasPrefix(line, "---> ")
	})
}

// TestRecordedCases holds the resolver to every file of recordings that there is.
func TestRecordedCases(t *testing.T) {
	files := must(filepath.Glob(filepath.Join(repotest.Recorded(t), "yum", "*.jsonl")))
	if len(files) == 0 {
		t.Fatal("no recordings")
	}
	var stable, flagged int
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var n tally
			for _, c := range readLines[recording](t, file) {
				n.run(t, c)
			}
			t.Logf("%+v", n)
			stable, flagged = stable+n.stable, flagged+n.flagged
			if filepath.Base(file) == "openshift.jsonl" && n.flagged > 0 {
				t.Errorf("%d cases are flagged as depending on order", n.flagged)
			}
		})
	}
	if flagged*50 > stable {
		t.Errorf("%d of %d stable cases are flagged as depending on order", flagged, stable)
	}
}

type tally struct{ cases, agreeing, stable, flagged, rerun, traces, sameTraces, sameLines int }

func (n *tally) run(t *testing.T, c recording) {
	host, command := c.host(), must(yum.New().Parse(c.Command))
	got := must(resolve(host, command, txn.Options{Trace: true}))
	if err := checkRecord(host, command, got); err != nil {
		t.Errorf("%s: %v", c.ID, err)
	}
	n.cases++
	if yum.Reruns(host, command) > 0 {
		n.rerun++
	}
	if c.Expect != nil {
		n.stable++
		c.ExpectAny = []expectation{*c.Expect}
		n.compareTraces(t, c, got)
		if got.OrderDependent {
			n.flagged++
		}
	} else if !got.OrderDependent {
		t.Errorf("%s: not flagged as depending on order", c.ID)
	}
	if slices.ContainsFunc(c.ExpectAny, func(e expectation) bool { return e.agrees(got) }) {
		n.agreeing++
		return
	}
	want := c.ExpectAny[0]
	t.Errorf("%s: outcome %s, want %s; %v\n%s", c.ID, got.Outcome, want.Outcome, messages(got), cmp.Diff(want.After, nevras(got.After.Installed.Packages())))
}

func messages(r txn.Result) []string {
	var list []string
	for _, p := range r.Problems {
		list = append(list, p.Message)
	}
	return list
}

// compareTraces only counts, but for the motivating bug: most traces have lines in hash order.
func (n *tally) compareTraces(t *testing.T, c recording, got txn.Result) {
	want := resolverLines(c.Expect.Output)
	if len(want) == 0 {
		return
	}
	n.traces++
	if slices.Equal(want, got.Trace) {
		n.sameTraces++
	} else if c.ID == "seed/bug-1721406" {
		t.Errorf("%s: trace differs:\n%s", c.ID, cmp.Diff(want, got.Trace))
	}
	if slices.Equal(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got.Trace))) {
		n.sameLines++
	}
}
