package repo_test

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/updrift/updrift/repo"
)

func TestParseGiven(t *testing.T) {
	for text, want := range map[string]repo.Given{
		"base=a=b,c":              {ID: "base", Dir: "a=b,c"},
		"a:b=https://h.test/?x=1": {ID: "a:b", URL: repo.NewURL("https://h.test/?x=1")},
	} {
		if got, err := repo.ParseGiven(text); got != want {
			t.Errorf("%s: %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"dir", "base=", "=dir", "../a=dir", "a/b=dir", "https://me:s3cret@h.test/?token=s3cret"} {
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
	mentions(t, outcome(t, s, enabledAt("packages-only", live.URL)), "unknown: the snapshot lacks it")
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
	mentions(t, outcome(t, s, d, enabledAt("base", live.URL)), "has given.")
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
