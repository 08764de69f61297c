// Package unpack undoes the compression of metadata, listings and archives.
//
// It is exported only because the inventory needs it. Its names change in any release.
package unpack

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

const maxZstdWindow = 128 << 20 // what the zstd program accepts by default

// Reader returns the content of gzip, bzip2, xz or zstd data, and nil for anything
// else, of which it consumes nothing. It goes by the first bytes, since names mislead.
func Reader(r *bufio.Reader) (io.ReadCloser, error) {
	head, _ := r.Peek(6) // a read error recurs later
	is := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }
	switch {
	case is("\x1f\x8b"):
		return gzip.NewReader(r)
	// Text may start with these letters too, so the start of a block or of the end must follow.
	case is("BZh") && (bytes.HasSuffix(head, []byte("1A")) || bytes.HasSuffix(head, []byte("\x17r"))):
		return io.NopCloser(bzip2.NewReader(r)), nil
	case is("\xfd7zXZ\x00"):
		plain, err := xz.NewReader(r)
		return io.NopCloser(plain), err
	case is("\x28\xb5\x2f\xfd"):
		plain, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, err
		}
		return plain.IOReadCloser(), nil
	case is("\x00ZCK1"):
		return nil, errors.New("zchunk compression is not read; unzck unpacks it")
	}
	return nil, nil
}
