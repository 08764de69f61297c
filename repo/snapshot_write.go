package repo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/repo/internal/manifest"
	"github.com/updrift/updrift/repo/internal/swap"
)

// Frozen tells how one repository fared in WriteSnapshot.
type Frozen struct {
	ID        string
	Directory string // in the snapshot: the id, or ID@2 and so on where hosts mean several repositories by it
	Packages  int
	Unchanged bool     // the snapshot that was replaced had the same
	Absent    []string // files that repomd.xml lists and the source lacks
	Skipped   error    // why it is left out, if it is
}

// WriteSnapshot freezes into dir the metadata of the given repositories and of
// those that defs enable. The directory is replaced as a whole or not at all,
// and only if it is absent, empty, or a snapshot and nothing more. Files that
// it already has are not fetched again. The result is sorted by id.
func WriteSnapshot(ctx context.Context, dir string, sources Sources, defs []Definition) ([]Frozen, error) {
	s, err := newLoader(sources)
	if err != nil {
		return nil, err
	}
	copies, err := s.copiesFor(defs)
	if err != nil {
		return nil, err
	}
	old, err := readReplaceable(dir)
	if err != nil {
		return nil, err
	}
	stage, err := stageBeside(string(old.dir))
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(filepath.Dir(stage)) }()

	for i, c := range copies {
		c.dir = directory(filepath.Join(filepath.Dir(stage), strconv.Itoa(i)))
	}
	if err := inParallel(ctx, copies, func(c *repoCopy) error { return s.freeze(ctx, c, old) }); err != nil {
		return nil, err
	}
	results, err := assemble(directory(stage), copies)
	if err != nil {
		return nil, err
	}
	// Fetching takes long enough for someone to have saved a file there.
	if _, err := readReplaceable(dir); err != nil {
		return nil, err
	}
	return results, swap.Replace(stage, string(old.dir))
}

func (s *loader) copiesFor(defs []Definition) ([]*repoCopy, error) {
	var copies []*repoCopy
	for _, g := range s.Given {
		copies = append(copies, &repoCopy{given: &g, want: want{Definition: g.definition()}})
	}
	for _, w := range wantedBy(defs) {
		i := slices.IndexFunc(s.Given, func(g Given) bool { return g.ID == w.ID })
		if i < 0 {
			i, copies = len(copies), append(copies, &repoCopy{want: w})
		}
		if w.place.public != "" {
			copies[i].serves = append(copies[i].serves, w.place.urls())
		}
	}
	if len(copies) == 0 {
		return nil, errors.New("no repository is enabled or given; name one with --repo ID=DIR|URL")
	}
	for _, c := range copies {
		if err := checkID(c.want.ID); err != nil {
			return nil, fmt.Errorf("repository %q: %w", c.want.ID, err)
		}
	}
	slices.SortStableFunc(copies, func(a, b *repoCopy) int { return strings.Compare(a.want.ID, b.want.ID) })
	return copies, nil
}

// assemble moves the copies into stage and writes the manifest. Copies with the
// same id and content, as from two mirrors of one repository, become one.
func assemble(stage directory, copies []*repoCopy) ([]Frozen, error) {
	var results []Frozen
	var listed []manifest.Repository
	count := map[string]int{}
	for _, c := range copies {
		id := c.want.ID
		c.result.ID = id
		twin := slices.IndexFunc(listed, func(r manifest.Repository) bool { return r.ID == id && slices.Equal(r.Files, c.files) })
		if twin >= 0 {
			listed[twin].Serves = append(listed[twin].Serves, c.serves...)
			continue
		}
		if c.result.Skipped == nil {
			c.result.Directory = id
			if count[id]++; count[id] > 1 {
				c.result.Directory += "@" + strconv.Itoa(count[id])
			}
			if err := os.Rename(string(c.dir), stage.path(c.result.Directory)); err != nil {
				return nil, err
			}
			listed = append(listed, manifest.Repository{ID: id, Directory: c.result.Directory, Given: c.given != nil, Serves: c.serves, Files: c.files})
		}
		results = append(results, c.result)
	}
	if len(listed) == 0 {
		return nil, fmt.Errorf("no repository could be saved; %s: %w", results[0].ID, results[0].Skipped)
	}
	for i := range listed {
		listed[i].Serves = slices.CompactFunc(listed[i].Serves, slices.Equal)
	}
	data, err := manifest.Encode(listed)
	if err != nil {
		return nil, err
	}
	return results, stage.write(manifest.Name, data)
}

// oldSnapshot is what is about to be replaced, which may be nothing.
type oldSnapshot struct {
	dir directory // absolute, and not a link
	manifest.Manifest
}

// readReplaceable refuses a directory that holds anything WriteSnapshot did not put there.
func readReplaceable(dir string) (old oldSnapshot, err error) {
	resolved, err := filepath.Abs(dir)
	if err != nil {
		return old, err
	}
	old.dir = directory(resolved)
	if !old.dir.has(".") {
		return old, nil
	}
	if resolved, err = filepath.EvalSymlinks(resolved); err != nil {
		return old, err
	}
	if info, err := os.Stat(resolved); err == nil && !info.IsDir() {
		return old, fmt.Errorf("%s is not a directory", dir)
	}
	old.dir = directory(resolved)
	if old.Manifest, err = manifest.Read(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return old, err
	}
	ours := map[string]bool{".": true, manifest.Name: true}
	for _, r := range old.Repositories {
		for _, f := range r.Files {
			for name := path.Join(r.Directory, f.Path); !ours[name]; name = path.Dir(name) {
				ours[name] = true
			}
		}
	}
	return old, fs.WalkDir(os.DirFS(resolved), ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && !ours[name] {
			return fmt.Errorf("%s holds %q, which updrift snapshot did not write and would delete; move it away, or choose another directory", dir, name)
		}
		return err
	})
}

// stageBeside makes an empty directory inside a private one, on the file system of target.
func stageBeside(target string) (string, error) {
	parent, name := filepath.Split(target)
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return "", err
	}
	private, err := os.MkdirTemp(parent, "."+name+".tmp")
	if err != nil {
		return "", err
	}
	stage := filepath.Join(private, "snapshot")
	return stage, os.Mkdir(stage, 0o777)
}
