package repo_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// headerOf makes a header from a NEVRA and facts such as "requires a >= 1" or "file /a".
func headerOf(nevra string, facts ...string) index.Header {
	n, err := index.ParseNEVRA(nevra)
	if err != nil {
		panic(err)
	}
	h := index.Header{NEVRA: n}
	for _, fact := range facts {
		if kind, rest, _ := strings.Cut(fact, " "); kind == "file" {
			h.Files = append(h.Files, rest)
		} else {
			r, _ := index.ParseRelation(kind)
			h.Relations[r] = append(h.Relations[r], capabilityOf(rest))
		}
	}
	return h
}

func capabilityOf(s string) index.Capability {
	c, err := index.ParseCapability(s)
	if err != nil {
		panic(err)
	}
	return c
}

func sampleHeaders() []index.Header {
	app := headerOf("app-2:1.0-1.x86_64", "provides app = 2:1.0-1", "provides a&b<c>", "requires lib >= 1", "requires lib < 3",
		"requires (x or y >= 2)", "conflicts rival <= 1-1", "obsoletes old > 0.1", "file /usr/bin/app", "file /usr/share/app/é & co", "file /usr/share/both",
		"recommends extra", "suggests doc > 1", "supplements (lib and (lang-en or lang-fr))", "enhances shell")
	app.Vendor, app.BuildTime = "A & B, Inc.", 1700000000
	app.SourceRPM, app.Size = "app-1.0-1.src.rpm", 5<<30
	return []index.Header{
		app,
		headerOf("lib-2-1.x86_64", "provides lib = 2-1", "provides libz.so.1()(64bit)", "file /usr/lib64/libz.so.1", "file /usr/share/both"),
		headerOf("lib-1-1.i686", "provides lib = 1-1", "provides libz.so.1", "file /usr/lib/libz.so.1", "file /usr/share/app/"),
	}
}

func texts[T fmt.Stringer](items []T) []string {
	var out []string
	for _, item := range items {
		out = append(out, item.String())
	}
	return out
}

func wantList[T fmt.Stringer](t *testing.T, got []T, want ...string) {
	t.Helper()
	if fmt.Sprintf("%q", texts(got)) != fmt.Sprintf("%q", want) {
		t.Errorf("got %q, want %q", texts(got), want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contentOf(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func writeTo(t testing.TB, path string, data []byte) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, data, 0o644))
}

func mustOpen(t testing.TB, dir string, cache *repo.Cache) *index.Repository {
	t.Helper()
	r, err := repo.OpenCached("test", dir, cache)
	check(t, err)
	return r
}

// allFiles returns the regular files of each package, where it has a list.
func allFiles(t testing.TB, r *index.Repository) [][]string {
	t.Helper()
	var all [][]string
	for p := range r.Index().All() {
		files, err := r.Files(p)
		if !errors.Is(err, index.ErrNoFileLists) {
			check(t, err)
		}
		all = append(all, files)
	}
	return all
}
