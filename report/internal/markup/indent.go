package markup

import (
	"bufio"
	"bytes"
	"io"
)

// indenter lays out the compact JSON that encoding/json writes, in the form of json.Indent. That
// function checks the text again and builds a second copy, which takes longer than the encoding.
type indenter struct {
	w     io.Writer
	nulls Nulls
}

// Write takes one whole value, as json.Encoder gives it.
func (in indenter) Write(compact []byte) (int, error) {
	out := bufio.NewWriterSize(in.w, 1<<16)
	margin := []byte("\n")
	for i := 0; i < len(compact); i++ {
		piece := out.AvailableBuffer()
		switch c := compact[i]; {
		case c == '"':
			end := stringEnd(compact, i)
			piece, i = appendEscaped(piece, compact[i:end+1]), end
		case c == '{' && compact[i+1] == '}', c == '[' && compact[i+1] == ']':
			piece, i = append(piece, c, compact[i+1]), i+1
		case c == '{', c == '[':
			margin = append(margin, "  "...)
			piece = append(append(piece, c), margin...)
		case c == '}', c == ']':
			margin = margin[:len(margin)-2]
			piece = append(append(piece, margin...), c)
		case c == ',':
			piece = append(append(piece, c), margin...)
		case c == ':' && in.nulls == NullsAreLists && compact[i+1] == 'n':
			piece, i = append(piece, ": []"...), i+len("null")
		case c == ':':
			piece = append(piece, ": "...)
		default:
			piece = append(piece, c)
		}
		_, _ = out.Write(piece) // Flush tells of an error
	}
	return len(compact), out.Flush()
}

// stringEnd returns the place of the quote that ends the string at start.
func stringEnd(text []byte, start int) int {
	for end := start + 1; ; end++ {
		end += bytes.IndexByte(text[end:], '"')
		if backslashes := end - len(bytes.TrimRight(text[:end], `\`)); backslashes%2 == 0 {
			return end
		}
	}
}
