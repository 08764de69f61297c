package hostfs

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"syscall"
)

// OpenDir returns the tree whose root is a directory.
func OpenDir(dir string) (*Tree, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return newTree(directory{"/": root}), nil
}

// directory keeps each visited directory open, by its path on the host, so that a
// file costs one open however deep it lies.
type directory map[string]*os.Root

func (d directory) root(dir string) (*os.Root, error) {
	if root, ok := d[dir]; ok {
		return root, nil
	}
	parent, err := d.root(path.Dir(dir))
	if err != nil {
		return nil, err
	}
	root, err := parent.OpenRoot(path.Base(dir))
	if err == nil {
		d[dir] = root
	}
	return root, cause(err)
}

// list goes by path, since through a Root every entry costs a system call. The path is
// free of links, and contents are only ever read through the Root.
func (d directory) list(dir string) (map[string]fs.FileMode, error) {
	entries, err := os.ReadDir(d["/"].Name() + dir)
	modes := make(map[string]fs.FileMode, len(entries))
	for _, e := range entries {
		modes[e.Name()] = e.Type()
	}
	return modes, cause(err)
}

func (d directory) read(name string, limit int64) ([]byte, error) {
	root, err := d.root(path.Dir(name))
	if err != nil {
		return nil, err
	}
	// O_NONBLOCK spares the calls with which Go would set and unset it.
	f, err := root.OpenFile(path.Base(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, cause(err)
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return nil, cause(err)
	}
	return readAll(f, info.Size(), limit)
}

func (d directory) size(name string) (int64, error) {
	root, err := d.root(path.Dir(name))
	if err != nil {
		return 0, err
	}
	info, err := root.Lstat(path.Base(name))
	if err != nil {
		return 0, cause(err)
	}
	return info.Size(), nil
}

func (d directory) link(name string) (string, error) {
	root, err := d.root(path.Dir(name))
	if err != nil {
		return "", err
	}
	target, err := root.Readlink(path.Base(name))
	return target, cause(err)
}

func (d directory) close() {
	for _, root := range d {
		_ = root.Close()
	}
}

// readAll reads r, which is expected to hold size bytes, and refuses more than limit.
func readAll(r io.Reader, size, limit int64) ([]byte, error) {
	if size > limit {
		return nil, tooLarge(limit)
	}
	var raw []byte
	var err error
	if r = io.LimitReader(r, limit+1); size == 0 { // unknown, and a Buffer that doubles takes four times its content
		raw, err = io.ReadAll(r)
	} else {
		buf := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		_, err = buf.ReadFrom(r)
		raw = buf.Bytes()
	}
	if int64(len(raw)) > limit {
		return nil, tooLarge(limit)
	}
	return raw, cause(err)
}

// cause drops the operation and path from err: the caller names the file as the host would.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
