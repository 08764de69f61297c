package playbooks

import (
	"bytes"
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
	"github.com/updrift/updrift/planner/internal/openshift/nodes"
	"github.com/updrift/updrift/planner/internal/openshift/pins"
	"github.com/updrift/updrift/planner/internal/openshift/producttest"
	"github.com/updrift/updrift/planner/internal/openshift/sanity"
	"github.com/updrift/updrift/planner/internal/openshift/yumrepos"
	"github.com/updrift/updrift/planner/internal/replay"
	"github.com/updrift/updrift/planner/internal/yum"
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

func (row resolutionRow) prepare(t *testing.T) *Table {
	for _, name := range row.Unquoted {
		row.Vars[name] = json.RawMessage(row.Vars[name].(string))
	}
	withGroup := func(vars map[string]any, group string) map[string]any {
		if vars == nil {
			vars = map[string]any{}
		}
		if group != "" {
			vars["openshift_node_group_name"] = group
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
	file := filepath.Join(t.TempDir(), "hosts.yml")
	check(t, os.WriteFile(file, text, 0o600))
	options := inventory.Options{Sources: []string{file}}
	if row.ExtraVars != nil {
		extra, err := json.Marshal(row.ExtraVars)
		check(t, err)
		options.ExtraVars = []string{string(extra)}
	}
	inv, err := inventory.Load(options)
	check(t, err)
	playbook := map[string]string{"upgrade.yml": "upgrade", "upgrade_control_plane.yml": "control-plane", "upgrade_nodes.yml": "nodes"}[row.Playbook]
	capture := &inventory.Host{Atomic: row.Atomic}
	c := facts.NewCluster(inv, map[string]*inventory.Host{"master": capture, "node": capture}, nil)
	c.Yum, c.Target, c.Playbook = yum.New(), facts.ReleaseOf(row.Target), facts.Playbook(playbook)
	c.Installer = facts.LastInstaller(c.Target)
	return New(c, sanity.Check(c), nodes.Select(c))
}

func (row resolutionRow) replay(t *testing.T) {
	u := row.prepare(t)
	u.surveyed = func() []*Abort { return nil } // the recording has only the first stop
	var via38 facts.Versions
	specs := map[string]string{}
	// In the recording every package call succeeds and changes nothing.
	u.plays = slices.Clone(u.plays)
	for i := range u.plays {
		u.plays[i].Tasks = slices.Clone(u.plays[i].Tasks)
		for j, original := range u.plays[i].Tasks {
			u.plays[i].Tasks[j].Do = func(r *run, h *host, task string) {
				before := *h.sim
				h.repos = yumrepos.Changes{}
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
					via38, h.image = h.Effective(), h.Version.Value
				case h.done:
					h.image = row.InstalledAfter
				}
			}
		}
	}
	available := index.NewRepository("all", producttest.Family(u.service, append(row.AlsoAvailable, row.Available)...))
	installed := index.NewIndex([]index.Header{producttest.Header(u.service + "-" + row.Installed)})
	start := producttest.State(yum.New(), index.NewSet(slices.Collect(installed.All())), nil, available)
	row.compare(t, u.Run(t.Context(), replay.Hosts{"master": replay.NewHost("master", start), "node": replay.NewHost("node", start)}))
	if row.ErrorCode == "" && via38 != facts.Versions(row.Via38) {
		t.Errorf("the 3.8 pass has %v", via38)
	}
	if fmt.Sprint(specs) != fmt.Sprint(row.ExcluderSpec) {
		t.Errorf("excluders asked for: %v", specs)
	}
}

func (row resolutionRow) compare(t *testing.T, end End) {
	first := &Abort{}
	if len(end.Aborts) > 0 {
		first = end.Aborts[0]
	}
	// A tag without a v crashes with the same words as a pin without a dash, and
	// the recording files both under the latter.
	alike := first.Code == "tag_no_v" && row.ErrorCode == "pkg_no_dash" && row.Vars[pins.PkgVar] == nil
	if first.Code != row.ErrorCode && !alike || first.Late != row.AfterControlPlane {
		t.Errorf("stops with %q, late %t: %s", first.Code, first.Late, first.Reason)
	}
	if got := recordedVersions(end.Settled.Effective()); row.ErrorCode == "" && got != row.Expect {
		t.Errorf("resolves to %v", got)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
