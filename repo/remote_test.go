package repo_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

func TestFaultyServers(t *testing.T) {
	stall := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	faults := map[string]struct {
		reply   http.HandlerFunc
		message string
		passing bool
	}{
		"hangs up": {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "", true},
		"503":      {func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(503) }, "HTTP 503", true},
		"cut off": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "500")
			fmt.Fprint(w, "<a>")
		}, "cut off after 3 bytes", true},
		"silent": {stall, "stalled for", true},
		"stalls midway": {func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, "<a>")
			w.(http.Flusher).Flush()
			stall(w, r)
		}, "stalled for", true},
		"wrong content": {func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html/>") }, "", false},
		"404":           {http.NotFound, "", false},
	}
	for name, fault := range faults {
		for _, file := range []string{"repomd.xml", "primary.xml"} {
			t.Run(name+" on "+file, func(t *testing.T) {
				t.Parallel()
				faulty := func(times int) string {
					return startMirror(t, published("app"), func(w http.ResponseWriter, r *http.Request, nth int) bool {
						if path.Base(r.URL.Path) != file || nth > times {
							return false
						}
						fault.reply(w, r)
						return true
					}).URL + "?token=s3cret"
				}
				var s, impatient repo.Sources
				if fault.message == "stalled for" {
					s.Timeout, impatient.Timeout = time.Second, 300*time.Millisecond
				}
				mentions(t, outcome(t, impatient, enabledAt("base", faulty(99))), "error: repository base", fault.message, "--offline", "--snapshot")
				mentions(t, outcome(t, s, enabledAt("base", faulty(99), startMirror(t, published("app"), nil).URL)), "has app.")
				if fault.passing {
					mentions(t, outcome(t, s, enabledAt("base", faulty(1))), "has app.")
				}
			})
		}
	}
}

func TestWrongChecksumIsNeverKept(t *testing.T) {
	files, s := published("app"), repo.Sources{CacheDir: t.TempDir()}
	files["repodata/primary.xml"] = published("older")["repodata/primary.xml"]
	mentions(t, outcome(t, s, enabledAt("base", startMirror(t, files, nil).URL)), "error: repository base", "wrong checksum")
	mentions(t, outcome(t, s, enabledAt("base", startMirror(t, published("app"), nil).URL)), "has app.")
}

func TestSkipIfUnavailableIsUnknownUnlessAHostInsists(t *testing.T) {
	strict := enabledAt("base", deadMirror(t).URL)
	lenient := strict
	lenient.SkipIfUnavailable = true
	mentions(t, outcome(t, repo.Sources{}, lenient), "unknown: it could not be fetched", "skip_if_unavailable")
	mentions(t, outcome(t, repo.Sources{}, lenient, strict), "error: repository base")
}

func TestMirrorLists(t *testing.T) {
	files := published("app")
	stale, good, local := startMirror(t, published("older"), nil), startMirror(t, files, nil), saveTo(t, t.TempDir(), published("local"))
	metalink := func(urls ...string) *fstest.MapFile {
		return &fstest.MapFile{Data: fmt.Appendf(nil, `<metalink><files><file name="repomd.xml"><verification><hash type="sha256">%x</hash></verification>
			<resources><url>%s/repodata/repomd.xml</url></resources></file></files></metalink>`,
			sha256.Sum256(files["repodata/repomd.xml"].Data), strings.Join(urls, "/repodata/repomd.xml</url><url>"))}
	}
	lists := startMirror(t, fstest.MapFS{
		"list":  {Data: []byte("rsync://mirror.test/\r\n" + deadMirror(t).URL + "\r\n" + good.URL + "/$dir\r\n")},
		"local": {Data: []byte("file://" + local)},
		"meta":  metalink(stale.URL, good.URL), "stale": metalink(stale.URL),
	}, nil)
	for _, c := range []struct{ list, metalink, base, want string }{
		{list: "list", want: "has app."},
		{list: "meta", want: "has app."},
		{list: "local", want: "lists no http or https mirror"},
		{list: "absent", want: "HTTP 404"},
		{list: "absent", base: good.URL, want: "has app."},
		{list: "list", base: stale.URL, want: "has older."},
		{list: "local", metalink: "meta", want: "has app."},
		{metalink: "stale", want: "does not match the metalink"},
		{metalink: "absent", base: good.URL, want: "HTTP 404"},
	} {
		d := enabledAt("base", strings.Fields(c.base)...)
		d.SetVariables(map[string]string{"dir": "."})
		if c.list != "" {
			d.MirrorList = repo.NewURL(lists.URL + "/" + c.list)
		}
		if c.metalink != "" {
			d.Metalink = repo.NewURL(lists.URL + "/" + c.metalink)
		}
		mentions(t, outcome(t, repo.Sources{}, d), c.want)
	}
}

