package main

import (
	"bufio"
	"bytes"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// compression is a way to pack a report, chosen by the file's extension.
type compression struct {
	extension, magic string
	pack             func(io.Writer) (io.WriteCloser, error)
	unpack           func(io.Reader) (io.Reader, error)
}

var compressions = []compression{{
	".gz", "\x1f\x8b",
	func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
	func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
}, {
	".zst", "\x28\xb5\x2f\xfd",
	func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1)) },
	// With no concurrency the decoder starts no goroutine, and needs no closing.
	func(r io.Reader) (io.Reader, error) { return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) },
}}

// compressionOf returns the compression that a path asks for, if any, and the path without its extension.
func compressionOf(path string) (*compression, string) {
	for i, c := range compressions {
		if strings.EqualFold(filepath.Ext(path), c.extension) {
			return &compressions[i], path[:len(path)-len(c.extension)]
		}
	}
	return nil, path
}

// unpacked goes by the content, since standard input has no extension.
func unpacked(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, 1<<18)
	start, _ := buffered.Peek(4) // the next read meets any error again
	for _, c := range compressions {
		if bytes.HasPrefix(start, []byte(c.magic)) {
			return c.unpack(buffered)
		}
	}
	return buffered, nil
}
