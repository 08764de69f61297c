package repo_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/updrift/updrift/repo"
)

func TestParseGiven(t *testing.T) {
	for text, want := range map[string]repo.Given{
		"base@http://h.test/9=d":  {ID: "base", Match: "http://h.test/9", Dir: "d"},
		"base=a=b,c":              {ID: "base", Dir: "a=b,c"},
		"a:b=https://h.test/?x=1": {ID: "a:b", URL: repo.NewURL("https://h.test/?x=1")},
	} {
		if got, err := repo.ParseGiven(text); got != want {
			t.Errorf("%s: %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"dir", "base=", "base@=dir", "=dir", "../a=dir", "a/b=dir", "https://me:s3cret@h.test/?token=s3cret"} {
		_, err := repo.ParseGiven(text)
		mentions(t, err, "--repo")
	}
}

func TestPlainSnapshot(t *testing.T) {
	s := repo.Sources{Snapshot: t.TempDir()}
	saveTo(t, s.Snapshot+"/base", published("frozen"))
	saveTo(t, s.Snapshot+"/unused", published("spare"))
	saveTo(t, s.Snapshot, fstest.MapFS{"README": {}, "packages-only/a.rpm": {}, ".git/repodata/x": {}})
	live := startMirror(t, published("live"), nil)
	d, elsewhere := enabledAt("base", live.URL+"/a", live.URL+"/b"), enabledAt("base", live.URL+"/c")

	mentions(t, outcome(t, s, d, enabledAt("base", live.URL+"/b/", withLogin(live.URL, "s3cret")+"/a")), "has frozen.")
	mentions(t, outcome(t, s, repo.Definition{ID: "unused"}), "has spare.")
	mentions(t, outcome(t, s, enabledAt("packages-only", live.URL)), "unknown: the snapshot's folder packages-only has no repodata")
	mentions(t, outcome(t, s, d, elsewhere), "unknown:", "does not tell them apart")
	mentions(t, outcome(t, s, enabledAt("base", live.URL+"?day=1"), enabledAt("base", live.URL+"?day=2")), "unknown:")
	elsewhere.Enabled = false
	mentions(t, outcome(t, s, d, elsewhere), "has frozen.")
	mentions(t, outcome(t, s, elsewhere, d), "unknown:")
	mentions(t, outcome(t, repo.Sources{Snapshot: s.Snapshot + "/base"}, d), "error:", "is one repository")
	mentions(t, outcome(t, repo.Sources{Snapshot: s.Snapshot + "/typo"}, d), "error: --snapshot")

	if err := os.Truncate(s.Snapshot+"/base/repodata/primary.xml", 10); err != nil {
		t.Fatal(err)
	}
	mentions(t, outcome(t, s, repo.Definition{ID: "unused"}), "error: repository base")
	s.Given = []repo.Given{{ID: "base", Dir: saveTo(t, t.TempDir(), published("given"))}}
	mentions(t, outcome(t, s, d), "has given.")
	s.Given = []repo.Given{{ID: "base", URL: repo.NewURL(withLogin(live.URL, "s3cret"))}}
	mentions(t, outcome(t, s, d), "error:", "--snapshot rules out")
	if len(live.seen()) > 0 {
		t.Error("a request was made")
	}
}

func TestOffline(t *testing.T) {
	s, live := repo.Sources{Offline: true}, startMirror(t, published("live"), nil)
	local := saveTo(t, t.TempDir(), published("local"))
	mentions(t, outcome(t, s, enabledAt("base", live.URL)), "unknown:", "--offline")
	mentions(t, outcome(t, s, enabledAt("base", live.URL, "file://"+local)), "has local.")
	mentions(t, outcome(t, s, enabledAt("base", live.URL, "file://"+local+"/absent")), "unknown:")

	captured := enabledAt("base", "file://"+local)
	captured.Access.Root = t.TempDir()
	saveTo(t, captured.Access.Root+local, published("captured"))
	mentions(t, outcome(t, s, captured), "has captured.")
	if len(live.seen()) > 0 {
		t.Error("a request was made")
	}
}

func TestHostsOwnURLs(t *testing.T) {
	a, b, idle := startMirror(t, published("a"), nil), startMirror(t, published("b"), nil), startMirror(t, published("idle"), nil)
	disabled := enabledAt("old", idle.URL)
	disabled.Enabled = false
	defs := []repo.Definition{enabledAt("base", b.URL), enabledAt("base", a.URL), disabled, enabledAt("app", idle.URL), enabledAt("nowhere")}
	s := repo.Sources{Given: []repo.Given{{ID: "app", Dir: saveTo(t, t.TempDir(), published("given"))}}}
	for i, want := range []string{"has b.", "has a.", "unknown: it was not given", "has given.", "unknown: it was not given with --repo, and its definition has no baseurl"} {
		mentions(t, outcome(t, s, append(defs[i:i+1:i+1], defs...)...), want)
	}
	c, _ := repo.Load(t.Context(), s, defs)
	if all := c.All(); len(all) != 3 || all[0].ID() != "app" || len(idle.seen()) > 0 {
		t.Errorf("got %v, after %d needless requests", all, len(idle.seen()))
	}
	s.Given = append(s.Given, s.Given...)
	mentions(t, outcome(t, s, defs...), "error: --repo names app twice")
}

func TestOneGivenCopyDoesNotStandForSeveralPlaces(t *testing.T) {
	el8, el9 := enabledAt("base", "https://h.test/8/os"), enabledAt("base", "https://h.test/9/os")
	given := func(match, name string) repo.Given {
		return repo.Given{ID: "base", Match: match, Dir: saveTo(t, t.TempDir(), published(name))}
	}
	for _, c := range []struct {
		given        []repo.Given
		want8, want9 string
	}{
		{[]repo.Given{given("", "any")}, "base@TEXT", "base@TEXT"},
		{[]repo.Given{given("/8/", "eight"), given("9/os/", "nine")}, "has eight.", "has nine."},
		{[]repo.Given{given("", "rest"), given("/9/", "nine")}, "has rest.", "has nine."},
		{[]repo.Given{given("/8/", "eight")}, "has eight.", "unknown:"},
		{[]repo.Given{given("h.test", "both")}, "has both.", "has both."},
		{[]repo.Given{given("h.test", "both"), given("h.test/9/", "nine")}, "has both.", "has nine."},
	} {
		direct, with, without := repo.Sources{Given: c.given, Offline: true}, repo.Sources{Snapshot: t.TempDir()}, repo.Sources{Snapshot: t.TempDir()}
		takeSnapshot(t, with.Snapshot, direct, el8, el9)
		takeSnapshot(t, without.Snapshot, direct)
		for _, s := range []repo.Sources{direct, with, without} {
			mentions(t, outcome(t, s, el8, el9), c.want8)
			mentions(t, outcome(t, s, el9, el8), c.want9)
		}
	}
}

func TestNoFolderOfASnapshotIsPassedOverInSilence(t *testing.T) {
	s := repo.Sources{Snapshot: t.TempDir()}
	for _, dir := range []string{"base/9/x86_64", "base/9/aarch64", "late/x86_64"} {
		saveTo(t, s.Snapshot+"/"+dir, published(strings.ReplaceAll(dir, "/", "-")))
	}
	saveTo(t, s.Snapshot, fstest.MapFS{"keys/KEY": {}, "rpms/Packages/a.rpm": {}, "empty": {Mode: os.ModeDir}})
	check(t, errors.Join(os.Symlink("nowhere", s.Snapshot+"/unmounted"), os.Symlink(".", s.Snapshot+"/keys/loop")))
	x86, arm := enabledAt("base", "https://h.test/9/x86_64/os"), enabledAt("base", "https://h.test/9/aarch64")
	mentions(t, outcome(t, s, x86, arm), "has base-9-x86_64.")
	mentions(t, outcome(t, s, arm, x86), "has base-9-aarch64.")
	mentions(t, outcome(t, s, enabledAt("late")), "has late-x86_64.")
	mentions(t, outcome(t, s, enabledAt("late", "https://h.test/s390x")), "unknown:", "only in late/x86_64/")
	mentions(t, outcome(t, s, enabledAt("late", "https://h.test/8/x86_64"), enabledAt("late", "https://h.test/9/x86_64")), "does not tell them apart")
	c, err := repo.Load(t.Context(), s, nil)
	check(t, err)
	if got := fmt.Sprint(slices.Sorted(maps.Keys(c.Unsettled())), c.Ignored()); got != "[base empty rpms unmounted] [keys]" {
		t.Errorf("unsettled and ignored: %s", got)
	}
}
