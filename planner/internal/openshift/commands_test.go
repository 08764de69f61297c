package openshift

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/openshift/excluder"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/internal/yum"
)

type recordedCluster struct {
	To, Playbook string
	ExtraVars    json.RawMessage `json:"extra_vars"`
	Expect       struct {
		StopsAt         string `json:"stops_at"`
		Commands, After map[string][]string
	}
}

// TestRecordedCommands holds the tables to the real playbooks, command by
// command, in runs that fail as well as in those that complete.
func TestRecordedCommands(t *testing.T) {
	for _, file := range repotest.RecordedGlob(t, "clusters", "*", "case.json") {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			data, err := os.ReadFile(file)
			check(t, err)
			var c recordedCluster
			check(t, json.Unmarshal(data, &c))
			for _, cohort := range c.replay(t, filepath.Dir(file)).Cohorts {
				c.compare(t, cohort)
			}
		})
	}
}

func (c recordedCluster) replay(t *testing.T, dir string) *replay.Run {
	inv, err := inventory.Load(inventory.Options{Sources: []string{filepath.Join(dir, "inventory.ini")}, ExtraVars: []string{string(c.ExtraVars)}})
	check(t, err)
	captures, err := inventory.LoadHosts(filepath.Join(dir, "hosts"), inv.Hosts())
	check(t, err)
	u, err := Prepare(Cluster{Yum: yum.New(), Inventory: inv, Hosts: captures}, Options{To: c.To, Playbook: c.Playbook})
	check(t, err)
	starts := replay.Starts{}
	for name, capture := range captures {
		h := txn.Host{Installed: inventory.Relate([]*inventory.Listing{capture.Listing}, nil)[capture.Listing].Set, Config: pkgconf.YumDefaults()}
		h.Config.Exclude, h.Config.Obsoletes = capture.Settings.Exclude, capture.Settings.Obsoletes
		h.Config.Versionlock, h.Config.Locks, h.Config.Priorities = capture.Settings.Versionlock, capture.Settings.Locks, capture.Settings.Priorities
		for _, definition := range capture.Settings.Repos {
			content, err := repotest.Open(definition.ID, filepath.Join(dir, "repos", definition.ID))
			check(t, err)
			h.Repos = append(h.Repos, txn.Repo{Definition: definition, Content: content})
		}
		starts[name] = replay.NewState(yum.New(), h, replay.Options{Scriptlets: excluder.Scriptlets})
	}
	run, err := replay.Replay(context.Background(), u, starts)
	check(t, err)
	return run
}

func (c recordedCluster) compare(t *testing.T, cohort *replay.Cohort) {
	var commands, after []string
	for _, step := range cohort.Moment().Steps() {
		if step.Args() != nil {
			commands = append(commands, strings.Join(step.Args(), " "))
		}
		if step.Failure != nil && !strings.Contains(c.Expect.StopsAt, `"`+step.Task.Name+`"`) {
			t.Errorf("%s stops at %q, but the recording says: %s", cohort.Name, step.Task.Name, c.Expect.StopsAt)
		}
	}
	if stopped, _, _ := strings.Cut(c.Expect.StopsAt, ", task"); strings.Contains(stopped, cohort.Name) != cohort.Failed() {
		t.Errorf("%s ends as %s, but the recording says: %s", cohort.Name, cohort.Status(), c.Expect.StopsAt)
	}
	for _, p := range cohort.Installed().Packages() {
		after = append(after, p.NEVRA().String())
	}
	var recorded []string
	for _, command := range c.Expect.Commands[cohort.Name] {
		recorded = append(recorded, strings.TrimPrefix(strings.TrimPrefix(command, "yum "), "-d 2 -y "))
	}
	if diff := cmp.Diff(recorded, commands, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("commands on %s (-recorded +planned):\n%s", cohort.Name, diff)
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(c.Expect.After[cohort.Name])), slices.Sorted(slices.Values(after))); diff != "" {
		t.Errorf("packages on %s (-recorded +planned):\n%s", cohort.Name, diff)
	}
}
