package diskcache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// abandonedAfter is the age at which a temporary file is taken for that of a killed process.
const abandonedAfter = time.Hour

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
		case strings.HasPrefix(f.Name(), ".") && time.Since(info.ModTime()) > abandonedAfter:
			_ = os.Remove(filepath.Join(d.Path, f.Name()))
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
