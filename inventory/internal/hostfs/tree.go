// Package hostfs shows a copy of a host's files as the host saw them. The copy may be a
// directory or an archive. Paths and symbolic links resolve as under chroot, so none
// leads out of it.
package hostfs

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/internal/text"
)

// MaxSetting is the size of the largest configuration file that is read.
const MaxSetting = 16 << 20

const maxLinks = 40

// ErrDangling says that a path is a symbolic link to something that the copy lacks.
// It is not fs.ErrNotExist, since the file may well exist on the host.
var ErrDangling = errors.New("is a symbolic link to a file that was not captured")

// store is what holds the files. Its paths are clean, absolute and free of links.
type store interface {
	list(dir string) (map[string]fs.FileMode, error)
	read(name string, limit int64) ([]byte, error)
	size(name string) (int64, error)
	link(name string) (string, error)
	close()
}

// Tree is one host's files. It is not safe for concurrent use.
type Tree struct {
	store store
	dirs  map[string]map[string]fs.FileMode
	texts map[string]string
}

func newTree(s store) *Tree {
	return &Tree{s, map[string]map[string]fs.FileMode{}, map[string]string{}}
}

// Close releases the tree.
func (t *Tree) Close() { t.store.close() }

// Exists reports whether there is anything at name, be it a dangling link.
func (t *Tree) Exists(name string) bool {
	_, _, err := t.resolve(name)
	return !errors.Is(err, fs.ErrNotExist)
}

// Bytes returns a regular file of at most limit bytes.
func (t *Tree) Bytes(name string, limit int64) ([]byte, error) {
	resolved, mode, err := t.resolve(name)
	if err == nil && !mode.IsRegular() {
		err = errors.New("is not a regular file")
	}
	var raw []byte
	if err == nil {
		raw, err = t.store.read(resolved, limit)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return raw, nil
}

// Text returns a configuration file, decoded. It reads each file once.
func (t *Tree) Text(name string) (string, error) {
	if s, ok := t.texts[name]; ok {
		return s, nil
	}
	raw, err := t.Bytes(name, MaxSetting)
	if err != nil {
		return "", err
	}
	t.texts[name] = text.Decode(raw)
	return t.texts[name], nil
}

// Size returns the length of a file in bytes.
func (t *Tree) Size(name string) (int64, error) {
	resolved, _, err := t.resolve(name)
	if err != nil {
		return 0, err
	}
	return t.store.size(resolved)
}

// IsLink reports whether name itself is a symbolic link.
func (t *Tree) IsLink(name string) bool {
	entries, _ := t.entriesAt(path.Dir(name))
	return entries[path.Base(name)] == fs.ModeSymlink
}

// Glob returns the sorted paths that match pattern, but for directories. Only the
// last element may hold wildcards. As in a shell, they skip names that start with a dot.
func (t *Tree) Glob(pattern string) ([]string, error) {
	dir, base := path.Split(path.Join("/", pattern))
	entries, err := t.entriesAt(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path.Clean(dir), err)
	}
	var names []string
	for name, mode := range entries {
		if ok, _ := path.Match(base, name); ok && !mode.IsDir() && (name[0] != '.' || base[0] == '.') {
			names = append(names, dir+name)
		}
	}
	slices.Sort(names)
	return names, nil
}

func (t *Tree) entriesAt(dir string) (map[string]fs.FileMode, error) {
	resolved, mode, err := t.resolve(dir)
	if err != nil || !mode.IsDir() {
		return nil, err
	}
	return t.entries(resolved)
}

func (t *Tree) entries(dir string) (map[string]fs.FileMode, error) {
	entries, ok := t.dirs[dir]
	if ok {
		return entries, nil
	}
	entries, err := t.store.list(dir)
	if err == nil {
		t.dirs[dir] = entries
	}
	return entries, err
}

// resolve follows the links in name. It works from directory listings, so asking
// for a file that is absent costs no system call.
func (t *Tree) resolve(name string) (string, fs.FileMode, error) {
	links := 0
	return t.walk("/", name, &links)
}

func (t *Tree) walk(at, name string, links *int) (string, fs.FileMode, error) {
	if path.IsAbs(name) {
		at = "/"
	}
	mode := fs.ModeDir
	for element := range strings.SplitSeq(name, "/") {
		switch {
		case element == "" || element == ".":
			continue
		case !mode.IsDir():
			return "", 0, fs.ErrNotExist
		case element == "..":
			at = path.Dir(at)
			continue
		}
		entries, err := t.entries(at)
		if err != nil {
			return "", 0, err
		}
		var found bool
		if mode, found = entries[element]; !found {
			return "", 0, fs.ErrNotExist
		}
		at = strings.TrimSuffix(at, "/") + "/" + element
		if mode == fs.ModeSymlink {
			if at, mode, err = t.follow(at, links); err != nil {
				return "", 0, err
			}
		}
	}
	return at, mode, nil
}

func (t *Tree) follow(link string, links *int) (string, fs.FileMode, error) {
	if *links++; *links > maxLinks {
		return "", 0, ErrDangling
	}
	target, err := t.store.link(link)
	if err != nil {
		return "", 0, err
	}
	at, mode, err := t.walk(path.Dir(link), target, links)
	if errors.Is(err, fs.ErrNotExist) {
		err = ErrDangling
	}
	return at, mode, err
}

func tooLarge(limit int64) error {
	return fmt.Errorf("is larger than the limit of %d MiB", limit>>20)
}
