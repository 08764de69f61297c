package xmlsplit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

type token int

const (
	other token = iota
	startTag
	endOfInput
)

var errTooLong = fmt.Errorf("a tag or text is longer than the limit of %d MiB", MaxToken>>20)

// step consumes any text and the markup after it, adding the text to s.text if keep is set.
func (s *Scanner) step(keep bool) token {
	for {
		rest := s.rest()
		at := bytes.IndexByte(rest, '<')
		if at >= 0 {
			if n := markupLength(rest[at:]); n > 0 {
				if keep && at > 0 {
					s.appendText(rest[:at])
				}
				s.pos += at + n
				return s.markup(rest[at:at+n], keep)
			}
		}
		if err := s.fill(); err != nil {
			if errors.Is(err, io.EOF) {
				if at < 0 && len(s.marks) == 0 {
					return endOfInput
				}
				err = errors.New("the document is cut short")
			}
			s.Fail(err)
			return endOfInput
		}
	}
}

const cdataOpen, cdataClose = "<![CDATA[", "]]>"

// markupLength measures the markup at the start of b, or returns 0 if it is incomplete.
func markupLength(b []byte) int {
	switch {
	case len(b) < 2:
		return 0
	case b[1] == '/':
		return bytes.IndexByte(b, '>') + 1
	case b[1] == '?':
		return through(b, len("<?"), "?>")
	case b[1] != '!':
	case bytes.HasPrefix(b, []byte("<!--")):
		return through(b, len("<!--"), "-->")
	case bytes.HasPrefix(b, []byte(cdataOpen)):
		return through(b, len(cdataOpen), cdataClose)
	}
	for i := 1; i < len(b); i++ {
		switch c := b[i]; c {
		case '>':
			return i + 1
		case '"', '\'':
			quoted := bytes.IndexByte(b[i+1:], c)
			if quoted < 0 {
				return 0
			}
			i += quoted + 1
		}
	}
	return 0
}

func through(b []byte, from int, end string) int {
	n := bytes.Index(b[from:], []byte(end))
	if n < 0 {
		return 0
	}
	return from + n + len(end)
}

func (s *Scanner) markup(m []byte, keep bool) token {
	switch {
	case m[1] == '/':
		s.leave(m[2 : len(m)-1])
	case m[1] == '?':
	case m[1] != '!':
		s.enter(m)
		return startTag
	case bytes.HasPrefix(m, []byte(cdataOpen)):
		if keep {
			data := bytes.ReplaceAll(m[len(cdataOpen):len(m)-len(cdataClose)], []byte("\r\n"), []byte("\n"))
			s.text = append(s.text, bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))...)
		}
	case s.Doctype && bytes.HasPrefix(m, []byte("<!DOCTYPE")) && !bytes.Contains(m, []byte("[")):
	case !bytes.HasPrefix(m, []byte("<!--")):
		s.Fail(errors.New("a document type declaration is not allowed"))
	}
	return other
}

func (s *Scanner) enter(tag []byte) {
	n := 1
	for tag[n] > ' ' && tag[n] != '>' && tag[n] != '/' {
		n++
	}
	s.tag, s.name, s.empty = tag, tag[1:n], tag[len(tag)-2] == '/'
	switch {
	case n == 1:
		s.Fail(errors.New("a tag has no name"))
	case len(s.marks) == MaxDepth:
		s.Fail(fmt.Errorf("elements nest deeper than the limit of %d", MaxDepth))
	case !s.empty:
		s.marks = append(s.marks, len(s.open))
		s.open = append(s.open, s.name...)
	}
}

func (s *Scanner) leave(name []byte) {
	for len(name) > 0 && isSpace(name[len(name)-1]) {
		name = name[:len(name)-1]
	}
	last := len(s.marks) - 1
	if last < 0 || !bytes.Equal(s.open[s.marks[last]:], name) {
		s.Fail(fmt.Errorf("the end tag %.40q does not close the open element", name))
		return
	}
	s.open, s.marks = s.open[:s.marks[last]], s.marks[:last]
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// window is the part of the input that is in memory.
type window struct {
	r       io.Reader
	buf     []byte
	pos     int   // the first unread byte of buf
	dropped int64 // the bytes before buf
	readErr error
}

const firstWindow = 64 << 10

func (w *window) rest() []byte  { return w.buf[w.pos:] }
func (w *window) offset() int64 { return w.dropped + int64(w.pos) }

// fill adds to the unread bytes. It reads until the buffer is full, so that a long
// token is searched only a few times.
func (w *window) fill() error {
	rest := w.rest()
	switch {
	case w.readErr != nil:
		return w.readErr
	case len(rest) >= MaxToken:
		return errTooLong
	case len(rest) == cap(w.buf):
		w.buf = make([]byte, 0, min(max(firstWindow, 2*len(rest)), MaxToken))
	}
	w.dropped, w.pos = w.offset(), 0
	w.buf = append(w.buf[:0], rest...)
	for len(w.buf) < cap(w.buf) && w.readErr == nil {
		var n int
		n, w.readErr = w.r.Read(w.buf[len(w.buf):cap(w.buf)])
		w.buf = w.buf[:len(w.buf)+n]
	}
	return nil
}
