package hostfs

import (
	"archive/tar"
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/updrift/updrift/inventory/internal/rpmdb"
	"github.com/updrift/updrift/repo/unpack"
)

// Limits on a single file and on an archive, after decompression.
const (
	MaxFile        = 512 << 20 // also all that is kept of an archive
	MaxText        = 128 << 20 // only a database may be larger
	maxArchive     = 32 << 30
	maxEntries     = 2_000_000
	maxKeptEntries = 100_000
	maxPath        = 1024
)

// OpenFile reads a file that may be compressed. Of a tar archive it returns a tree
// of the paths that keep accepts; of anything else, the bytes.
func OpenFile(name string, keep func(path string) bool) (*Tree, []byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, nil, cause(err)
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return nil, nil, cause(err)
	}
	return read(f, info.Size(), keep)
}

func read(r io.Reader, size int64, keep func(string) bool) (*Tree, []byte, error) {
	in := bufio.NewReader(r)
	unpacked, err := unpack.Reader(in)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot be decompressed: %w", err)
	}
	if unpacked != nil {
		defer func() { _ = unpacked.Close() }()
		in, size = bufio.NewReaderSize(unpacked, 1<<16), 0
	}
	const tarMagicAt = 257
	limit := int64(MaxFile)
	switch head, err := in.Peek(tarMagicAt + 5); {
	case err != nil && !errors.Is(err, io.EOF): // a decompressor need not report it again
		return nil, nil, cause(err)
	case len(head) > tarMagicAt && string(head[tarMagicAt:]) == "ustar":
		tree, err := readArchive(in, keep)
		return tree, nil, err
	case !rpmdb.Is(head):
		limit = MaxText
	}
	raw, err := readAll(in, size, limit)
	return nil, raw, err
}

// archive gathers the wanted members of a tar stream. Nothing is written to disk.
type archive struct {
	keep       func(string) bool
	files      memory
	tops       map[string]bool // first elements of the members' paths, until two are known
	seen, kept int64
}

func readArchive(r io.Reader, keep func(string) bool) (*Tree, error) {
	a := archive{keep: keep, files: memory{}, tops: map[string]bool{}}
	members := tar.NewReader(r)
	for entries := 0; ; entries++ {
		h, err := members.Next()
		switch {
		case errors.Is(err, io.EOF):
			// The compressor's checksum comes after tar's end.
			if _, err := io.Copy(io.Discard, io.LimitReader(r, MaxSetting)); err != nil {
				return nil, fmt.Errorf("damaged archive: %w", err)
			}
			return newTree(a.withoutTop()), nil
		case err != nil:
			return nil, fmt.Errorf("damaged archive: %w", err)
		case entries >= maxEntries || len(a.files) >= maxKeptEntries:
			return nil, errors.New("the archive has too many members; unpack it and give the directory")
		case h.Size > maxArchive-a.seen:
			return nil, fmt.Errorf("the archive unpacks to more than the limit of %d GiB", maxArchive>>30)
		}
		a.seen += h.Size
		if err := a.add(h, members); err != nil {
			return nil, err
		}
	}
}

func (a *archive) add(h *tar.Header, content io.Reader) (err error) {
	if !filepath.IsLocal("./" + h.Name) {
		return fmt.Errorf("the archive's member %.200q leads out of it", h.Name)
	}
	name := path.Join("/", h.Name)
	top, below, _ := strings.Cut(name[1:], "/")
	if h.Typeflag == tar.TypeDir || h.Typeflag == tar.TypeXGlobalHeader || strings.HasPrefix(path.Base(name), "._") {
		return nil // "._" files are what macOS adds to an archive
	}
	if len(a.tops) < 2 {
		a.tops[top] = true
	}
	if len(name)+len(h.Linkname) > maxPath || !a.keep(name) && !a.keep("/"+below) {
		return nil
	}
	var n node
	switch h.Typeflag {
	case tar.TypeSymlink:
		n = node{mode: fs.ModeSymlink, content: []byte(h.Linkname)}
	case tar.TypeLink:
		var ok bool
		if n, ok = a.files[path.Join("/", h.Linkname)]; !ok {
			n.err = ErrDangling
		}
	case tar.TypeReg, tar.TypeGNUSparse:
		if a.kept += h.Size; a.kept > MaxFile {
			return fmt.Errorf("the archive's settings and listings exceed %d MiB; unpack it and give the directory", MaxFile>>20)
		}
		if h.Size > MaxText && path.Base(name) != "Packages" && path.Ext(name) != ".sqlite" {
			return fmt.Errorf("the archive's member %.200q %w", h.Name, tooLarge(MaxText))
		}
		if n.content, err = readAll(content, h.Size, MaxFile); err != nil {
			return fmt.Errorf("damaged archive: %w", err)
		}
	default:
		n.mode = fs.ModeIrregular
	}
	a.files[name] = n
	return nil
}

// withoutTop drops the one directory, such as sosreport-NAME-DATE, that holds everything.
func (a *archive) withoutTop() memory {
	if len(a.tops) != 1 || a.tops["etc"] || a.tops["var"] || a.tops["sos_commands"] {
		return a.files
	}
	inner := memory{}
	for name, n := range a.files {
		if _, below, ok := strings.Cut(name[1:], "/"); ok {
			name = "/" + below
		}
		inner[name] = n
	}
	return inner
}
