// Package rpmhdr reads rpm headers through cavaliergopher/rpm, which wants a whole
// package file and trusts the counts in it.
package rpmhdr

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/cavaliergopher/rpm"
)

// MaxSize is the limit on the size of a header.
const MaxSize = 32 << 20

const (
	leadSize    = 96
	leadMagic   = "\xed\xab\xee\xdb"
	headerMagic = "\x8e\xad\xe8\x01\x00\x00\x00\x00"
	countsSize  = 8  // a blob begins with its number of entries and the size of its data
	entrySize   = 16 // tag, type, offset, count
)

// ErrDamaged means that a header contradicts itself.
var ErrDamaged = errors.New("the rpm header is truncated or damaged")

// Parse decodes the wanted tags of a blob: a header without its magic, as the rpm
// database stores it.
func Parse(blob []byte, wanted []int) (*rpm.Header, error) {
	if len(blob) < countsSize {
		return nil, ErrDamaged
	}
	indexSize, dataSize, err := sizes(blob)
	if err != nil {
		return nil, err
	}
	if countsSize+indexSize+dataSize > len(blob) {
		return nil, ErrDamaged
	}
	var index []byte
	var values int64
	for entry := range slices.Chunk(blob[countsSize:][:indexSize], entrySize) {
		if slices.Contains(wanted, int(binary.BigEndian.Uint32(entry))) {
			index = append(index, entry...)
			values += int64(binary.BigEndian.Uint32(entry[12:]))
		}
	}
	// The library allocates by the counts before it looks at the data.
	if values > int64(dataSize) || len(index) > entrySize*len(wanted) {
		return nil, ErrDamaged
	}
	return decode(index, blob[countsSize+indexSize:][:dataSize])
}

func sizes(counts []byte) (index, data int, err error) {
	i, d := entrySize*int64(binary.BigEndian.Uint32(counts)), int64(binary.BigEndian.Uint32(counts[4:]))
	if i+d > MaxSize {
		return 0, 0, fmt.Errorf("the rpm header is damaged, or larger than the limit of %d MiB", MaxSize>>20)
	}
	return int(i), int(d), nil
}

// decode puts a header behind a made-up lead and an empty signature.
func decode(index, data []byte) (h *rpm.Header, err error) {
	defer func() {
		if recover() != nil { // the library indexes past the data of some damaged headers
			h, err = nil, ErrDamaged
		}
	}()
	head := make([]byte, leadSize)
	copy(head, leadMagic+"\x03")
	head = append(append(head, headerMagic...), make([]byte, countsSize)...)
	head = binary.BigEndian.AppendUint32(append(head, headerMagic...), uint32(len(index)/entrySize))
	head = binary.BigEndian.AppendUint32(head, uint32(len(data)))
	p, err := rpm.Read(io.MultiReader(bytes.NewReader(append(head, index...)), bytes.NewReader(data)))
	if err != nil {
		return nil, ErrDamaged
	}
	return &p.Header, nil
}

// Blob returns the header of a package file, in the form that Parse takes.
func Blob(file io.Reader) ([]byte, error) {
	lead := make([]byte, leadSize)
	if _, err := io.ReadFull(file, lead); err != nil || !bytes.HasPrefix(lead, []byte(leadMagic)) {
		return nil, errors.New("not an rpm package")
	}
	signature, err := readBlob(file)
	if err != nil {
		return nil, err
	}
	if _, err := io.CopyN(io.Discard, file, int64(-len(signature)&7)); err != nil {
		return nil, ErrDamaged
	}
	return readBlob(file)
}

func readBlob(file io.Reader) ([]byte, error) {
	head := make([]byte, len(headerMagic)+countsSize)
	if _, err := io.ReadFull(file, head); err != nil || !bytes.HasPrefix(head, []byte(headerMagic[:4])) {
		return nil, ErrDamaged
	}
	counts := head[len(headerMagic):]
	indexSize, dataSize, err := sizes(counts)
	if err != nil {
		return nil, err
	}
	blob := bytes.NewBuffer(counts)
	if _, err := io.CopyN(blob, file, int64(indexSize+dataSize)); err != nil {
		return nil, ErrDamaged
	}
	return blob.Bytes(), nil
}
