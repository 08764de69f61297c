package diskcache

import (
	"crypto/sha256"
	"io"
	"os"
	"time"
)

// OpenFile returns the file that StoreFile kept under key, at its start, or nil
// if there is none or check, which reads it, refuses it.
func (d Dir) OpenFile(key string, check func(io.Reader) error) *os.File {
	path := d.file(sha256.Sum256([]byte(key)))
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	if err = check(file); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		_ = file.Close()
		return nil
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // marks it as recently used
	return file
}

// StoreFile keeps a plain copy of a download. It counts against the same bound
// as the other entries, and is evicted with them.
func (d Dir) StoreFile(key string, source *os.File) {
	defer d.evict()
	info, err := source.Stat()
	if err != nil || info.Size() > d.MaxBytes || os.MkdirAll(d.Path, 0o700) != nil {
		return
	}
	file, err := d.pending(d.file(sha256.Sum256([]byte(key))))
	if err != nil {
		return
	}
	defer func() { _ = file.Cleanup() }()
	if _, err := io.Copy(file, io.NewSectionReader(source, 0, info.Size())); err == nil {
		_ = file.CloseAtomicallyReplace()
	}
}
