package repo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/updrift/updrift/repo/internal/manifest"
	"github.com/updrift/updrift/repo/internal/swap"
)

// Frozen tells how one repository fared in WriteSnapshot.
type Frozen struct {
	ID        string
	Directory string // in the snapshot: the id, or ID@2 and so on where hosts mean several repositories by it
	Packages  int
	Unchanged bool     // the snapshot had the same already
	Kept      bool     // it was not asked for, and stays as it was; Packages is not counted
	Absent    []string // files that repomd.xml lists and the source lacks
	Skipped   error    // why it was not taken, if it was not
	Doubt     error    // why a plan with it will be unknown for the hosts given, if it will
}

// WriteSnapshot freezes into dir the metadata of the given repositories and of
// those that defs enable. What dir has of them is refreshed, and its other
// repositories stay. It changes as a whole or not at all, and must be absent,
// empty, or a snapshot and nothing more. The result is sorted by id.
func WriteSnapshot(ctx context.Context, dir string, sources Sources, defs []Definition) ([]Frozen, error) {
	s, err := newLoader(sources)
	if err != nil {
		return nil, err
	}
	copies, err := s.copiesFor(defs)
	if err != nil {
		return nil, err
	}
	target, err := resolve(dir)
	if err != nil {
		return nil, err
	}
	stage, err := swap.Begin(target)
	if err != nil {
		return nil, err
	}
	defer stage.End()
	old, err := readReplaceable(dir, directory(target))
	if err != nil {
		return nil, err
	}
	for i, c := range copies {
		c.dir = directory(stage.Scratch(i))
		if err := old.inherit(c); err != nil {
			return nil, err
		}
	}
	if err := inParallel(ctx, copies, func(c *repoCopy) error { return s.freeze(ctx, c, old) }); err != nil {
		return nil, err
	}
	results, err := assemble(directory(stage.Path()), copies, old)
	if err != nil {
		return nil, err
	}
	// Fetching takes long enough for someone to have saved a file there, or another snapshot.
	if now, err := readReplaceable(dir, old.dir); err != nil {
		return nil, err
	} else if !reflect.DeepEqual(now, old) {
		return nil, fmt.Errorf("%s was changed by another run meanwhile; run this one again", dir)
	}
	for _, file := range old.repoFiles {
		if err := os.Link(filepath.Join(target, file), filepath.Join(stage.Path(), file)); err != nil {
			return nil, err
		}
	}
	return results, stage.Commit()
}

func (s *loader) copiesFor(defs []Definition) ([]*repoCopy, error) {
	var copies []*repoCopy
	wanted := wantedBy(defs)
	for _, g := range s.Given {
		copies = append(copies, givenCopy(g, s.servedBy(g, wanted)))
	}
	for _, w := range wanted {
		if s.givenFor(w) == nil {
			copies = append(copies, &repoCopy{want: w, Repository: manifest.Repository{ID: w.ID, Serves: urlsOf([]want{w})}})
		}
	}
	if len(copies) == 0 {
		return nil, errors.New("no repository is enabled or given; name one with --repo ID=DIR|URL")
	}
	for _, c := range copies {
		if err := checkID(c.ID); err != nil {
			return nil, fmt.Errorf("repository %q: %w", c.ID, err)
		}
	}
	slices.SortStableFunc(copies, func(a, b *repoCopy) int { return strings.Compare(a.ID, b.ID) })
	return copies, nil
}

func givenCopy(g Given, served []want) *repoCopy {
	c := &repoCopy{given: &g, want: want{Definition: g.definition(served)}}
	c.Repository = manifest.Repository{ID: g.ID, Given: true, Match: g.Match, Serves: urlsOf(served)}
	if g.Match == "" && len(c.Serves) > 1 {
		c.result.Doubt = fmt.Errorf("the hosts mean %s and %s by it, and --repo gives one copy; give one for each with --repo %s@TEXT=DIR|URL, where TEXT is a part of that URL",
			placeOf(c.Serves[0]), placeOf(c.Serves[1]), g.ID)
	}
	return c
}

func urlsOf(wanted []want) (urls [][]string) {
	for _, w := range wanted {
		if w.place.public != "" {
			urls = append(urls, w.place.urls())
		}
	}
	return slices.CompactFunc(urls, slices.Equal)
}

// oldSnapshot is what is about to be refreshed, which may be nothing.
type oldSnapshot struct {
	dir directory // absolute, and not a link
	manifest.Manifest
	// repoFiles are the .repo files that the user has saved at its top, for a step that fetches one.
	repoFiles []string
}

// resolve returns the absolute path of a directory that may not exist yet, without links.
func resolve(dir string) (string, error) {
	path, err := filepath.Abs(dir)
	if err != nil || !directory(path).has(".") {
		return path, err
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return "", fmt.Errorf("%s is not a directory", dir)
	}
	return filepath.EvalSymlinks(path)
}

// readReplaceable refuses a directory that holds anything WriteSnapshot did not put there.
// A repository whose directory the user has removed is no longer in it.
func readReplaceable(name string, dir directory) (old oldSnapshot, err error) {
	if old.dir = dir; !dir.has(".") {
		return old, nil
	}
	if old.Manifest, err = manifest.Read(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return old, err
	}
	old.Repositories = filter(old.Repositories, func(r manifest.Repository) bool { return dir.has(r.Directory) })
	ours := map[string]fs.FileMode{".": fs.ModeDir, manifest.Name: 0}
	for _, r := range old.Repositories {
		for i, urls := range r.Serves {
			r.Serves[i] = placeOf(urls).urls()
		}
		for _, f := range r.Files {
			file := path.Join(r.Directory, f.Path)
			ours[file] = 0
			for parent := path.Dir(file); parent != "."; parent = path.Dir(parent) {
				ours[parent] = fs.ModeDir
			}
		}
	}
	err = fs.WalkDir(os.DirFS(string(dir)), ".", func(file string, entry fs.DirEntry, err error) error {
		if saved, _ := path.Match("*.repo", file); saved && err == nil && entry.Type().IsRegular() && len(old.Repositories) > 0 {
			old.repoFiles = append(old.repoFiles, file)
		} else if kind, listed := ours[file]; err == nil && (!listed || kind != entry.Type()) {
			return fmt.Errorf("%s holds %q, which updrift snapshot did not write and would delete; move it away, or choose another directory", name, file)
		}
		return err
	})
	return old, err
}
