package repo_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/repo"
)

func takeSnapshot(t *testing.T, dir string, s repo.Sources, defs ...repo.Definition) []repo.Frozen {
	t.Helper()
	results, err := repo.WriteSnapshot(t.Context(), dir, s, defs)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// treeOf returns the files under dir, by name.
func treeOf(dir string) map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		if data, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			files[name] = string(data)
		}
		return nil
	})
	return files
}

func TestSnapshotIsCompleteRepeatableAndFrugal(t *testing.T) {
	m := startMirror(t, published("app"), wantsLogin)
	d, dir := enabledAt("base", withLogin(m.URL, "s3cret")+"?token=s3cret"), t.TempDir()+"/new/snap"
	var none repo.Sources
	first, tree := takeSnapshot(t, dir, none, d), treeOf(dir)
	want := []string{"base/repodata/filelists.xml", "base/repodata/primary.xml", "base/repodata/repomd.xml", "base/repodata/updateinfo.xml", "updrift-snapshot.json"}
	if got := slices.Sorted(maps.Keys(tree)); !slices.Equal(got, want) || first[0].Packages != 1 || first[0].Unchanged {
		t.Errorf("got %v, %+v", got, first)
	}
	mentions(t, tree, m.URL+"?token=***")
	mentions(t, outcome(t, repo.Sources{Snapshot: dir}, d), "has app.")

	if again := takeSnapshot(t, dir, none, d); !again[0].Unchanged || m.asked("primary.xml") != 1 || m.asked("filelists.xml") != 1 {
		t.Errorf("fetched again: %+v", again)
	}
	if err := os.Truncate(dir+"/base/repodata/primary.xml", 3); err != nil {
		t.Fatal(err)
	}
	takeSnapshot(t, dir, none, d, d)
	if diff := cmp.Diff(tree, treeOf(dir)); diff != "" {
		t.Error(diff)
	}
}

func TestManifestTellsRepositoriesApart(t *testing.T) {
	at := func(name string) repo.Definition { return enabledAt("base", startMirror(t, published(name), nil).URL) }
	a, twin, b, later, down := at("a"), at("a"), at("b"), at("later"), enabledAt("base", deadMirror(t).URL)
	down.SkipIfUnavailable = true
	s, other := repo.Sources{Snapshot: t.TempDir()}, t.TempDir()
	if results := takeSnapshot(t, s.Snapshot, repo.Sources{}, a, twin, b, down); len(results) != 3 {
		t.Errorf("want two copies and one skipped, got %+v", results)
	}
	mentions(t, outcome(t, s, a, b), "has a.")
	mentions(t, outcome(t, s, twin, b), "has a.")
	mentions(t, outcome(t, s, b, a), "has b.")
	mentions(t, outcome(t, s, down), "unknown:", "not taken from")
	mentions(t, outcome(t, s, repo.Definition{ID: "base"}), "unknown: several")
	takeSnapshot(t, other, repo.Sources{}, down, b, twin, a)
	if diff := cmp.Diff(treeOf(s.Snapshot), treeOf(other)); diff != "" {
		t.Errorf("the order of hosts matters: %s", diff)
	}

	takeSnapshot(t, s.Snapshot, repo.Sources{}, a)
	mentions(t, outcome(t, s, later), "unknown:", "not taken from")

	mentions(t, outcome(t, s, b), "has b.")

	given := repo.Sources{Given: []repo.Given{{ID: "base", URL: later.BaseURLs[0]}}}
	_, err := repo.WriteSnapshot(t.Context(), s.Snapshot, given, nil)
	mentions(t, err, "say which one to refresh")
	given.Given[0].Match = b.BaseURLs[0].String() + "/"
	takeSnapshot(t, s.Snapshot, given)
	mentions(t, outcome(t, s, b, a), "has later.")
	mentions(t, outcome(t, s, a, b), "has a.")
}

