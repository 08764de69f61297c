package metadata

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// MaxSize is the limit on the size of a metadata file, before and after decompression.
const MaxSize = 4 << 30

const maxZstdWindow = 128 << 20 // what the zstd program accepts by default

// capped counts what is read, and fails past MaxSize.
type capped struct {
	r io.Reader
	n int64
}

func (c *capped) Read(p []byte) (int, error) {
	if c.n > MaxSize {
		return 0, fmt.Errorf("larger than the limit of %d GiB", MaxSize>>30)
	}
	n, err := c.r.Read(p)
	c.n += int64(n)
	return n, err
}

// Read streams f's decompressed content from r to parse. What parse made may be
// used only if Read succeeds, since the checksum is known last.
func (f File) Read(r io.Reader, parse func(io.Reader) error) error {
	return f.verified(r, func(raw io.Reader) error {
		plain, err := decompress(bufio.NewReaderSize(raw, 64<<10))
		if err != nil {
			return err
		}
		err = parse(&capped{r: plain})
		_ = plain.Close() // it only repeats an error of Read
		return err
	})
}

// decompress goes by content, not by name, so that a checksum alone identifies the result.
func decompress(r *bufio.Reader) (io.ReadCloser, error) {
	magic, _ := r.Peek(6) // a read error recurs below
	is := func(prefix string) bool { return bytes.HasPrefix(magic, []byte(prefix)) }
	switch {
	case is("\x1f\x8b"):
		return gzip.NewReader(r)
	case is("BZh"):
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
		return nil, errors.New("zchunk compression is not read")
	}
	return io.NopCloser(r), nil
}
