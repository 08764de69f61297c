package openshift

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/yum"
	"github.com/updrift/updrift/planner/plan"
	"github.com/updrift/updrift/repo/index"
)

// resolutionRow is one recorded run of a playbook cut down to its version checks.
type resolutionRow struct {
	Target, Playbook, Installed, Available string
	InstalledAfter                         string         `json:"installed_after"`
	AlsoAvailable                          []string       `json:"also_available"`
	Vars                                   map[string]any `json:"vars"`
	MasterVars                             map[string]any `json:"master_vars"`
	NodeVars                               map[string]any `json:"node_vars"`
	ExtraVars                              map[string]any `json:"extra_vars"`
	Unquoted                               []string
	Atomic                                 bool
	NodeWithoutGroup                       bool `json:"node_without_group"`

	Expect            recordedVersions
	Via38             recordedVersions  `json:"via_3_8"`
	ErrorCode         string            `json:"error_code"`
	AfterControlPlane bool              `json:"after_control_plane"`
	ExcluderSpec      map[string]string `json:"excluder_spec"`
}

type recordedVersions struct {
	Version    string `json:"openshift_version"`
	PkgVersion string `json:"openshift_pkg_version"`
	ImageTag   string `json:"openshift_image_tag"`
}

func TestRecordedVersionResolution(t *testing.T) {
	dir := repotest.Recorded(t)
	data, err := os.ReadFile(filepath.Join(dir, "version-resolution.jsonl"))
	check(t, err)
	for i, line := range bytes.Split(bytes.TrimSpace(data), []byte("\n")) {
		t.Run(fmt.Sprint("line ", i+1), func(t *testing.T) {
			var row resolutionRow
			check(t, json.Unmarshal(line, &row))
			if row.replay(t); t.Failed() {
				t.Logf("%s", line)
			}
		})
	}
}

func (row resolutionRow) prepare(t *testing.T) *Upgrade {
	for _, name := range row.Unquoted {
		row.Vars[name] = json.RawMessage(row.Vars[name].(string))
	}
	withGroup := func(vars map[string]any, group string) map[string]any {
		if vars == nil {
			vars = map[string]any{}
		}
		if group != "" {
			vars[nodeGroupVar] = group
		}
		return vars
	}
	nodeGroup := "node-config-compute"
	if row.NodeWithoutGroup {
		nodeGroup = ""
	}
	type object = map[string]any
	master := object{"hosts": object{"master": nil}}
	text, err := json.Marshal(object{"OSEv3": object{"vars": row.Vars, "children": object{"masters": master, "etcd": master,
		"nodes": object{"hosts": object{"master": withGroup(row.MasterVars, "node-config-master-infra"), "node": withGroup(row.NodeVars, nodeGroup)}}}}})
	check(t, err)
	options := inventory.Options{Sources: []string{write(t, "hosts.yml", string(text))}}
	if row.ExtraVars != nil {
		extra, err := json.Marshal(row.ExtraVars)
		check(t, err)
		options.ExtraVars = []string{string(extra)}
	}
	inv, err := inventory.Load(options)
	check(t, err)
	playbook := map[string]string{"upgrade.yml": "upgrade", "upgrade_control_plane.yml": "control-plane", "upgrade_nodes.yml": "nodes"}[row.Playbook]
	capture := &inventory.Host{Atomic: row.Atomic}
	u, err := Prepare(Cluster{Yum: yum.New(), Inventory: inv, Hosts: map[string]*inventory.Host{"master": capture, "node": capture}}, Options{To: row.Target, Playbook: playbook})
	check(t, err)
	return u
}

func (row resolutionRow) replay(t *testing.T) {
	u := row.prepare(t)
	var via38 facts.Versions
	specs := map[string]string{}
	// In the recording every package call succeeds and changes nothing.
	u.plays = slices.Clone(u.plays)
	for i := range u.plays {
		u.plays[i].Tasks = slices.Clone(u.plays[i].Tasks)
		for j, original := range u.plays[i].Tasks {
			u.plays[i].Tasks[j].Do = func(r *run, h *host, task string) {
				before := *h.sim
				h.repos = addedRepos{}
				if original.Do(r, h, task); h.aborted {
					return
				}
				if task == "Install openshift excluder - yum" {
					step := h.sim.Moment().Steps()[0]
					if specs[h.Name] = strings.TrimPrefix(strings.Join(step.Args(), " "), "install "); step.Args() == nil {
						specs[h.Name] = step.Failure.Wanted[0]
					}
				}
				*h.sim = before
				switch {
				case h.upgraded && r.aim == facts.R38:
					via38, h.image = h.effective(), h.version.value
				case h.done:
					h.image = row.InstalledAfter
				}
			}
		}
	}
	available := index.NewRepository("all", family(u.service, append(row.AlsoAvailable, row.Available)...))
	installed := index.NewIndex([]index.Header{header(u.service + "-" + row.Installed)})
	start := stateOf(index.NewSet(slices.Collect(installed.All())), nil, available)
	run, err := replay.Replay(context.Background(), u, replay.Starts{"master": start, "node": start})
	check(t, err)
	row.compare(t, run)
	if row.ErrorCode == "" && via38 != facts.Versions(row.Via38) {
		t.Errorf("the 3.8 pass has %v", via38)
	}
	if fmt.Sprint(specs) != fmt.Sprint(row.ExcluderSpec) {
		t.Errorf("excluders asked for: %v", specs)
	}
}

func (row resolutionRow) compare(t *testing.T, run *replay.Run) {
	var first plan.Finding
	if i := slices.IndexFunc(run.Findings, func(f plan.Finding) bool { return f.Rule == plan.PlaybookAborts }); i >= 0 {
		first = run.Findings[i]
	}
	// A tag without a v crashes with the same words as a pin without a dash, and
	// the recording files both under the latter.
	alike := first.Code == "tag_no_v" && row.ErrorCode == "pkg_no_dash" && row.Vars[pkgVar] == nil
	if first.Code != row.ErrorCode && !alike || first.Late != row.AfterControlPlane {
		t.Errorf("stops with %q, late %t: %s", first.Code, first.Late, first.Message)
	}
	if got := (recordedVersions{run.Target.Version, run.Target.PkgVersion, run.Target.ImageTag}); row.ErrorCode == "" && got != row.Expect {
		t.Errorf("resolves to %v", got)
	}
}
