package repo_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

func cacheEntries(dir string) []string {
	entries, _ := filepath.Glob(filepath.Join(dir, "index", "*"))
	return entries
}

func TestCacheIsUsed(t *testing.T) {
	dir, cacheDir := sampleDir(t), t.TempDir()
	wantSample(t, mustOpen(t, dir, repo.NewCache(cacheDir, 0)))
	entries := cacheEntries(cacheDir)
	if len(entries) != 2 {
		t.Fatalf("entries %v, want an index and file lists", entries)
	}
	for _, entry := range entries {
		before, _ := os.Stat(entry)
		wantSample(t, mustOpen(t, dir, repo.NewCache(cacheDir, 0)))
		if after, _ := os.Stat(entry); !os.SameFile(before, after) {
			t.Errorf("%s was written again", entry)
		}
	}
}

// Two repositories have the same file lists, and require different paths from them.
func TestRequiredPathsAreCachedApart(t *testing.T) {
	owners := []index.Header{
		headerOf("a-1-1.noarch", "file /opt/a"), headerOf("idle-1-1.noarch", "file /opt/idle"),
		headerOf("b-1-1.noarch", "file /opt/b"), headerOf("b-2-1.noarch", "file /opt/b"),
	}
	cacheDir := t.TempDir()
	for i, path := range []string{"/opt/a", "/opt/b", "/opt/none"} {
		dir := repotest.WriteFiles(t, t.TempDir(), map[string][]byte{
			"primary.xml":   repotest.Primary(append(slices.Clone(owners), headerOf("user-1-1.noarch", "requires "+path))),
			"filelists.xml": repotest.FileLists(owners),
		})
		want, err := mustOpen(t, dir, nil).Owners(path)
		check(t, err)
		for _, state := range []string{"cold", "warm"} {
			got, err := mustOpen(t, dir, repo.NewCache(cacheDir, 0)).Owners(path)
			if err != nil || fmt.Sprint(got) != fmt.Sprint(want) || len(got) != (i+1)%3 {
				t.Errorf("%s, %s: owners %v, %v; want %v", path, state, got, err, want)
			}
		}
		if entries := cacheEntries(cacheDir); len(entries) != 2*(i+1) {
			t.Errorf("entries %v, want an index and an extract for each repository", entries)
		}
	}
}

func TestDamagedCacheChangesNothing(t *testing.T) {
	dir, cacheDir, otherDir := sampleDir(t), t.TempDir(), t.TempDir()
	cache := repo.NewCache(cacheDir, 0)
	wantSample(t, mustOpen(t, dir, cache))
	mustOpen(t, repotest.Write(t, t.TempDir(), sampleHeaders()[:1]), repo.NewCache(otherDir, 0))
	for _, damage := range []func([]byte) []byte{
		func([]byte) []byte { return nil },
		func([]byte) []byte { return contentOf(t, cacheEntries(otherDir)[0]) },
		func(b []byte) []byte { return b[:len(b)-8] },
		func(b []byte) []byte { return append(b, 0) },
		func(b []byte) []byte { b[41]++; return b },
		func(b []byte) []byte { b[len(b)/2]++; return b },
		replacing("libz", "libq"),
	} {
		for _, entry := range cacheEntries(cacheDir) {
			editFile(t, entry, damage)
		}
		wantSample(t, mustOpen(t, dir, cache))
	}
}

func TestCacheFollowsTheRepository(t *testing.T) {
	dir, cache := repotest.Write(t, t.TempDir(), sampleHeaders()[:1]), repo.NewCache(t.TempDir(), 0)
	allFiles(t, mustOpen(t, dir, cache))
	wantSample(t, mustOpen(t, repotest.Write(t, dir, sampleHeaders()), cache))
}

func TestUnwritableCache(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	writeTo(t, file, nil)
	wantSample(t, mustOpen(t, sampleDir(t), repo.NewCache(file, 0)))
}

func TestCacheSharedConcurrently(t *testing.T) {
	dir, cacheDir := sampleDir(t), t.TempDir()
	shared := mustOpen(t, dir, nil)
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			// Every other cache has no room, and so evicts what the rest are using.
			wantSample(t, mustOpen(t, dir, repo.NewCache(cacheDir, int64(i%2))))
			wantSample(t, shared)
		})
	}
	wg.Wait()
}

func TestCacheEvictsTheLeastRecentlyUsed(t *testing.T) {
	cacheDir := t.TempDir()
	open := func(nevra string, maxBytes int64) {
		mustOpen(t, repotest.Write(t, t.TempDir(), []index.Header{headerOf(nevra)}), repo.NewCache(cacheDir, maxBytes))
	}
	open("a-1-1.noarch", 0)
	used := cacheEntries(cacheDir)[0]
	open("b-1-1.noarch", 0)
	abandoned := filepath.Join(cacheDir, "index", ".0.index123")
	writeTo(t, abandoned, nil)
	for _, entry := range cacheEntries(cacheDir) {
		check(t, os.Chtimes(entry, time.Time{}, time.Unix(1e9, 0)))
	}
	open("a-1-1.noarch", 0)
	open("c-1-1.noarch", 2*int64(len(contentOf(t, used))))
	if _, err := os.Stat(used); err != nil || len(cacheEntries(cacheDir)) != 2 {
		t.Errorf("entries %v, want %s and the newest", cacheEntries(cacheDir), used)
	}
}

// A large file that has not changed is not read again, and no change gets past that.
func TestDamageBehindAnOldDateIsCaught(t *testing.T) {
	padded := append(repotest.Primary(sampleHeaders()), bytes.Repeat([]byte(" "), 1<<20)...)
	dir, cacheDir := repotest.WriteFiles(t, t.TempDir(), map[string][]byte{"primary.xml": padded}), t.TempDir()
	cache, path := repo.NewCache(cacheDir, 0).InAMinute(), filepath.Join(dir, "repodata/primary.xml")
	mustOpen(t, dir, cache)
	mustOpen(t, dir, cache)
	if entries := cacheEntries(cacheDir); len(entries) != 2 {
		t.Fatalf("entries %v, want an index and a stamp", entries)
	}
	before, err := os.Stat(path)
	check(t, err)
	time.Sleep(20 * time.Millisecond) // past a tick of the file system's clock
	editFile(t, path, replacing("libz", "libq"))
	check(t, os.Chtimes(path, before.ModTime(), before.ModTime()))
	_, err = repo.OpenCached("test", dir, cache)
	wantError(t, err, "wrong checksum")
}

func TestManyPathsAreFoundAsFewAre(t *testing.T) {
	headers := []index.Header{headerOf("all-1-1.noarch"), headerOf("even-1-1.noarch")}
	for i := range 600 {
		for h := range 2 - i%2 {
			headers[h].Files = append(headers[h].Files, fmt.Sprintf("/opt/%d/%d", i/7, i%7))
		}
	}
	r := mustOpen(t, repotest.Write(t, t.TempDir(), headers), nil)
	for i, path := range headers[0].Files {
		if owners, err := r.Owners(path); err != nil || len(owners) != 2-i%2 {
			t.Fatalf("%s: owners %v, %v", path, owners, err)
		}
	}
}

func TestTooManyVersionsOfAProvideAreRefused(t *testing.T) {
	var facts []string
	for i := range 1001 {
		facts = append(facts, fmt.Sprint("provides x = ", i))
	}
	_, err := repotest.Open("base", repotest.Write(t, t.TempDir(), []index.Header{headerOf("a-1-1.noarch", facts...)}))
	wantError(t, err, `a provides "x" at more than the limit of 1000 versions`)
}
