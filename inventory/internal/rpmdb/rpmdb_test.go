package rpmdb

import (
	"bytes"
	"encoding/binary"
	"testing"
)

const pageSize = 512

// header returns the blob of a-1-2.noarch, padded by its summary to span two pages.
func header() []byte {
	var index, store []byte
	for _, tag := range []struct {
		id    uint32
		value string
	}{{1000, "a"}, {1001, "1"}, {1002, "2"}, {1004, string(bytes.Repeat([]byte("s"), 500))}, {1022, "noarch"}} {
		for _, n := range []uint32{tag.id, 6, uint32(len(store)), 1} {
			index = binary.BigEndian.AppendUint32(index, n)
		}
		store = append(append(store, tag.value...), 0)
	}
	blob := binary.BigEndian.AppendUint32(nil, uint32(len(index)/16))
	return append(append(binary.BigEndian.AppendUint32(blob, uint32(len(store))), index...), store...)
}

// sample has a metadata page, a hash page with one entry, and that entry's two overflow pages.
func sample() []byte {
	data, blob, le := make([]byte, 4*pageSize), header(), binary.LittleEndian
	le.PutUint32(data[12:], 0x061561)
	le.PutUint32(data[20:], pageSize)
	le.PutUint32(data[32:], 3)
	data[25] = 8

	hash := data[pageSize:]
	hash[20], hash[25] = 2, 13
	le.PutUint16(hash[26:], 507)
	le.PutUint16(hash[28:], 495)
	hash[495], hash[499], hash[507] = 3, 2, 1
	le.PutUint32(hash[503:], uint32(len(blob)))

	data[2*pageSize+16] = 3
	for _, page := range [][]byte{data[2*pageSize : 3*pageSize], data[3*pageSize:]} {
		n := copy(page[26:], blob)
		page[25], blob = 7, blob[n:]
		le.PutUint16(page[22:], uint16(n))
	}
	return data
}

func TestRead(t *testing.T) {
	headers, err := Read(sample(), nil)
	if err != nil || !Is(sample()) || len(headers) != 1 || headers[0].NEVRA.String() != "a-0:1-2.noarch" {
		t.Fatalf("got %v, %v", headers, err)
	}
}

func TestDamageIsAnError(t *testing.T) {
	for name, change := range map[string][2]int{
		"a chain that loops":     {3*pageSize + 16, 2},
		"a chain that ends soon": {2*pageSize + 16, 0},
		"a page of another type": {3*pageSize + 25, 0},
		"a lost hash page":       {pageSize + 25, 0},
		"an entry off the page":  {pageSize + 29, 0xff},
		"a missing page":         {32, 4},
	} {
		data := sample()
		data[change[0]] = byte(change[1])
		if _, err := Read(data, nil); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample())
	f.Fuzz(func(t *testing.T, data []byte) {
		if headers, err := Read(data, nil); err == nil && (!Is(data) || len(headers) > len(data)/8) {
			t.Errorf("%d packages from %d bytes", len(headers), len(data))
		}
	})
}
