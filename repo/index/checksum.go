package index

import (
	"encoding/hex"
	"strings"
)

// Checksum is a digest with its algorithm. The zero Checksum stands for none.
type Checksum struct {
	Algorithm string // such as sha256
	Hex       string
}

// NewChecksum reads a checksum as metadata gives it, where "sha" means sha1.
func NewChecksum(algorithm, digits string) Checksum {
	if algorithm = strings.ToLower(algorithm); algorithm == "sha" {
		algorithm = "sha1"
	}
	if algorithm == "" || digits == "" {
		return Checksum{}
	}
	return Checksum{algorithm, strings.ToLower(digits)}
}

// SHA256 returns the Checksum of a SHA-256 sum.
func SHA256(sum []byte) Checksum { return Checksum{"sha256", hex.EncodeToString(sum)} }

// IsZero reports whether c stands for none.
func (c Checksum) IsZero() bool { return c == Checksum{} }

// String returns "algorithm:hex", or "" for none.
func (c Checksum) String() string {
	if c.IsZero() {
		return ""
	}
	return c.Algorithm + ":" + c.Hex
}
