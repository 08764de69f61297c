package repo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	"github.com/updrift/updrift/repo/index"
	"github.com/updrift/updrift/repo/internal/flat"
	"github.com/updrift/updrift/repo/internal/metadata"
)

// parsed is what the cache keeps of a repository's modules, groups or errata.
type parsed[T any] struct {
	Content T
	Sum     index.Checksum
}

// lazily reads the first of files that is at hand, through the cache.
func lazily[T any](cache *metadataCache, files []metadata.File, formsOf func(metadata.File) []form, parse func(io.Reader) (T, error)) index.Lazy[T] {
	if len(files) == 0 {
		return nil
	}
	record := func(f metadata.File, content io.Reader) (r *flat.Record, err error) {
		err = f.Read(content, func(text io.Reader) error {
			sum := sha256.New()
			value, err := parse(io.TeeReader(text, sum))
			r = flat.NewRecord(parsed[T]{value, index.SHA256(sum.Sum(nil))})
			return err
		})
		return r, err
	}
	return func() (T, index.Checksum, error) {
		var p parsed[T]
		r, _, err := readFirst(cache, files, cachedAs(formsOf, flat.Layout[parsed[T]]()), record)
		if errors.Is(err, errAbsent) {
			err = fmt.Errorf("repomd.xml lists %s, which is %w; fetch the metadata again", hrefs(files), index.ErrNotAtHand)
		} else if err == nil {
			p = flat.ValueOf[parsed[T]](r)
		}
		return p.Content, p.Sum, err
	}
}
