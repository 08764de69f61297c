package hostfs

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

func keepAll(string) bool { return true }

// pack writes members whose content is as many x as their size, up to a few.
func pack(members ...tar.Header) []byte {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, h := range members {
		_ = w.WriteHeader(&h)
		_, _ = w.Write(bytes.Repeat([]byte("x"), int(min(h.Size, 8))))
	}
	_ = w.Close()
	return b.Bytes()
}

func sample() []byte {
	return pack(
		tar.Header{Name: "top/etc/a", Size: 1},
		tar.Header{Name: "top/etc/hard", Typeflag: tar.TypeLink, Linkname: "top/etc/a"},
		tar.Header{Name: "top/up", Typeflag: tar.TypeSymlink, Linkname: "../../../etc"},
		tar.Header{Name: "top/absolute", Typeflag: tar.TypeSymlink, Linkname: "/up/a"},
		tar.Header{Name: "top/lost", Typeflag: tar.TypeSymlink, Linkname: "/etc/passwd"},
	)
}

func TestArchive(t *testing.T) {
	for name, compressor := range map[string]func(io.Writer) io.WriteCloser{
		"gzip": func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"xz":   func(w io.Writer) io.WriteCloser { z, _ := xz.NewWriter(w); return z },
		"zstd": func(w io.Writer) io.WriteCloser { z, _ := zstd.NewWriter(w); return z },
	} {
		var b bytes.Buffer
		w := compressor(&b)
		_, _ = w.Write(sample())
		_ = w.Close()
		tree, _, err := read(&b, 0, keepAll)
		if err != nil {
			t.Fatal(name, err)
		}
		for path, want := range map[string]error{
			"/etc/a": nil, "/etc/hard": nil, "up/a": nil, "/absolute": nil, "/../etc/a": nil,
			"/lost": ErrDangling, "/etc/b": fs.ErrNotExist, "/etc/a/b": fs.ErrNotExist,
		} {
			if got, err := tree.Text(path); !errors.Is(err, want) || err == nil && got != "x" {
				t.Errorf("%s: %s: got %q, %v", name, path, got, err)
			}
		}
	}
}

func TestArchiveLimits(t *testing.T) {
	for size, want := range map[int64]string{MaxText + 1: "128 MiB", MaxFile + 1: "exceed", maxArchive + 1: "limit"} {
		if _, _, err := read(bytes.NewReader(pack(tar.Header{Name: "big", Size: size})), 0, keepAll); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%d bytes: got %v", size, err)
		}
	}
}

func TestCompressionBombs(t *testing.T) {
	var zeros bytes.Buffer
	w := gzip.NewWriter(&zeros)
	_, _ = w.Write(make([]byte, 1<<20))
	_ = w.Close()
	for want, data := range map[string]string{
		"limit of 128 MiB": strings.Repeat(zeros.String(), 4000),
		"dictionary":       "\xfd7zXZ\x00\x00\x01\x69\x22\xde\x36\x02\x00\x21\x01\x28\x00\x00\x00\xe6\xa0\x11\xb3", // of 4 GiB
		"window":           "\x28\xb5\x2f\xfd\x00\xa8\x09\x00\x00a",                                                // of 2 GiB
	} {
		if _, _, err := read(strings.NewReader(data), 0, keepAll); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzArchive checks that a file which is listed exists.
func FuzzArchive(f *testing.F) {
	f.Add(sample())
	f.Fuzz(func(t *testing.T, data []byte) {
		tree, _, _ := read(bytes.NewReader(data), 0, keepAll)
		if tree == nil {
			return
		}
		files, _ := tree.Glob("/etc/*")
		for _, file := range files {
			if !tree.Exists(file) {
				t.Errorf("%q is listed but absent", file)
			}
		}
	})
}