func TestSnapshotRefreshesAndNeverDrops(t *testing.T) {
	source, s := t.TempDir(), repo.Sources{Snapshot: t.TempDir()}
	publish := func(path, name string) repo.Definition {
		check(t, os.RemoveAll(source+path))
		d := enabledAt(strings.Split(path, "/")[1], "file://"+saveTo(t, source+path, published(name)))
		d.SkipIfUnavailable = true
		return d
	}
	take := func(want string, defs ...repo.Definition) {
		t.Helper()
		var got []string
		for _, f := range takeSnapshot(t, s.Snapshot, repo.Sources{}, defs...) {
			got = append(got, fmt.Sprint(f.Directory, " kept=", f.Kept))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
	el8, extra := publish("/base/8", "eight"), publish("/extra", "extra")
	take("base kept=false, extra kept=false", el8, extra)
	el9 := publish("/base/9", "nine")
	take("base kept=true, base@2 kept=false, extra kept=true", el9)
	take("base kept=true, base@2 kept=false, extra kept=true", publish("/base/9", "newer"))
	mentions(t, outcome(t, s, el8, el9), "has eight.")
	mentions(t, outcome(t, s, el9, el8), "has newer.")

	before := treeOf(s.Snapshot)
	check(t, os.RemoveAll(source+"/extra"))
	_, err := repo.WriteSnapshot(t.Context(), s.Snapshot, repo.Sources{}, []repo.Definition{el8, extra})
	if mentions(t, err, "repository extra", "or remove"); !maps.Equal(before, treeOf(s.Snapshot)) {
		t.Error("a repository that is down changed the snapshot")
	}
	check(t, os.RemoveAll(s.Snapshot+"/extra"))
	take("base kept=false, base@2 kept=true", el8)
}

func TestFailedSnapshotChangesNothing(t *testing.T) {
	parent, good := t.TempDir(), enabledAt("base", startMirror(t, published("app"), nil).URL)
	takeSnapshot(t, parent+"/snap", repo.Sources{}, good)
	takeSnapshot(t, parent+"/annotated", repo.Sources{}, good)
	saveTo(t, parent, fstest.MapFS{"annotated/base/notes": {}, "home/thesis": {}, "file": {}, "newer/updrift-snapshot.json": {Data: []byte(`{"format_version":"2.0"}`)}})
	damaged, hollow := published("newer"), published("newer")
	damaged["repodata/filelists.xml"].Data[3] = 'x'
	delete(hollow, "repodata/primary.xml")
	before := treeOf(parent)
	for _, c := range []struct {
		dir  string
		def  repo.Definition
		want string
	}{
		{"snap", enabledAt("extra", startMirror(t, damaged, nil).URL), "wrong checksum"},
		{"snap", enabledAt("extra", startMirror(t, hollow, nil).URL), "no usable primary"},
		{"absent", enabledAt("extra", deadMirror(t).URL), "repository extra"},
		{"snap", enabledAt("../extra", good.BaseURLs[0].String()), "an id is made of"},
		{"annotated", good, `"base/notes"`}, {"home", good, `"thesis"`}, {"file", good, "not a directory"}, {"newer", good, "use a newer updrift"},
	} {
		_, err := repo.WriteSnapshot(t.Context(), filepath.Join(parent, c.dir), repo.Sources{}, []repo.Definition{good, c.def})
		mentions(t, err, c.want)
	}
	if left, _ := os.ReadDir(parent); len(left) != 5 || !maps.Equal(before, treeOf(parent)) {
		t.Errorf("something changed: %v", left)
	}
}

func TestChangedSnapshotIsRefused(t *testing.T) {
	d := enabledAt("base", startMirror(t, published("app"), nil).URL)
	for want, change := range map[string]func(dir string) error{
		"repomd.xml differs": func(dir string) error {
			return os.WriteFile(dir+"/base/repodata/repomd.xml", published("ppa")["repodata/repomd.xml"].Data, 0o644)
		},
		"filelists.xml differs": func(dir string) error { return os.Truncate(dir+"/base/repodata/filelists.xml", 1) },
		"take it again":         func(dir string) error { return os.Remove(dir + "/base/repodata/primary.xml") },
		"unknown: the snapshot": func(dir string) error { return os.RemoveAll(dir + "/base") },
		"use a newer updrift": func(dir string) error {
			return os.WriteFile(dir+"/updrift-snapshot.json", []byte(`{"format_version":"2.0"}`), 0o644)
		},
	} {
		dir := t.TempDir()
		takeSnapshot(t, dir, repo.Sources{}, d)
		if err := change(dir); err != nil {
			t.Fatal(err)
		}
		mentions(t, outcome(t, repo.Sources{Snapshot: dir}, d), want)
	}
}

func TestSnapshotOfYumsCache(t *testing.T) {
	files := published("app")
	cached := saveTo(t, t.TempDir(), fstest.MapFS{"repomd.xml": files["repodata/repomd.xml"], "primary.xml": files["repodata/primary.xml"]})
	dir := t.TempDir()
	results := takeSnapshot(t, dir, repo.Sources{Given: []repo.Given{{ID: "base", Dir: cached}}})
	mentions(t, results[0].Absent, "filelists.xml")
	mentions(t, outcome(t, repo.Sources{Snapshot: dir}, enabledAt("base")), "has app.")
}

func TestDNFReadsASnapshot(t *testing.T) {
	repotest.Need(t, "dnf")
	dir, root := t.TempDir(), t.TempDir()
	takeSnapshot(t, dir, repo.Sources{}, enabledAt("base", startMirror(t, published("app", "lib"), nil).URL))
	out, err := exec.Command("dnf", "-q", "--noplugins", "--config="+textFile(t, "[main]\n"), "--installroot="+root, "--releasever=7",
		"--setopt=reposdir="+root, fmt.Sprintf("--repofrompath=base,file://%s/base", dir), "--repo=base", "repoquery", "--file", "/usr/share/lib").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "lib-0:1-1.noarch") {
		t.Errorf("%v: %s", err, out)
	}
}

func TestCacheOfDNFIsASnapshot(t *testing.T) {
	repotest.Need(t, "dnf")
	root := t.TempDir()
	cached := func(name string) repo.Definition {
		url := "file://" + saveTo(t, t.TempDir(), published(name))
		out, err := exec.Command("dnf", "-q", "--noplugins", "--config="+textFile(t, "[main]\n"), "--installroot="+root, "--releasever=9",
			"--setopt=reposdir="+root, "--repofrompath=base,"+url, "makecache").CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return enabledAt("base", url)
	}
	before, now, s := cached("before"), cached("now"), repo.Sources{Snapshot: root + "/var/cache/dnf"}
	mentions(t, outcome(t, s, now), "has now.")
	mentions(t, outcome(t, s, before), "has before.")
	mentions(t, outcome(t, s, enabledAt("base", "file:///elsewhere")), "unknown:")
}
