package metadata

import (
	"bufio"
	"fmt"
	"io"

	"github.com/updrift/updrift/repo/unpack"
)

// MaxSize is the limit on the size of a metadata file, before and after decompression.
const MaxSize = 4 << 30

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
		in := bufio.NewReaderSize(raw, 64<<10)
		plain, err := unpack.Reader(in)
		if err != nil {
			return err
		} else if plain == nil {
			return parse(in)
		}
		err = parse(&capped{r: plain})
		_ = plain.Close() // it only repeats an error of Read
		return err
	})
}
