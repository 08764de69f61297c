package flat

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Sum returns a SHA-256 of the packages' identities, checksums and relations.
// No order counts, and nor does a duplicate.
func (t *Table) Sum() []byte {
	if len(t.sum) > 0 {
		return t.sum
	}
	var text []byte
	spell := func(parts ...Str) {
		text = text[:0]
		for _, s := range parts {
			text = append(append(text, t.Strings.At(s)...), 0)
		}
	}
	deps := make([]uint64, len(t.Deps))
	for i, d := range t.Deps {
		spell(d.Name, d.Epoch, d.Version, d.Release)
		deps[i] = xxhash.Sum64(text) + uint64(d.Op)
	}
	sums := make([][sha256.Size]byte, len(t.Packages))
	for i := range t.Packages {
		p := &t.Packages[i]
		var relations uint64
		for l := range Files {
			for _, dep := range t.List(uint32(i), l) {
				relations += deps[dep] * uint64(2*l+1)
			}
		}
		spell(p.Name, p.Epoch, p.Version, p.Release, p.Arch, p.PkgID)
		text = binary.BigEndian.AppendUint64(text, relations)
		sums[i] = sha256.Sum256(text)
	}
	slices.SortFunc(sums, func(a, b [sha256.Size]byte) int { return bytes.Compare(a[:], b[:]) })
	all := sha256.New()
	for i := range slices.Compact(sums) {
		all.Write(sums[i][:])
	}
	return all.Sum(nil)
}

// KeepSum stores Sum's result in a table that is not yet shared, so that the cache has it.
func (t *Table) KeepSum() { t.sum = t.Sum() }