func TestSignedMetadata(t *testing.T) {
	key, _ := openpgp.NewEntity("test", "", "", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA})
	var public, signature bytes.Buffer
	signed, forged := published("app"), published("forged")
	if err := errors.Join(key.Serialize(&public), openpgp.ArmoredDetachSign(&signature, key, bytes.NewReader(signed["repodata/repomd.xml"].Data), nil)); err != nil {
		t.Fatal(err)
	}
	signed["key"] = &fstest.MapFile{Data: public.Bytes()}
	signed["repodata/repomd.xml.asc"] = &fstest.MapFile{Data: signature.Bytes()}
	forged["repodata/repomd.xml.asc"] = signed["repodata/repomd.xml.asc"]
	good, bad, unsigned := startMirror(t, signed, nil).URL, startMirror(t, forged, nil).URL, startMirror(t, published("app"), nil).URL
	root := saveTo(t, t.TempDir(), fstest.MapFS{"etc/pki/key": signed["key"]})
	checked := func(key string, urls ...string) repo.Definition {
		d := enabledAt("base", urls...)
		d.Access.Root, d.Access.RepoGPGCheck, d.Access.GPGKeys = root, true, []repo.URL{repo.NewURL(key)}
		return d
	}
	var none repo.Sources
	mentions(t, outcome(t, none, checked(good+"/key", good)), "has app.")
	mentions(t, outcome(t, none, checked("file:///etc/pki/key", bad, good)), "has app.")
	mentions(t, outcome(t, none, checked(good+"/key", bad)), "error:", "signature does not verify")
	mentions(t, outcome(t, none, enabledAt("base", bad), checked(good+"/key", bad)), "error:", "signature does not verify")
	mentions(t, outcome(t, none, checked(good+"/key", unsigned)), "error:", "signature cannot be had")
	mentions(t, outcome(t, none, checked(good+"/absent", good)), "error:", "--gpg-key")
	mentions(t, outcome(t, repo.Sources{GPGKeys: []string{root + "/etc/pki/key"}}, checked(good+"/absent", good)), "has app.")

	dir := t.TempDir()
	takeSnapshot(t, dir, none, checked(good+"/key", good))
	if kept, _ := os.ReadFile(dir + "/base/repodata/repomd.xml.asc"); !bytes.Equal(kept, signature.Bytes()) {
		t.Error("the snapshot lacks the signature")
	}

	// A copy that the user names is held to the hosts' demand too.
	d, keyless := checked("file:///etc/pki/key", good), checked("file:///absent", good)
	at := func(url string) repo.Sources {
		return repo.Sources{Given: []repo.Given{{ID: "base", URL: repo.NewURL(url)}}}
	}
	in := func(files fstest.MapFS) repo.Sources {
		return repo.Sources{Given: []repo.Given{{ID: "base", Dir: saveTo(t, t.TempDir(), files)}}}
	}
	frozen := func(s repo.Sources, defs ...repo.Definition) repo.Sources {
		dir := t.TempDir()
		takeSnapshot(t, dir, s, defs...)
		return repo.Sources{Snapshot: dir}
	}
	mentions(t, outcome(t, at(good), d), "has app.")
	mentions(t, outcome(t, at(unsigned), d), "error:", "signature cannot be had")
	for _, c := range []struct {
		sources repo.Sources
		def     repo.Definition
		want    string
	}{
		{in(signed), d, "<nil>"}, {in(signed), keyless, "--gpg-key"}, {in(forged), d, "fails the check"}, {in(published("app")), d, "has no repodata/repomd.xml.asc"},
		{repo.Sources{Snapshot: dir}, keyless, "<nil>"}, {frozen(in(signed), d), keyless, "<nil>"}, {frozen(at(good)), d, "<nil>"},
		{frozen(at(bad)), d, "fails the check"}, {frozen(in(forged), d), d, "fails the check"}, {frozen(at(unsigned)), d, "has no"},
	} {
		catalog, err := repo.Load(t.Context(), c.sources, []repo.Definition{c.def})
		check(t, err)
		mentions(t, catalog.Doubt(c.def), c.want)
	}
}

