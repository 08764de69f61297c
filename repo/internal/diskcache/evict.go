package diskcache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
)

// pending starts a file under a temporary name. Its lock tells it from what a killed process left.
func (d Dir) pending(path string) (*renameio.PendingFile, error) {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(d.Path), renameio.WithPermissions(0o644))
	if err == nil {
		_ = syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
	}
	return file, err
}

// removeAbandoned may now and then meet a file just before it is locked or renamed, which costs its writer the entry.
func removeAbandoned(path string) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	if !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		_ = os.Remove(path)
	}
	_ = file.Close()
}

// evict removes the least recently used entries until the rest fit. A process
// that has one of them mapped keeps it.
func (d Dir) evict() {
	files, _ := os.ReadDir(d.Path)
	var entries []fs.FileInfo
	for _, f := range files {
		info, err := f.Info()
		switch {
		case err != nil || !info.Mode().IsRegular() || !strings.Contains(f.Name(), suffix):
		case strings.HasSuffix(f.Name(), suffix):
			entries = append(entries, info)
		case strings.HasPrefix(f.Name(), "."):
			removeAbandoned(filepath.Join(d.Path, f.Name()))
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, e := range entries {
		if total += e.Size(); total > d.MaxBytes {
			_ = os.Remove(filepath.Join(d.Path, e.Name()))
		}
	}
}
