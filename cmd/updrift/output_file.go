package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/urfave/cli/v2"
	"golang.org/x/sys/unix"
)

// outputFile is a place that -o names.
type outputFile struct {
	// name is as the user typed it. path is absolute, with every link followed, or standardStream.
	name, path string
	// mode is that of a new file, before the umask. An old file keeps its own, unless mode is ownerOnly.
	mode fs.FileMode
}

const ownerOnly fs.FileMode = 0o600

// newOutputFile refuses a file that has no directory, that the command reads, or whose
// first bytes ours does not know for updrift's.
func newOutputFile(c *cli.Context, name string, ours func(start []byte) bool) (outputFile, error) {
	f := outputFile{name: name, path: name, mode: 0o666}
	if name == standardStream {
		return f, nil
	}
	var err error
	if f.path, err = followLinks(name); errors.Is(err, fs.ErrNotExist) {
		return f, fmt.Errorf("cannot write %s: there is no directory %s", name, filepath.Dir(name))
	} else if err != nil {
		return f, fmt.Errorf("cannot write %s: %w", name, err)
	}
	old, err := os.Stat(f.path)
	switch {
	case err != nil || f.isStream():
		return f, nil
	case old.IsDir():
		return f, fmt.Errorf("cannot write %s: it is a directory", name)
	case isInput(c, f.path, old):
		return f, usagef("-o %s would overwrite an input; name another file", name)
	case old.Size() > 0 && !ours(startOf(f.path)):
		return f, usagef("-o %s would overwrite a file that updrift did not write; name another, or remove it first", name)
	}
	return f, nil
}

// followLinks also follows a link to a file that is not there yet. It stops at a file
// descriptor, where /dev/stdout leads, so as not to reach the log behind it.
func followLinks(path string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		dir, base := filepath.Split(path)
		if !filepath.IsAbs(dir) {
			here, err := os.Getwd()
			if err != nil {
				return "", err
			}
			dir = here + "/" + dir // filepath.Abs would take link/.. for .
		}
		dir, err := filepath.EvalSymlinks(dir)
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, base)
		target, err := os.Readlink(path)
		if err != nil || isDescriptor(path) {
			return path, nil
		}
		if path = target; !filepath.IsAbs(target) {
			path = dir + "/" + target
		}
	}
	return "", unix.ELOOP
}

func isDescriptor(path string) bool {
	return filepath.Base(filepath.Dir(path)) == "fd" && (strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/dev/"))
}

// isStream reports whether the file is added to, and not replaced.
func (f outputFile) isStream() bool {
	info, err := os.Stat(f.path)
	return isDescriptor(f.path) || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// isInput reports whether the command line names the file, or a directory that it is read from.
func isInput(c *cli.Context, path string, file fs.FileInfo) bool {
	if stdin, err := os.Stdin.Stat(); err == nil && os.SameFile(stdin, file) {
		return true
	}
	inventories := c.StringSlice("inventory")
	if c.Command.Name == "inspect" && c.Args().First() == "inventory" {
		inventories = c.Args().Tail()
	}
	for _, inventory := range inventories {
		beside := filepath.Dir(inventory)
		if holds(inventory, path) || holds(filepath.Join(beside, "group_vars"), path) || holds(filepath.Join(beside, "host_vars"), path) {
			return true
		}
	}
	// In other directories a report of an earlier run is not read, but an empty file may be.
	return slices.ContainsFunc(namedPaths(c), func(input string) bool {
		info, err := os.Stat(input)
		return err == nil && (os.SameFile(info, file) || file.Size() == 0 && holds(input, path))
	})
}

// namedPaths returns whatever on the command line may be a path, but for -o. It looks at every
// flag, so that a new one is guarded too.
func namedPaths(c *cli.Context) []string {
	values := c.Args().Slice()
	for _, flag := range c.Command.Flags {
		switch name := flag.Names()[0]; flag.(type) {
		case *cli.StringFlag:
			if name != "output" {
				values = append(values, c.String(name))
			}
		case *cli.StringSliceFlag:
			if name != "output" {
				values = append(values, c.StringSlice(name)...)
			}
		}
	}
	var paths []string
	for _, value := range values {
		// As in -e @FILE, --vault-id LABEL@FILE and --repo ID=file://DIR.
		paths = append(paths, value, strings.TrimPrefix(value[strings.IndexAny(value, "@=")+1:], "file://"))
	}
	return paths
}

// holds reports whether an absolute path lies below a directory.
func holds(dir, path string) bool {
	info, err := os.Stat(dir)
	for err == nil && path != filepath.Dir(path) {
		path = filepath.Dir(path)
		if parent, err := os.Stat(path); err == nil && os.SameFile(info, parent) {
			return true
		}
	}
	return false
}

// startOf returns nothing for a file that cannot be read, which is then not taken for updrift's.
func startOf(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	content, err := unpacked(file)
	if err != nil {
		return nil
	}
	start, _ := io.ReadAll(io.LimitReader(content, 1<<20))
	return start
}

// write replaces a file atomically, with what fill writes.
func (f outputFile) write(c *cli.Context, fill func(io.Writer) error) (err error) {
	switch {
	case f.path == standardStream:
		return f.pack(c.App.Writer, fill)
	case f.isStream():
		err = f.add(fill)
	default:
		err = f.replace(fill)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", f.name, err)
	}
	return nil
}

func (f outputFile) replace(fill func(io.Writer) error) error {
	options := []renameio.Option{renameio.WithTempDir(filepath.Dir(f.path)), renameio.WithPermissions(f.mode)}
	if f.mode != ownerOnly {
		options = append(options, renameio.WithExistingPermissions())
	}
	file, err := renameio.NewPendingFile(f.path, options...)
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }()
	if err := f.pack(file, fill); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

func (f outputFile) add(fill func(io.Writer) error) error {
	file, err := f.openStream()
	if err != nil {
		return err
	}
	return errors.Join(f.pack(file, fill), file.Close())
}

// openStream shares a descriptor of this process. Opened anew, it would have a position of
// its own, and what the shell writes next would land on top of the report.
func (f outputFile) openStream() (*os.File, error) {
	dir, number := filepath.Split(f.path)
	own, _ := filepath.EvalSymlinks("/dev/fd")
	if n, err := strconv.Atoi(number); err == nil && filepath.Clean(dir) == own {
		if n, err = unix.Dup(n); err != nil {
			return nil, err
		}
		return os.NewFile(uintptr(n), f.name), nil
	}
	return os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
}

// pack compresses what fill writes, if the file's name asks for that.
func (f outputFile) pack(w io.Writer, fill func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(w, 1<<16)
	if how, _ := compressionOf(f.name); how != nil {
		packed, err := how.pack(buffered)
		if err != nil {
			return err
		}
		if err := errors.Join(fill(packed), packed.Close()); err != nil {
			return err
		}
	} else if err := fill(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}
