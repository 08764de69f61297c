// Package diskcache keeps arrays in files that are mapped back into memory. It
// reports no errors: whatever goes wrong is a miss, which costs only time.
package diskcache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"time"
)

// An entry is a file of these parts, each padded to 8 bytes. Numbers are 64 bits in
// the machine's byte order, so that another kind of machine sees a wrong sum.
//
//	the SHA-256 of the key
//	the fingerprint of the source
//	for each section, its length and its bytes
//	the CRC-32C of all the above
const (
	suffix   = ".index"
	wordSize = 8
	headSize = sha256.Size + wordSize
)

// Dir is a directory of entries, which several processes may share.
type Dir struct {
	Path     string
	MaxBytes int64
}

// Entry is what is kept under a key.
type Entry struct {
	Source   uint64 // the fingerprint of what the sections were made from
	Sections [][]byte
}

func (d Dir) file(key [sha256.Size]byte) string {
	return filepath.Join(d.Path, hex.EncodeToString(key[:16])+suffix)
}

// Load offers an intact entry to accept, and reports whether that took it. The
// sections of an accepted entry stay mapped, read-only, for the life of the process.
func (d Dir) Load(key string, accept func(Entry) bool) bool {
	sum := sha256.Sum256([]byte(key))
	data, err := mapFile(d.file(sum))
	if err != nil {
		return false
	}
	if e, ok := decode(data, sum); !ok || !accept(e) {
		unmap(data)
		return false
	}
	_ = os.Chtimes(d.file(sum), time.Time{}, time.Now()) // marks it as recently used
	return true
}

func decode(data []byte, key [sha256.Size]byte) (e Entry, ok bool) {
	end := len(data) - wordSize
	if end < headSize || end%wordSize != 0 || !bytes.HasPrefix(data, key[:]) ||
		uint64(crc32.Checksum(data[:end], crc32.MakeTable(crc32.Castagnoli))) != binary.NativeEndian.Uint64(data[end:]) {
		return e, false
	}
	e.Source = binary.NativeEndian.Uint64(data[sha256.Size:])
	for rest := data[headSize:end]; len(rest) > 0; {
		n := binary.NativeEndian.Uint64(rest)
		if rest = rest[wordSize:]; n > uint64(len(rest)) {
			return e, false
		}
		e.Sections = append(e.Sections, rest[:n:n])
		rest = rest[int(n)+padding(int(n)):]
	}
	return e, true
}

func padding(n int) int { return -n & (wordSize - 1) }

// Store writes an entry, unless it alone would exceed the bound, and then evicts.
// An entry is only ever replaced by renaming, so a mapped one never changes.
func (d Dir) Store(key string, e Entry) {
	defer d.evict()
	sum := sha256.Sum256([]byte(key))
	parts := [][]byte{sum[:], binary.NativeEndian.AppendUint64(nil, e.Source)}
	size := int64(headSize + wordSize)
	for _, s := range e.Sections {
		parts = append(parts, binary.NativeEndian.AppendUint64(nil, uint64(len(s))), s, make([]byte, padding(len(s))))
		size += int64(wordSize + len(s) + padding(len(s)))
	}
	if size > d.MaxBytes || os.MkdirAll(d.Path, 0o700) != nil {
		return
	}
	file, err := d.pending(d.file(sum))
	if err != nil {
		return
	}
	defer func() { _ = file.Cleanup() }()
	if write(file, parts) == nil {
		_ = file.CloseAtomicallyReplace()
	}
}

func write(w io.Writer, parts [][]byte) error {
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	for _, part := range parts {
		if _, err := io.MultiWriter(w, sum).Write(part); err != nil {
			return err
		}
	}
	return binary.Write(w, binary.NativeEndian, uint64(sum.Sum32()))
}