func TestDownloadsAreLazyAndKept(t *testing.T) {
	m := startMirror(t, published("app"), nil)
	s, d := repo.Sources{CacheDir: t.TempDir()}, enabledAt("base", m.URL)
	run := func(wantLists bool, repomd, primary, lists int) {
		t.Helper()
		c, err := repo.Load(t.Context(), s, []repo.Definition{d, d})
		if err != nil {
			t.Fatal(err)
		}
		if r, _ := c.Find(d); wantLists {
			if owners, err := r.Owners("/usr/share/app"); len(owners) != 1 {
				t.Errorf("owners: %v, %v", owners, err)
			}
		}
		if got := [3]int{m.asked("repomd.xml"), m.asked("primary.xml"), m.asked("filelists.xml")}; got != [3]int{repomd, primary, lists} {
			t.Errorf("requests so far: %v", got)
		}
	}
	run(false, 1, 1, 0)
	run(true, 2, 1, 1)
	run(true, 3, 1, 1)
	kept, _ := filepath.Glob(s.CacheDir + "/*/*")
	for _, name := range kept {
		if err := os.Remove(name); err != nil || os.WriteFile(name, []byte("damaged"), 0o644) != nil {
			t.Fatal(err)
		}
	}
	run(true, 4, 2, 2)

	s = repo.Sources{CacheDir: t.TempDir(), CacheBytes: 10}
	run(true, 5, 3, 3)
	if kept, _ := filepath.Glob(s.CacheDir + "/*/*"); len(kept) > 0 {
		t.Errorf("the cache is past its bound: %v", kept)
	}
}

func TestFileListsThatFailAreNeverEmpty(t *testing.T) {
	for _, c := range []struct {
		status       int
		skip, absent bool
	}{{404, false, true}, {403, false, false}, {403, true, true}} {
		d := enabledAt("base", startMirror(t, published("app"), func(w http.ResponseWriter, r *http.Request, _ int) bool {
			if path.Base(r.URL.Path) != "filelists.xml" {
				return false
			}
			w.WriteHeader(c.status)
			return true
		}).URL)
		d.SkipIfUnavailable = c.skip
		catalog, err := repo.Load(t.Context(), repo.Sources{}, []repo.Definition{d})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := catalog.All()[0].Owners("/usr/share/app"); err == nil || errors.Is(err, index.ErrNoFileLists) != c.absent {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestInterruptIsNotASkip(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	d := enabledAt("base", startMirror(t, nil, func(_ http.ResponseWriter, r *http.Request, _ int) bool {
		cancel()
		<-r.Context().Done()
		return true
	}).URL)
	d.SkipIfUnavailable = true
	if _, err := repo.Load(ctx, repo.Sources{}, []repo.Definition{d}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestOneMirrorListServesEachArchitectureItsOwn(t *testing.T) {
	top := t.TempDir()
	list, defs := textFile(t, "file://"+top+"/${basearch}\n"), []repo.Definition{}
	for _, arch := range []string{"x86_64", "aarch64"} {
		saveTo(t, top+"/"+arch, published(arch))
		d := repo.Definition{ID: "base", Enabled: true, MirrorList: repo.NewURL("file://" + list)}
		d.SetVariables(map[string]string{"basearch": arch})
		defs = append(defs, d)
	}
	mentions(t, outcome(t, repo.Sources{}, defs[0], defs[1]), "has x86_64.")
	mentions(t, outcome(t, repo.Sources{}, defs[1], defs[0]), "has aarch64.")
	frozen := repo.Sources{Snapshot: t.TempDir()}
	takeSnapshot(t, frozen.Snapshot, repo.Sources{}, defs...)
	mentions(t, outcome(t, frozen, defs[1], defs[0]), "has aarch64.")
	mentions(t, outcome(t, frozen, defs[0], defs[1]), "has x86_64.")
	mentions(t, outcome(t, repo.Sources{}, enabledAt("base", "file://"+top+"/$contentdir")), "error:", "no value for $contentdir")
}

func TestBaseURLMakesUpForAMetalinkOnlyUnderDNF(t *testing.T) {
	yum := enabledAt("base", "file://"+saveTo(t, t.TempDir(), published("app")))
	yum.Metalink = repo.NewURL("file://" + t.TempDir() + "/absent")
	dnf := yum
	dnf.Access.MetalinkOptional = true
	mentions(t, outcome(t, repo.Sources{}, dnf), "has app.")
	mentions(t, outcome(t, repo.Sources{}, dnf, yum), "error:", "absent")
}
