// Package xmlsplit streams the elements of a large XML document without allocating.
// It checks nesting and the end of the document, and decodes only what is asked
// for. Names keep their prefixes, and a document type declaration is refused.
package xmlsplit

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/orisano/gosax"
)

// Limits on a document.
const (
	MaxToken = 4 << 20 // bytes in one tag, comment or text
	MaxDepth = 64
)

// Scanner walks a document by recursive descent:
//
//	for depth := s.Depth(); s.Child(depth); { ... }
//
// The first error ends every such loop, and Close returns it. A slice that a
// method returns is valid until the next call that advances.
type Scanner struct {
	// Doctype lets a document type declaration pass, if it declares nothing itself.
	Doctype bool

	window
	err error

	tag, name []byte // the current start tag, whole, and its name
	empty     bool   // that tag closes itself, which Child has yet to act on
	open      []byte // the names of the open elements, end to end
	marks     []int  // where each of them starts in open
	text      []byte
}

// NewScanner returns a scanner that stands before the root element.
func NewScanner(r io.Reader) *Scanner { return &Scanner{window: window{r: r}} }

// Depth returns the depth of the current element: 1 for the root, 0 before it.
func (s *Scanner) Depth() int {
	if s.empty {
		return len(s.marks) + 1
	}
	return len(s.marks)
}

// Name returns the name of the current element.
func (s *Scanner) Name() []byte { return s.name }

// EmptyTag returns the current tag as written, if it closes itself, or else nil.
func (s *Scanner) EmptyTag() []byte {
	if !s.empty {
		return nil
	}
	return s.tag
}

// Child advances to the next child of the open element at depth, passing over what
// is left of the previous child. It returns false when that element ends.
func (s *Scanner) Child(depth int) bool {
	for s.empty = false; s.err == nil && len(s.marks) >= depth; s.empty = false {
		parent := len(s.marks)
		switch s.step(false) {
		case startTag:
			if parent == depth {
				return true
			}
		case other:
		case endOfInput:
			return false
		}
	}
	return false
}

// Root enters the root element, and fails unless it has a name.
func (s *Scanner) Root(name string) {
	if !s.Child(0) || string(s.LocalName()) != name {
		s.Fail(fmt.Errorf("the root element is not <%s>", name))
	}
}

// Children makes each child of the current element the current one, and yields its LocalName.
func (s *Scanner) Children(yield func(name []byte) bool) {
	for depth := s.Depth(); s.Child(depth); {
		if !yield(s.LocalName()) {
			return
		}
	}
}

// LocalName is Name without the prefix, which is the writer's choice.
func (s *Scanner) LocalName() []byte { return s.name[bytes.IndexByte(s.name, ':')+1:] }

// Word is Text without the blanks around it.
func (s *Scanner) Word() string { return string(bytes.TrimSpace(s.Text())) }

// Attr returns one attribute of the current element, or nil.
func (s *Scanner) Attr(want string) []byte {
	for name, value := range s.Attrs {
		if string(name) == want {
			return value
		}
	}
	return nil
}

// Repeat consumes the next child of the element at depth if it is spelled exactly
// like tag, an earlier result of EmptyTag. That costs far less than Child. It may
// return false although the child matches.
func (s *Scanner) Repeat(depth int, tag string) bool {
	rest, n := s.rest(), 0
	for n < len(rest) && isSpace(rest[n]) {
		n++
	}
	end := n + len(tag)
	if len(s.marks) != depth || s.err != nil || tag == "" || end > len(rest) || string(rest[n:end]) != tag {
		return false
	}
	s.pos += end
	s.empty = false
	return true
}

// Plain consumes the next child of the element at depth if it is just the tag open,
// text that needs no decoding, and the tag end. It returns that text, for far less
// than Child and Text cost. It may return false although the child is such.
func (s *Scanner) Plain(depth int, open, end string) ([]byte, bool) {
	rest, n := s.rest(), 0
	for n < len(rest) && isSpace(rest[n]) {
		n++
	}
	rest = rest[n:]
	if len(s.marks) != depth || depth == MaxDepth || s.err != nil || len(rest) < len(open) || string(rest[:len(open)]) != open {
		return nil, false
	}
	rest = rest[len(open):]
	size := bytes.IndexByte(rest, '<')
	if size < 0 || size+len(end) > len(rest) || string(rest[size:size+len(end)]) != end {
		return nil, false
	}
	text := rest[:size]
	if needsDecoding(text) {
		return nil, false
	}
	s.pos += n + len(open) + size + len(end)
	s.empty = false
	return text, true
}

// Text consumes the current element and returns the character data in it.
func (s *Scanner) Text() []byte {
	s.text = s.text[:0]
	for depth := s.Depth(); s.err == nil && len(s.marks) >= max(depth, 1); {
		s.step(true)
		if len(s.text) > MaxToken {
			s.Fail(errTooLong)
		}
	}
	s.empty = false
	return s.text
}

// Attrs yields the names and decoded values of the current element's attributes.
// A value is valid only until the next one.
func (s *Scanner) Attrs(yield func(name, value []byte) bool) {
	rest := bytes.TrimSuffix(s.tag[1+len(s.name):len(s.tag)-1], []byte("/"))
	for {
		attr, next, err := gosax.NextAttribute(rest)
		if err == nil && attr.Key == nil {
			return
		}
		if err != nil || len(attr.Value) < 2 {
			s.Fail(fmt.Errorf("malformed attribute in <%.40s>", s.name))
			return
		}
		value := attr.Value[1 : len(attr.Value)-1]
		if needsDecoding(value) {
			s.text = s.text[:0]
			s.appendText(value)
			value = s.text
		}
		if s.err != nil || !yield(attr.Key, value) {
			return
		}
		rest = next
	}
}

// Fail stops the scanner with an error, unless it has one already.
func (s *Scanner) Fail(err error) {
	if s.err == nil {
		s.err = fmt.Errorf("at byte %d of the XML: %w", s.offset(), err)
	}
}

// Close reads to the end of the input, once the root has been entered, and returns
// the first error met.
func (s *Scanner) Close() error {
	if s.Child(0) {
		s.Fail(errors.New("a second root element"))
	}
	return s.err
}

func needsDecoding(raw []byte) bool {
	return bytes.IndexByte(raw, '&') >= 0 || bytes.IndexByte(raw, '\r') >= 0
}

func (s *Scanner) appendText(raw []byte) {
	start := len(s.text)
	s.text = append(s.text, raw...)
	decoded, err := gosax.Unescape(s.text[start:])
	if err != nil {
		s.Fail(err)
	}
	s.text = s.text[:start+len(decoded)]
}
