package xmlsplit

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// outline lists a document's elements and attributes, with the text of each <t> in
// place of its children.
func outline(r io.Reader) ([]string, error) {
	s := NewScanner(r)
	var events []string
	var visit func()
	visit = func() {
		events = append(events, fmt.Sprint(s.Depth(), string(s.Name())))
		for name, value := range s.Attrs {
			events = append(events, string(name)+"="+string(value))
		}
		if string(s.Name()) == "t" {
			events = append(events, string(s.Text()))
			return
		}
		for depth := s.Depth(); ; {
			if text, ok := s.Plain(depth, "<t>", "</t>"); ok {
				events = append(events, fmt.Sprint(depth+1, "t"), string(text))
			} else if s.Child(depth) {
				visit()
			} else {
				return
			}
		}
	}
	if s.Child(0) {
		visit()
	}
	return events, s.Close()
}

// standardOutline is outline by encoding/xml. It fails for what we refuse on purpose.
func standardOutline(doc []byte) (events []string, err error) {
	checked, raw := xml.NewDecoder(bytes.NewReader(doc)), xml.NewDecoder(bytes.NewReader(doc))
	depth, textDepth := 0, 0
	name := func(n xml.Name) string {
		if n.Space == "" {
			return n.Local
		}
		return n.Space + ":" + n.Local
	}
	for {
		if _, err := checked.Token(); errors.Is(err, io.EOF) {
			return events, nil
		} else if err != nil {
			return nil, err
		}
		switch token, _ := raw.RawToken(); token := token.(type) {
		case xml.Directive:
			return nil, errors.New("a declaration")
		case xml.StartElement:
			if depth++; depth > MaxDepth || depth == 1 && events != nil {
				return nil, errors.New("too deep, or a second root")
			}
			if textDepth == 0 {
				events = append(events, fmt.Sprint(depth, name(token.Name)))
				for _, a := range token.Attr {
					events = append(events, name(a.Name)+"="+a.Value)
				}
				if name(token.Name) == "t" {
					events, textDepth = append(events, ""), depth
				}
			}
		case xml.EndElement:
			if depth--; depth < textDepth {
				textDepth = 0
			}
		case xml.CharData:
			if textDepth > 0 {
				events[len(events)-1] += string(token)
			}
		}
	}
}

const sample = `<?xml version="1.0"?><!-- <a> --><p:r xmlns:p="u"><e a = 'x>"' b="&lt;&#233;&#x41;/"/>` +
	"<t>a&amp;\r\n<![CDATA[<&\r\n]]><!--c--><i>b</i></t ><t/> <t>/a b</t><t>&lt;</t><t>\r</t><t></t><e><t>x</t></e><e></e></p:r>\n"

func FuzzAgainstEncodingXML(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("<t a=''/>"))
	f.Fuzz(func(t *testing.T, doc []byte) {
		got, err := outline(bytes.NewReader(doc))
		want, invalid := standardOutline(doc)
		// gosax refuses a character reference padded to more than ten digits.
		if invalid == nil && !bytes.Contains(doc, []byte("0000")) && (err != nil || !slices.Equal(got, want)) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	})
}

func TestEveryBufferBoundary(t *testing.T) {
	want, err := standardOutline([]byte(sample))
	for n := range len(sample) {
		padded := "<!--" + strings.Repeat(" ", firstWindow-len("<!---->")-n) + "-->" + sample
		if got, gotErr := outline(iotest.HalfReader(strings.NewReader(padded))); errors.Join(err, gotErr) != nil || !slices.Equal(got, want) {
			t.Fatalf("split at %d: got %q, %v; want %q, %v", n, got, gotErr, want, err)
		}
	}
}

func TestEveryTruncationIsNoticed(t *testing.T) {
	for n := strings.Index(sample, "<p:r") + 1; n < len(sample)-1; n++ {
		if _, err := outline(strings.NewReader(sample[:n])); err == nil {
			t.Errorf("accepted %q", sample[:n])
		}
	}
}

func TestRefusals(t *testing.T) {
	for doc, want := range map[string]string{
		"<a></b>": "does not close", "<a/></a>": "does not close", "<a/><a/>": "second root", "<>": "no name",
		"<a n/>": "malformed attribute", "<a n=1/>": "malformed attribute", "<t>&x;</t>": "escape", "<!DOCTYPE a><a/>": "not allowed",
		strings.Repeat("<a>", MaxDepth+1):                           "deeper than the limit",
		"<a>" + strings.Repeat(" ", MaxToken+1):                     "longer than the limit",
		"<t>" + strings.Repeat("12345678<i/>", MaxToken/7) + "</t>": "longer than the limit",
	} {
		if _, err := outline(strings.NewReader(doc)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", doc, err, want)
		}
	}
}
