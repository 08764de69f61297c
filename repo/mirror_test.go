package repo_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/updrift/updrift/repo"
)

// published returns the files of a repository that has these packages.
func published(names ...string) fstest.MapFS {
	var primary, lists, repomd string
	for _, name := range names {
		id := fmt.Sprintf("%x", sha256.Sum256([]byte(name)))
		const version = `<version epoch="0" ver="1" rel="1"/>`
		primary += fmt.Sprintf(`<package type="rpm"><name>%s</name><arch>noarch</arch>%s<checksum type="sha256" pkgid="YES">%s</checksum><location href="%[1]s.rpm"/><format/></package>`, name, version, id)
		lists += fmt.Sprintf(`<package pkgid="%s" name="%s" arch="noarch">%s<file>/usr/share/%[2]s</file></package>`, id, name, version)
	}
	files := fstest.MapFS{}
	for _, f := range [][2]string{
		{"primary", `<metadata xmlns="http://linux.duke.edu/metadata/common">` + primary + `</metadata>`},
		{"filelists", `<filelists xmlns="http://linux.duke.edu/metadata/filelists">` + lists + `</filelists>`},
		{"other", `<otherdata/>`}, {"updateinfo", `<updates/>`},
	} {
		href := "repodata/" + f[0] + ".xml"
		files[href] = &fstest.MapFile{Data: []byte(f[1])}
		repomd += fmt.Sprintf(`<data type="%s"><checksum type="sha256">%x</checksum><location href="%s"/></data>`, f[0], sha256.Sum256([]byte(f[1])), href)
	}
	files["repodata/repomd.xml"] = &fstest.MapFile{Data: []byte(`<repomd xmlns="http://linux.duke.edu/metadata/repo">` + repomd + `</repomd>`)}
	return files
}

func saveTo(t *testing.T, dir string, files fstest.MapFS) string {
	t.Helper()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func textFile(t *testing.T, text string) string {
	return saveTo(t, t.TempDir(), fstest.MapFS{"f": {Data: []byte(text)}}) + "/f"
}

// misbehaviour may answer the nth request for a file, from 1, in a mirror's place.
type misbehaviour func(w http.ResponseWriter, r *http.Request, nth int) (answered bool)

// testMirror serves files on loopback, and records what it is asked.
type testMirror struct {
	*httptest.Server
	mu       sync.Mutex
	requests []*http.Request
}

func unstartedMirror(t *testing.T, files fstest.MapFS, misbehave misbehaviour) *testMirror {
	m := new(testMirror)
	m.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		m.requests = append(m.requests, r)
		m.mu.Unlock()
		if misbehave == nil || !misbehave(w, r, m.asked(path.Base(r.URL.Path))) {
			http.FileServerFS(files).ServeHTTP(w, r)
		}
	}))
	t.Cleanup(m.Close)
	return m
}

func startMirror(t *testing.T, files fstest.MapFS, misbehave misbehaviour) *testMirror {
	m := unstartedMirror(t, files, misbehave)
	m.Start()
	return m
}

// deadMirror hangs up on everyone.
func deadMirror(t *testing.T) *testMirror {
	return startMirror(t, nil, func(http.ResponseWriter, *http.Request, int) bool { panic(http.ErrAbortHandler) })
}

func (m *testMirror) seen() []*http.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

func (m *testMirror) asked(file string) int {
	return len(slices.DeleteFunc(m.seen(), func(r *http.Request) bool { return path.Base(r.URL.Path) != file }))
}

func enabledAt(id string, urls ...string) repo.Definition {
	d := repo.Definition{ID: id, Enabled: true, Access: repo.Access{Retries: 1}}
	for _, u := range urls {
		d.BaseURLs = append(d.BaseURLs, repo.NewURL(u))
	}
	return d
}

// outcome loads defs, and puts what the first of them gets into words.
func outcome(t *testing.T, s repo.Sources, defs ...repo.Definition) string {
	c, err := repo.Load(t.Context(), s, defs)
	if err != nil {
		return "error: " + err.Error()
	}
	r, err := c.Find(defs[0])
	if err != nil {
		return "unknown: " + err.Error()
	}
	var names []string
	for p := range r.Index().All() {
		names = append(names, p.Name())
	}
	return "has " + strings.Join(names, " ") + "."
}

// mentions wants each part in got, and never the password that the tests plant.
func mentions(t *testing.T, got any, parts ...string) {
	t.Helper()
	text := fmt.Sprint(got)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("got %q, want it to hold %q", text, part)
		}
	}
	if strings.Contains(text, "s3cret") {
		t.Errorf("%q gives a credential away", text)
	}
}
