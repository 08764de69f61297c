package rpmdb

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/anchore/go-rpmdb/pkg/bdb"

	"github.com/updrift/updrift/repo/index"
)

func isBerkeley(data []byte) bool {
	if len(data) < 16 {
		return false
	}
	magic := binary.LittleEndian.Uint32(data[12:])
	return magic == bdb.HashMagicNumber || magic == bdb.HashMagicNumberBE
}

// database walks the pages itself and uses package bdb only to decode them: on a
// damaged file, that package's reader can loop for ever or panic in its own goroutine.
type database struct {
	data     []byte
	pageSize int
	swapped  bool
	used     []bool // pages that belong to a value already read
}

func readBerkeley(data []byte) ([]index.Header, error) {
	meta, err := bdb.ParseHashMetadataPage(data)
	if err != nil {
		return nil, err
	}
	size, pages := int64(meta.PageSize), int64(meta.LastPageNo)+1
	if size < 512 || size > 65536 || size&(size-1) != 0 {
		return nil, fmt.Errorf("pages of %d bytes", size)
	}
	if int64(len(data)) < size*pages {
		return nil, fmt.Errorf("it is cut off at %d of %d bytes", len(data), size*pages)
	}
	db := database{data, int(size), meta.Swapped, make([]bool, pages)}
	var headers []index.Header
	for n := 1; n < len(db.used); n++ {
		found, err := db.headersOn(n)
		if err != nil {
			return nil, fmt.Errorf("page %d: %w", n, err)
		}
		headers = append(headers, found...)
	}
	return headers, db.checkAllUsed()
}

func (db *database) page(n int) ([]byte, *bdb.HashPage, error) {
	page := db.data[n*db.pageSize:][:db.pageSize]
	head, err := bdb.ParseHashPage(page, db.swapped)
	return page, head, err
}

func (db *database) headersOn(n int) ([]index.Header, error) {
	page, head, err := db.page(n)
	if err != nil || head.PageType != bdb.HashPageType && head.PageType != bdb.HashUnsortedPageType {
		return nil, err
	}
	if bdb.PageHeaderSize+int(head.NumEntries)*bdb.HashIndexEntrySize > len(page) {
		return nil, errors.New("too many entries")
	}
	offsets, err := bdb.HashPageValueIndexes(page, head.NumEntries, db.swapped)
	if err != nil {
		return nil, err
	}
	var headers []index.Header
	for i, offset := range offsets {
		blob, err := db.value(page, i, int(offset))
		if err != nil {
			return nil, err
		}
		if len(blob) <= 8 { // rpm's counter of installations
			continue
		}
		h, err := index.ReadHeader(blob)
		if err != nil {
			return nil, err
		}
		headers = append(headers, h)
	}
	return headers, nil
}

// value returns the ith value of a hash page. A small one lies on the page, between
// offset and its key; a large one lies on a chain of overflow pages.
func (db *database) value(page []byte, i, offset int) ([]byte, error) {
	const onPage = 1
	var order binary.ByteOrder = binary.LittleEndian
	if db.swapped {
		order = binary.BigEndian
	}
	end := int(order.Uint16(page[bdb.PageHeaderSize+2*i*bdb.HashIndexEntrySize:]))
	switch {
	case offset >= end || end > len(page):
		return nil, errors.New("an entry lies outside the page")
	case page[offset] == onPage:
		return page[offset+1 : end], nil
	case page[offset] != bdb.HashOffIndexPageType:
		return nil, errors.New("an entry is of an unknown type")
	}
	entry, err := bdb.ParseHashOffPageEntry(page[offset:end], db.swapped)
	if err != nil {
		return nil, err
	}
	blob, err := db.chain(int(entry.PageNo))
	if err == nil && len(blob) != int(entry.Length) {
		err = errors.New("a value is cut off")
	}
	return blob, err
}

func (db *database) chain(n int) ([]byte, error) {
	broken := errors.New("a chain of pages is broken")
	var blob []byte
	for n != 0 {
		if n < 0 || n >= len(db.used) || db.used[n] {
			return nil, broken
		}
		db.used[n] = true
		page, head, err := db.page(n)
		if err != nil {
			return nil, err
		}
		end := bdb.PageHeaderSize + int(head.FreeAreaOffset) // on these pages, the length
		if head.PageType != bdb.OverflowPageType || end > len(page) {
			return nil, broken
		}
		blob, n = append(blob, page[bdb.PageHeaderSize:end]...), int(head.NextPageNo)
	}
	return blob, nil
}

// checkAllUsed finds headers that nothing leads to, as a lost hash page leaves them.
func (db *database) checkAllUsed() error {
	for n := 1; n < len(db.used); n++ {
		if _, head, err := db.page(n); err == nil && head.PageType == bdb.OverflowPageType && !db.used[n] {
			return fmt.Errorf("page %d belongs to no package; run rpm --rebuilddb on a copy", n)
		}
	}
	return nil
}
