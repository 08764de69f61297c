// Package text turns files, as editors and shells save them, into UTF-8.
package text

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode drops a byte-order mark and decodes the encoding that it names.
// Without a mark, bytes pass through as they are.
func Decode(raw []byte) string {
	// The decoders replace what is malformed, so they cannot fail.
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return string(decoded)
}

// ReadFile returns a file's bytes, undecoded, and refuses more than limit of them.
func ReadFile(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	tooLarge := fmt.Errorf("%s: larger than the limit of %d MiB", path, limit>>20)
	if info, err := f.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	raw, err := io.ReadAll(io.LimitReader(f, limit+1))
	if int64(len(raw)) > limit {
		return nil, tooLarge
	}
	return raw, err
}
