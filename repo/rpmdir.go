package repo

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/updrift/updrift/repo/index"
	"github.com/updrift/updrift/repo/internal/flat"
	"github.com/updrift/updrift/repo/internal/rpmhdr"
)

// openRPMs indexes the .rpm files in and below a directory, as createrepo would.
// Only their headers are read.
func openRPMs(id string, d directory) (*index.Repository, error) {
	if info, err := os.Stat(string(d)); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a directory; give the directory that holds repodata/", d)
	}
	var b flat.Builder
	var lists flat.FileLists
	sum, found := sha256.New(), false
	err := fs.WalkDir(os.DirFS(string(d)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(name, ".rpm") {
			return err
		}
		pkgID, err := addRPM(d, name, &b, &lists)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		found = true
		fmt.Fprintln(sum, pkgID)
		return errors.Join(b.Check(), lists.Check())
	})
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, fmt.Errorf("%s holds no repodata/repomd.xml, no repomd.xml and no .rpm file; give the directory of one repository", d)
	}
	return index.FromStored(id, index.Stored{
		Checksum: index.SHA256(sum.Sum(nil)), Table: b.Table(), FileSize: d.fileSize, HasFileLists: true,
		FileLists: func() (*flat.FileLists, error) { return &lists, nil },
	}), nil
}

// addRPM indexes one file, and returns the checksum of its header.
func addRPM(d directory, name string, b *flat.Builder, lists *flat.FileLists) (string, error) {
	f, err := d.open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	blob, err := rpmhdr.Blob(bufio.NewReader(f))
	if err != nil {
		return "", err
	}
	return index.AddRPM(b, lists, blob, name, info.Size())
}
