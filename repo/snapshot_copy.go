package repo

import (
	"cmp"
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

	"github.com/updrift/updrift/repo/internal/fetch"
	"github.com/updrift/updrift/repo/internal/manifest"
	"github.com/updrift/updrift/repo/internal/metadata"
)

// repoCopy is one repository on its way into a snapshot.
type repoCopy struct {
	manifest.Repository // its Files once it is made, and its Directory last

	want   want
	given  *Given // nil if it comes from the hosts' own URLs
	dir    directory
	result Frozen
}

// original is what a copy is made from.
type original struct {
	repomd, signature []byte
	checked           bool // the signature is good
	open              opener
}

func (s *loader) freeze(ctx context.Context, c *repoCopy, old oldSnapshot) error {
	if c.given == nil {
		if c.result.Skipped = s.cannotFetch(c.want); c.result.Skipped != nil {
			c.result.Kept = old.copyOf(c) != ""
			return nil
		}
	}
	err := s.copyMetadata(ctx, c, old)
	if err == nil {
		return nil
	}
	w, waysOut := c.want, "; give a copy or another URL with --repo"
	if c.given != nil {
		waysOut = ""
	} else if stale := old.copyOf(c); stale != "" && w.SkipIfUnavailable {
		// To drop the old copy would lose it, and to keep it would pass it off as fresh.
		w.SkipIfUnavailable = false
		waysOut += ", or remove " + old.dir.path(stale) + " to go on without it"
	}
	c.result.Skipped, err = w.excuse(err, waysOut)
	return err
}

// copyMetadata keeps repomd.xml byte for byte, so that its signature holds, and
// therefore all that it lists and that yum or dnf would ask for.
func (s *loader) copyMetadata(ctx context.Context, c *repoCopy, old oldSnapshot) error {
	from, err := s.originalOf(ctx, c)
	if err != nil {
		return err
	}
	listing, err := metadata.ParseRepomd(from.repomd)
	if err != nil {
		return err
	}
	names := []string{repomdPath}
	err = c.dir.write(repomdPath, from.repomd)
	if err == nil && from.signature != nil {
		names, err = append(names, signaturePath), c.dir.write(signaturePath, from.signature)
	}
	if err != nil {
		return err
	}
	for _, f := range listing.Files {
		if isChangelogs(f) || slices.Contains(names, f.Href) {
			continue
		}
		content, err := old.reuse(c.want.ID, f, from.open)
		if errors.Is(err, fs.ErrNotExist) {
			c.result.Absent = append(c.result.Absent, f.Href)
			continue
		} else if err != nil {
			return err
		}
		err = c.dir.create(f.Href, func(w io.Writer) error { return f.Verify(io.TeeReader(content, w)) })
		if _ = content.Close(); err != nil {
			return fmt.Errorf("%s: %w", f.Href, err)
		}
		names = append(names, f.Href)
	}
	if !from.checked && c.want.Access.RepoGPGCheck {
		doubt := s.checkSignature(ctx, c.dir, c.want.Definition)
		from.checked, c.result.Doubt = doubt == nil, cmp.Or(c.result.Doubt, doubt)
	}
	c.UncheckedSignature = from.signature != nil && !from.checked
	return s.finish(c, names, old)
}

// isChangelogs picks out the largest files of a repository, which no transaction reads.
func isChangelogs(f metadata.File) bool {
	return f.Type == "other" || strings.HasPrefix(f.Type, "other_")
}

// finish proves that the copy can be planned with, and describes it.
func (s *loader) finish(c *repoCopy, names []string, old oldSnapshot) error {
	r, err := openDir(c.want.ID, string(c.dir), s.cache)
	if err != nil {
		return err
	}
	slices.Sort(names)
	for _, name := range names {
		f, err := c.dir.describe(name)
		if err != nil {
			return err
		}
		c.Files = append(c.Files, f)
	}
	c.result.Packages = r.Index().Len()
	c.result.Unchanged = slices.ContainsFunc(old.Repositories, func(was manifest.Repository) bool {
		return was.ID == c.want.ID && slices.Equal(was.Files, c.Files)
	})
	return nil
}

func (s *loader) originalOf(ctx context.Context, c *repoCopy) (original, error) {
	if c.given != nil && c.given.URL.IsZero() {
		return directory(c.given.Dir).original()
	}
	r, err := s.connect(ctx, c.want.Definition, c.given != nil)
	if err != nil {
		return original{}, err
	}
	c.Variant = r.variant
	from := original{r.repomd, r.signature, r.signature != nil, func(f metadata.File) (io.ReadCloser, error) { return r.open(ctx, f) }}
	if c.given != nil && !from.checked {
		// No host may have said yet whether it wants one. Most repositories have none.
		if signature, err := r.client.Bytes(ctx, fetch.Below(r.mirrors[0], signaturePath), maxKeyFile); err == nil {
			from.signature = signature
		}
	}
	return from, nil
}

// original reads a published repository, or yum's cache of one, which has no subdirectories.
func (d directory) original() (original, error) {
	if _, err := os.Stat(string(d)); err != nil {
		return original{}, err
	}
	locate := path.Clean
	if !d.has("repodata") {
		locate = path.Base
	}
	repomd, err := d.read(locate(repomdPath), metadata.MaxRepomd)
	if errors.Is(err, fs.ErrNotExist) {
		return original{}, fmt.Errorf("%s has no %s; if it holds .rpm files, run createrepo_c on it first", d, repomdPath)
	} else if err != nil {
		return original{}, err
	}
	from := original{repomd: repomd, open: func(f metadata.File) (io.ReadCloser, error) { return d.open(locate(f.Href)) }}
	if d.has(locate(signaturePath)) {
		from.signature, err = d.read(locate(signaturePath), maxKeyFile)
	}
	return from, err
}

// reuse opens the old snapshot's copy of a file if that is intact, and else the original.
func (old oldSnapshot) reuse(id string, f metadata.File, open opener) (io.ReadCloser, error) {
	for _, r := range old.Repositories {
		if r.ID != id {
			continue
		}
		file, err := old.dir.open(path.Join(r.Directory, f.Href))
		if err != nil {
			continue
		}
		if f.Verify(file) == nil {
			_, err = file.Seek(0, io.SeekStart)
			return file, err
		}
		_ = file.Close()
	}
	return open(f)
}

func (d directory) write(name string, data []byte) error {
	return d.create(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// create makes a new file, which is on the disk before its directory is put in place.
func (d directory) create(name string, fill func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(d.path(name)), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(d.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Sync(), file.Close())
}
