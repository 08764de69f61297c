package repo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/updrift/updrift/repo/index"
	"github.com/updrift/updrift/repo/internal/manifest"
)

// snapshotJobs lists the snapshot's repositories, but for those that are given.
// A manifest is optional, since reposync leaves none.
func (s *loader) snapshotJobs() ([]job, error) {
	top := directory(s.Snapshot)
	children, err := os.ReadDir(s.Snapshot)
	if err != nil {
		return nil, fmt.Errorf("--snapshot: %w", err)
	}
	if top.has(repomdPath) {
		return nil, fmt.Errorf("--snapshot %s is one repository; give the directory above it, or write --repo ID=%[1]s", s.Snapshot)
	}
	m, err := manifest.Read(s.Snapshot)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var jobs []job
	for _, child := range children {
		dir := directory(top.path(child.Name()))
		listed := manifest.Repository{ID: child.Name()}
		if i := slices.IndexFunc(m.Repositories, func(r manifest.Repository) bool { return r.Directory == child.Name() }); i >= 0 {
			listed = m.Repositories[i]
		} else if strings.HasPrefix(child.Name(), ".") || !dir.mayHoldMetadata() {
			continue
		}
		if s.isGiven(listed.ID) {
			continue
		}
		e := &entry{id: listed.ID, origin: fromSnapshot, open: listed.Given || len(listed.Serves) == 0}
		for _, urls := range listed.Serves {
			e.serves = append(e.serves, place{public: strings.Join(urls, "\n")})
		}
		jobs = append(jobs, job{e, func() (*index.Repository, error) {
			if err := dir.matches(listed); err != nil {
				return nil, inRepository(listed.ID, fmt.Errorf("%w; the snapshot was changed after it was taken, so take it again", err))
			}
			if len(listed.Files) > 0 {
				return dir.openAt(listed.ID, repomdPath, s.cache, source{formsOf: dir.published})
			}
			return openDir(listed.ID, string(dir), s.cache)
		}})
	}
	return jobs, nil
}

// mayHoldMetadata passes over a directory of packages alone, which reposync -n
// leaves incomplete, but not one that cannot be looked into.
func (d directory) mayHoldMetadata() bool {
	_, err := os.Lstat(d.path("repodata"))
	return err == nil || errors.Is(err, fs.ErrPermission) || d.has("repomd.xml")
}

// matches holds a directory to its manifest. Only repomd.xml is read: it has the
// checksums of the rest, which are checked when they are used.
func (d directory) matches(r manifest.Repository) error {
	for _, want := range r.Files {
		info, err := os.Stat(d.path(want.Path))
		if err != nil {
			return err
		}
		got := manifest.File{Path: want.Path, Size: info.Size(), SHA256: want.SHA256}
		if want.Path == repomdPath && got == want {
			if got, err = d.describe(repomdPath); err != nil {
				return err
			}
		}
		if got != want {
			return fmt.Errorf("%s differs from what %s records", d.path(want.Path), manifest.Name)
		}
	}
	return nil
}

func (d directory) describe(name string) (manifest.File, error) {
	file, err := d.open(name)
	if err != nil {
		return manifest.File{}, err
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	size, err := io.Copy(sum, file)
	return manifest.File{Path: name, Size: size, SHA256: fmt.Sprintf("%x", sum.Sum(nil))}, err
}
