package inventory_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/inventory"
	"github.com/updrift/updrift/repo/index"
)

func TestRecordedListings(t *testing.T) {
	for _, file := range append(repotest.RecordedGlob(t, "hosts/packages/*"), repotest.RecordedGlob(t, "hosts/rpmdb/Packages*")...) {
		expected := strings.TrimSuffix(file, filepath.Ext(file)) + ".expected.json"
		if strings.HasSuffix(file, ".expected.json") {
			continue
		} else if filepath.Base(filepath.Dir(file)) == "rpmdb" {
			expected = filepath.Join(filepath.Dir(file), "expected.json")
		}
		t.Run(filepath.Base(file), func(t *testing.T) { checkRecordedListing(t, file, expected) })
	}
}

func checkRecordedListing(t *testing.T, file, expected string) {
	var want struct {
		Error       string
		Packages    int
		Sum         string `json:"nevra_sha256"`
		EpochsKnown bool   `json:"epochs_known"`
	}
	raw, err := os.ReadFile(expected)
	if err != nil || json.Unmarshal(raw, &want) != nil {
		t.Fatalf("cannot read %s: %v", expected, err)
	}
	h, err := inventory.LoadHost(file)
	if (err != nil) != (want.Error != "") {
		t.Fatalf("got error %v, want %q", err, want.Error)
	} else if err != nil {
		return
	}
	var lines []string
	for _, n := range h.Listing.NEVRAs() {
		lines = append(lines, n.String()+"\n")
	}
	slices.Sort(lines)
	wantPrinted(t, "count, sum and epochs", fmt.Sprintf("%d %x %t", len(lines), sha256.Sum256([]byte(strings.Join(lines, ""))), h.Listing.EpochsKnown()),
		fmt.Sprint(want.Packages, " ", want.Sum, " ", want.EpochsKnown))
}

func TestRecordedClusterHosts(t *testing.T) {
	for _, dir := range repotest.RecordedGlob(t, "clusters/*/hosts") {
		names, _ := inventory.HostNames(dir)
		for _, h := range mustLoadHosts(t, dir, names...) {
			if len(h.Gaps)+len(h.Notes) > 0 || h.Listing.Plain() || len(h.Settings.Repos) == 0 {
				t.Errorf("%s/%s: gaps %v, notes %v, %d repositories", dir, h.Name, h.Gaps, h.Notes, len(h.Settings.Repos))
			}
		}
	}
}

func TestRecordedRepoFiles(t *testing.T) {
	for _, file := range append(repotest.RecordedGlob(t, "hosts/yum/*.repo"), repotest.RecordedGlob(t, "hosts/yum/*/etc/yum.repos.d/*")...) {
		raw, _ := os.ReadFile(file)
		dir := hostFiles(t, "-- packages.txt --\nempty\n-- etc/yum.conf --\n[main]\n")
		putHostFile(t, dir, "etc/yum.repos.d/a.repo", string(raw))
		h := mustLoadHost(t, dir)
		if sections := strings.Count("\n"+string(raw), "\n["); len(h.Settings.Repos) != sections || len(h.Gaps) > 0 {
			t.Errorf("%s: %d repositories in %d sections; gaps %v, notes %v", file, len(h.Settings.Repos), sections, h.Gaps, h.Notes)
		}
	}
}

// The real database is consistent, so this shows that relations and files were read.
func TestRecordedDatabaseMeetsItsRequirements(t *testing.T) {
	listing := mustLoadHost(t, repotest.RecordedGlob(t, "hosts/rpmdb/Packages*")[0]).Listing
	set := inventory.Relate([]*inventory.Listing{listing}, nil)[listing].Set
	checked := 0
	for _, p := range set.Packages() {
		for _, c := range p.Requires() {
			if checked++; len(set.Owning(c.Name)) == 0 && !slices.ContainsFunc(set.Providing(c.Name), func(q index.Package) bool { return q.Gives(c) }) {
				t.Errorf("%s requires %s, which nothing gives", p, c)
			}
		}
	}
	if checked < set.Len() {
		t.Errorf("only %d requirements", checked)
	}
}
