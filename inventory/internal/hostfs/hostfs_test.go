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
	for size, want := range map[int64]string{MaxFile + 1: "exceed", maxArchive + 1: "limit"} {
		if _, _, err := read(bytes.NewReader(pack(tar.Header{Name: "big", Size: size})), 0, keepAll); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%d bytes: got %v", size, err)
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
