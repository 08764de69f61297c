package metadata

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"strings"
)

// Checksum is a digest as repomd.xml gives it.
type Checksum struct {
	Type string `xml:"type,attr"`
	Hex  string `xml:",chardata"`
}

func (c Checksum) tidy() Checksum {
	return Checksum{strings.ToLower(strings.TrimSpace(c.Type)), strings.ToLower(strings.TrimSpace(c.Hex))}
}

// New returns a hash of c's type, provided that c.Hex could be one of its sums.
func (c Checksum) New() (hash.Hash, error) {
	var h hash.Hash
	switch c.Type {
	case "":
		return nil, errors.New("repomd.xml gives no checksum for it")
	case "md5":
		h = md5.New()
	case "sha", "sha1":
		h = sha1.New()
	case "sha224":
		h = sha256.New224()
	case "sha256":
		h = sha256.New()
	case "sha384":
		h = sha512.New384()
	case "sha512":
		h = sha512.New()
	default:
		return nil, fmt.Errorf("repomd.xml gives it a checksum of the unknown type %.20q", c.Type)
	}
	if sum, err := hex.DecodeString(c.Hex); err != nil || len(sum) != h.Size() {
		return nil, fmt.Errorf("repomd.xml gives it a malformed %s checksum", c.Type)
	}
	return h, nil
}

// Verify reads r to its end, and fails unless that was f's content.
func (f File) Verify(r io.Reader) error {
	return f.verified(r, func(io.Reader) error { return nil })
}

// verified lets use read from r, and then checks all of r. A wrong checksum takes
// precedence over use's error, of which it is the likely cause.
func (f File) verified(r io.Reader, use func(io.Reader) error) error {
	h, err := f.Checksum.New()
	if err != nil {
		return err
	}
	raw := &capped{r: io.TeeReader(r, h)}
	useErr := use(raw)
	if _, err := io.Copy(io.Discard, raw); err != nil {
		return err
	}
	switch got := hex.EncodeToString(h.Sum(nil)); {
	case got == f.Checksum.Hex:
		return useErr
	case raw.n < f.Size:
		return fmt.Errorf("truncated: it has %d of the %d bytes that repomd.xml lists, and the wrong checksum; fetch the metadata again", raw.n, f.Size)
	default:
		return fmt.Errorf("wrong checksum: its %s is %s, and repomd.xml lists %s; the file is truncated, damaged or of another date, so fetch the metadata again",
			f.Checksum.Type, got, f.Checksum.Hex)
	}
}
