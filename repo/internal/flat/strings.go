// Package flat holds package metadata in arrays without pointers. The garbage
// collector never scans them, and their bytes are the cache's file format.
package flat

import (
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// Str identifies a string of a Strings table. The zero Str is the empty string.
type Str uint32

// Strings is a table of distinct strings. The zero value is ready to use.
type Strings struct {
	text  []byte
	ends  []uint32 // ends[i] is where Str(i+1) ends in text
	slots []Str    // open addressing; the length is a power of two
}

// Len returns the number of strings, the empty one included.
func (t *Strings) Len() int { return len(t.ends) + 1 }

// At returns a string without copying it.
func (t *Strings) At(s Str) string {
	if s == 0 {
		return ""
	}
	var start uint32
	if s > 1 {
		start = t.ends[s-2]
	}
	return view(t.text[start:t.ends[s-1]])
}

// Find looks a string up.
func (t *Strings) Find(text string) (Str, bool) {
	if text == "" || len(t.slots) == 0 {
		return 0, text == ""
	}
	s := *t.slot(text)
	return s, s != 0
}

// Add returns the id of text, which is copied into the table if it is new.
func (t *Strings) Add(text string) Str {
	if text == "" {
		return 0
	}
	if 2*len(t.ends) >= len(t.slots) {
		t.grow()
	}
	slot := t.slot(text)
	if *slot == 0 {
		t.text = append(t.text, text...)
		t.ends = append(t.ends, uint32(len(t.text)))
		*slot = Str(len(t.ends))
	}
	return *slot
}

// AddBytes is Add for a parser's buffer.
func (t *Strings) AddBytes(text []byte) Str { return t.Add(view(text)) }

// slot returns the slot that holds text, or the free one where it belongs.
func (t *Strings) slot(text string) *Str {
	mask := uint64(len(t.slots) - 1)
	for i := xxhash.Sum64String(text); ; i++ {
		if s := &t.slots[i&mask]; *s == 0 || t.At(*s) == text {
			return s
		}
	}
}

func (t *Strings) grow() {
	t.slots = make([]Str, max(64, 2*len(t.slots)))
	for s := Str(1); int(s) < t.Len(); s++ {
		*t.slot(t.At(s)) = s
	}
}

// view reads b as a string, which is valid for as long as b stays unchanged.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
