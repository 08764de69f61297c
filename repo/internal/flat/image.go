package flat

import "unsafe"

// FormatVersion must change whenever the layout of the arrays does, or what the
// readers of metadata put into them.
const FormatVersion = 3

// Arrays is a Table or FileLists, seen as the arrays that it is made of.
type Arrays interface{ each(*image) }

func (t *Strings) each(im *image) {
	array(im, &t.text)
	array(im, &t.ends)
	array(im, &t.slots)
}

func (t *Table) each(im *image) {
	t.Strings.each(im)
	array(im, &t.Deps)
	array(im, &t.Packages)
	array(im, &t.Obsoleters)
	array(im, &t.refs)
	array(im, &t.rareKeys)
	array(im, &t.rareItems)
	array(im, &t.reversed)
	array(im, &t.sum)
	for _, p := range []*postings{&t.named, &t.providers, &t.requirers, &t.owners} {
		array(im, &p.starts)
		array(im, &p.items)
	}
}

func (f *FileLists) each(im *image) {
	f.strings.each(im)
	array(im, &f.words)
	array(im, &f.starts)
	array(im, &f.pkgIDs)
}

// Sections returns the memory of a's arrays, in the machine's byte order.
func Sections(a Arrays) [][]byte {
	var im image
	a.each(&im)
	return im.sections
}

// Restore points a's arrays at what Sections once returned, each section aligned
// to 8 bytes. It reports whether their number is right.
func Restore(a Arrays, sections [][]byte) bool {
	if len(sections) != len(Sections(a)) {
		return false
	}
	a.each(&image{sections: sections, restoring: true})
	return true
}

type image struct {
	sections  [][]byte
	restoring bool
}

func array[T any](im *image, a *[]T) {
	size := int(unsafe.Sizeof(*new(T)))
	if !im.restoring {
		im.sections = append(im.sections, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*a))), len(*a)*size))
		return
	}
	if raw := im.sections[0]; len(raw) >= size {
		*a = unsafe.Slice((*T)(unsafe.Pointer(&raw[0])), len(raw)/size)
	}
	im.sections = im.sections[1:]
}
