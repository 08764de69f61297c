package repo

import (
	"fmt"
	"hash/crc32"
	"io"
	"path/filepath"
	"time"

	"github.com/updrift/updrift/repo/internal/diskcache"
	"github.com/updrift/updrift/repo/internal/flat"
	"github.com/updrift/updrift/repo/internal/metadata"
)

// defaultCacheBytes is the bound on a cache that is given none.
const defaultCacheBytes = 2 << 30

// metadataCache keeps parsed metadata on disk. It changes how long loading takes, never what
// it returns, and several processes may share it. A nil cache keeps nothing.
// What is read from it stays mapped into memory until the process ends.
type metadataCache struct {
	dir diskcache.Dir
	now func() time.Time
}

// newCache returns a cache in the subdirectory "index" of dir, which is made when
// first needed. It holds at most maxBytes, or defaultCacheBytes if that is not
// positive. With an empty dir, newCache returns nil.
func newCache(dir string, maxBytes int64) *metadataCache {
	if dir == "" {
		return nil
	}
	if maxBytes <= 0 {
		maxBytes = defaultCacheBytes
	}
	return &metadataCache{diskcache.Dir{Path: filepath.Join(dir, "index"), MaxBytes: maxBytes}, time.Now}
}

// arrays is a pointer to something that the cache can hold.
type arrays[T any] interface {
	*T
	flat.Arrays
}

// throughCache returns what parse makes of a file, or once made of the same bytes.
//
// An entry records a fingerprint of the bytes that passed the checksum, and is used
// only if the file still has it: that finds damage in a fraction of the checksum's
// time. Any other file goes to parse, and fails just as it would with no cache.
func throughCache[T any, P arrays[T]](c *metadataCache, f form, parse func(metadata.File, io.Reader) (P, error)) (P, error) {
	key := fmt.Sprintf("%d %s %q", flat.FormatVersion, f.Type, f.Checksum) + f.extract
	result := P(new(T))
	if c != nil && c.dir.Load(key, func(e diskcache.Entry) bool { return c.stillHas(f, e.Source) && flat.Restore(result, e.Sections) }) {
		return result, nil
	}
	stamp := c.stampOf(f)
	source, err := f.fingerprint(func(r io.Reader) (err error) {
		result, err = parse(f.File, r)
		return err
	})
	if err == nil && c != nil {
		c.dir.Store(key, diskcache.Entry{Source: source, Sections: flat.Sections(result)})
		c.dir.Vouch(stamp, source)
	}
	return result, err
}

// stillHas reports whether a file has a fingerprint. It is read unless nothing has written to it since it last was.
func (c *metadataCache) stillHas(f form, fingerprint uint64) bool {
	if f.path == "" {
		return true // a download is fetched once for its checksum, and the entry is all that is needed of it
	}
	stamp := c.stampOf(f)
	if c.dir.Vouches(stamp, fingerprint) {
		return true
	}
	got, err := f.fingerprint(func(r io.Reader) error {
		_, err := io.CopyBuffer(struct{ io.Writer }{io.Discard}, io.LimitReader(r, metadata.MaxSize+1), make([]byte, 128<<10))
		return err
	})
	if err != nil || got != fingerprint {
		return false
	}
	c.dir.Vouch(stamp, fingerprint)
	return true
}

func (c *metadataCache) stampOf(f form) diskcache.Stamp {
	if c == nil || f.path == "" {
		return diskcache.Stamp{}
	}
	return diskcache.StampOf(f.path, f.Checksum.Hex, c.now())
}

// fingerprint opens f, and returns the CRC-32C of what use reads from it.
func (f form) fingerprint(use func(io.Reader) error) (uint64, error) {
	content, err := f.open()
	if err != nil {
		return 0, &openError{err}
	}
	defer func() { _ = content.Close() }()
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	err = use(io.TeeReader(content, sum))
	return uint64(sum.Sum32()), err
}
