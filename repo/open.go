package repo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/updrift/updrift/repo/index"
	"github.com/updrift/updrift/repo/internal/metadata"
)

// openNamed is openDir with the id in its error.
func openNamed(id, dir string, cache *metadataCache) (*index.Repository, error) {
	r, err := openDir(id, dir, cache)
	return r, inRepository(id, err)
}

// openDir reads the repository in dir, which holds repodata/repomd.xml, or is one
// repository's directory in yum's cache, or has .rpm files and no metadata.
// Most metadata is read when first needed, so dir must stay in place.
func openDir(id, dir string, cache *metadataCache) (*index.Repository, error) {
	d := directory(dir)
	switch {
	case d.has("repodata") && dnfCacheName.MatchString(filepath.Base(dir)):
		return d.openAt(id, repomdPath, cache, source{formsOf: d.published})
	case d.has("repodata"):
		return d.openAt(id, repomdPath, cache, source{formsOf: d.published, fileSize: d.fileSize})
	case slices.ContainsFunc([]string{"repomd.xml", "cachecookie", "gen"}, d.has):
		// Even without its repomd.xml: the few .rpm files that yum kept are not the repository.
		return d.openAt(id, "repomd.xml", cache, source{formsOf: d.cachedByYum})
	}
	return openRPMs(id, d)
}

// directory is where a repository's files are. Names in it have slashes.
type directory string

func (d directory) path(name string) string {
	return filepath.Join(string(d), filepath.FromSlash(name))
}

func (d directory) has(name string) bool {
	_, err := os.Lstat(d.path(name))
	return err == nil
}

// open refuses anything but a regular file, since a pipe or a device might never end.
func (d directory) open(name string) (*os.File, error) {
	if info, err := os.Stat(d.path(name)); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", d.path(name))
	}
	return os.Open(d.path(name))
}

// read returns a small file.
func (d directory) read(name string, limit int64) ([]byte, error) {
	f, err := d.open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", d.path(name), limit>>20)
	}
	return data, err
}

func (d directory) openAt(id, repomdName string, cache *metadataCache, s source) (_ *index.Repository, err error) {
	if s.repomd, err = d.read(repomdName, metadata.MaxRepomd); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is missing; fetch the metadata again", d.path(repomdName))
	} else if err != nil {
		return nil, err
	}
	return s.read(id, cache)
}

func (d directory) fileSize(_ context.Context, f index.PackageFile) (int64, error) {
	info, err := os.Stat(d.path(f.Path))
	if errors.Is(err, syscall.ENOTDIR) || err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s: %w", d.path(f.Path), fs.ErrNotExist)
	}
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

func (d directory) form(f metadata.File, name string) form {
	f.Href = name
	return form{File: f, listed: f.Checksum, path: d.path(name), open: func() (io.ReadCloser, error) { return d.open(name) }}
}

func (d directory) published(f metadata.File) []form { return []form{d.form(f, f.Href)} }

// cachedByYum lists the places where yum leaves a file. Unpacked copies come first,
// because bzip2 takes longer than all the rest of loading.
func (d directory) cachedByYum(f metadata.File) []form {
	base := path.Base(f.Href)
	unpacked := []string{"gen/" + f.Type + ".xml"}
	if strings.HasSuffix(f.Type, "_db") {
		unpacked = []string{"gen/" + f.Type + ".sqlite", strings.TrimSuffix(base, path.Ext(base))}
	}
	var forms []form
	for _, name := range unpacked {
		spare := d.form(f, name)
		spare.Checksum, spare.Size, spare.spare = f.OpenChecksum, 0, true
		forms = append(forms, spare)
	}
	return append(forms, d.form(f, base))
}
