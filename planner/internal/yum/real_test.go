package yum_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/internal/txn/txntest"
	"github.com/updrift/updrift/planner/internal/yum"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// realCase is a command that yum answered on real EL7 metadata.
type realCase struct {
	ID, Host       string
	Repos, Command []string
	Expect         struct {
		Outcome        txn.Outcome
		Added, Removed []string
	}
}

func loadHost(path string, indexes ...*index.Index) txn.Host {
	captured := must(inventory.LoadHost(path))
	config := pkgconf.YumDefaults()
	config.Protected = captured.Settings.Protected
	return txn.Host{Config: config, Installed: inventory.Relate([]*inventory.Listing{captured.Listing}, indexes)[captured.Listing].Set}
}

func enabled(content *index.Repository) txn.Repo {
	return txn.Repo{Definition: repo.Definition{ID: content.ID(), Enabled: true, Cost: 1000, Priority: 99}, Content: content}
}

func TestRealMetadata(t *testing.T) {
	dir := repotest.Recorded(t)
	hosts, repos := map[string]txn.Host{}, map[string]txn.Repo{}
	cases, flagged := readLines[realCase](t, filepath.Join(dir, "yum", "real", "cases.jsonl")), 0
	for _, c := range cases {
		if _, ok := hosts[c.Host]; !ok {
			hosts[c.Host] = loadHost(filepath.Join(dir, "yum", "real", "hosts", c.Host))
		}
		h := hosts[c.Host]
		for _, id := range c.Repos {
			if _, ok := repos[id]; !ok {
				repos[id] = enabled(must(repotest.Open(id, filepath.Join(dir, "repodata", id))))
			}
			h.Repos = append(h.Repos, repos[id])
		}
		if c.check(t, h).OrderDependent {
			flagged++
		}
	}
	t.Logf("%d cases, %d flagged as depending on order", len(cases), flagged)
	if flagged*50 > len(cases) {
		t.Error("too many are flagged")
	}
}

func (c realCase) check(t *testing.T, h txn.Host) txn.Result {
	command := must(yum.New().Parse(c.Command))
	r := must(resolve(h, command, txn.Options{}))
	if err := txntest.CheckRecord(h, command, r); err != nil {
		t.Errorf("%s: %v", c.ID, err)
	}
	added := txntest.NEVRAs(slices.DeleteFunc(r.After.Installed.Packages(), h.Installed.Has))
	removed := txntest.NEVRAs(slices.DeleteFunc(h.Installed.Packages(), func(p index.Package) bool { // the recording is yum's plan, before rpm
		return r.After.Installed.Has(p) || slices.ContainsFunc(r.Unplanned, func(c txn.Change) bool { return c.From == p })
	}))
	if r.Outcome != c.Expect.Outcome || !slices.Equal(added, c.Expect.Added) || !slices.Equal(removed, c.Expect.Removed) {
		t.Errorf("%s: outcome %s, want %s; %v\n%s%s", c.ID, r.Outcome, c.Expect.Outcome, messages(r),
			cmp.Diff(c.Expect.Added, added), cmp.Diff(c.Expect.Removed, removed))
	}
	return r
}
