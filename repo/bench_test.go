package repo_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/klauspost/compress/gzip"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// benchRepository returns the directory in UPDRIFT_BENCH_REPO, or a small made-up one.
func benchRepository(b *testing.B) string {
	if dir := os.Getenv("UPDRIFT_BENCH_REPO"); dir != "" {
		return dir
	}
	var headers []index.Header
	for i := range 3000 {
		facts := []string{fmt.Sprintf("provides lib%d.so", i/6), fmt.Sprintf("file /usr/bin/p%d", i/6)}
		for j := range 20 {
			facts = append(facts, fmt.Sprintf("requires lib%d.so", i/6*j%500), fmt.Sprintf("file /usr/share/p%d/%d", i/6, j))
		}
		headers = append(headers, headerOf(fmt.Sprintf("p%d-%d-1.x86_64", i/6, i%6), facts...))
	}
	return repotest.Write(b, b.TempDir(), headers)
}

// measure also reports CPU time, since loading uses more than one thread.
func measure(b *testing.B, work func()) {
	cpu := func() float64 {
		var u syscall.Rusage
		check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &u))
		return float64(u.Utime.Nano()+u.Stime.Nano()) / 1e6
	}
	b.ReportAllocs()
	start := cpu()
	for b.Loop() {
		work()
	}
	b.ReportMetric((cpu()-start)/float64(b.N), "cpu-ms/op")
}

// BenchmarkGunzip is the floor for BenchmarkOpenCold.
func BenchmarkGunzip(b *testing.B) {
	files, _ := filepath.Glob(filepath.Join(benchRepository(b), "repodata/*primary.xml.gz"))
	if len(files) == 0 {
		b.Skip("the repository has no primary.xml.gz")
	}
	measure(b, func() {
		f, err := os.Open(files[0])
		check(b, err)
		r, err := gzip.NewReader(bufio.NewReaderSize(f, 64<<10))
		check(b, err)
		_, err = io.Copy(io.Discard, r)
		check(b, err)
		check(b, f.Close())
	})
}

func BenchmarkOpenCold(b *testing.B) {
	dir := benchRepository(b)
	measure(b, func() { mustOpen(b, dir, repo.NewCache(b.TempDir(), 0)) })
}

func BenchmarkOpenWarm(b *testing.B) {
	dir, cache := benchRepository(b), repo.NewCache(b.TempDir(), 0)
	mustOpen(b, dir, cache)
	measure(b, func() { mustOpen(b, dir, cache) })
}

func openWithFileLists(b *testing.B, dir string, cache *repo.Cache) {
	r := mustOpen(b, dir, cache)
	files, err := r.Files(r.Index().At(0))
	if err != nil || len(files) == 0 {
		b.Skip("the first package has no files: ", err)
	}
	_, err = r.Owners(files[len(files)-1])
	check(b, err)
}

func BenchmarkOpenWithFileListsCold(b *testing.B) {
	dir := benchRepository(b)
	measure(b, func() { openWithFileLists(b, dir, repo.NewCache(b.TempDir(), 0)) })
}

func BenchmarkOpenWithFileListsWarm(b *testing.B) {
	dir, cache := benchRepository(b), repo.NewCache(b.TempDir(), 0)
	openWithFileLists(b, dir, cache)
	measure(b, func() { openWithFileLists(b, dir, cache) })
}

// BenchmarkSetProviders looks up every requirement of a host of about 600 packages.
func BenchmarkSetProviders(b *testing.B) {
	idx := mustOpen(b, benchRepository(b), nil).Index()
	var pkgs []index.Package
	for i := 0; i < idx.Len(); i += idx.Len()/600 + 1 {
		pkgs = append(pkgs, idx.At(i))
	}
	measure(b, func() {
		set := index.NewSet(pkgs)
		for _, p := range pkgs {
			for _, need := range p.Requires() {
				set.Providing(need.Name)
			}
		}
	})
}

func BenchmarkCompareVersions(b *testing.B) {
	for b.Loop() {
		index.CompareVersions("1.git.0.db0eaa8.el7", "1.git.0.db0eaa8.el7_9")
	}
}
