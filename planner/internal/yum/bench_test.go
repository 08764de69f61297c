//go:build unix

package yum_test

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/updrift/updrift/fixtures/testdata/repotest"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/planner/internal/yum"
	"github.com/updrift/updrift/repo/index"
)

// BenchmarkResolve needs UPDRIFT_BENCH_DIR: a directory with a repository in repo/, and
// a list of older builds from it in installed.txt.
func BenchmarkResolve(b *testing.B) {
	dir := os.Getenv("UPDRIFT_BENCH_DIR")
	if dir == "" {
		b.Skip("UPDRIFT_BENCH_DIR does not name a repository and a host")
	}
	content := must(repotest.Open("big", filepath.Join(dir, "repo")))
	host := loadHost(filepath.Join(dir, "installed.txt"), content.Index())
	host.Repos = []txn.Repo{enabled(content)}
	empty := host
	empty.Installed = index.NewSet(nil)
	everything := []string{"install"}
	for _, p := range host.Installed.Packages() {
		everything = append(everything, p.Name())
	}
	view := yum.New().View(host, nil)
	names := everything[1:]
	one := view.Updates(names[slices.IndexFunc(names, func(name string) bool { return len(view.Updates(name)) > 0 })])[0]

	for _, c := range []struct {
		name    string
		host    txn.Host
		args    []string
		options txn.Options
	}{
		{"install-all", empty, everything, txn.Options{}},
		{"update-all", host, []string{"update"}, txn.Options{}},
		{"install-one", host, []string{"install", one.String()}, txn.Options{}},
		{"install-glob", host, []string{"install", one.Name() + "-" + one.EVR().Version + "*"}, txn.Options{}},
	} {
		b.Run(c.name, func(b *testing.B) {
			command := must(yum.New().Parse(c.args))
			r := must(resolve(c.host, command, c.options)) // reads the file lists
			b.ReportAllocs()
			before := cpuTime(b)
			for b.Loop() {
				must(resolve(c.host, command, c.options))
			}
			b.ReportMetric((cpuTime(b)-before).Seconds()*1000/float64(b.N), "cpu-ms/op")
			b.ReportMetric(float64(len(r.Changes)), "changes")
			b.ReportMetric(float64(yum.Reruns(c.host, command)), "reruns")
		})
	}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
