package repo

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/repo/internal/manifest"
)

// inherit lets a copy that was given with no word of the hosts stand for what the old one did.
func (old oldSnapshot) inherit(c *repoCopy) error {
	if !c.Given || c.Match != "" || len(c.Serves) > 0 {
		return nil
	}
	before := filter(old.Repositories, func(r manifest.Repository) bool { return r.ID == c.ID })
	for _, r := range before {
		if r.Match == "" && (r.Given || len(before) == 1) {
			c.Serves = r.Serves
			return nil
		}
	}
	if len(before) > 0 {
		return fmt.Errorf("the snapshot tells the copies of %s apart by the hosts' URLs; say which one to refresh with --repo %[1]s@TEXT=DIR|URL, where TEXT is a part of that URL", c.ID)
	}
	return nil
}

// refreshes reports whether c stands for a place that an old copy stood for.
func (c *repoCopy) refreshes(urls []string) bool {
	at := placeOf(urls)
	return at.has(c.Match) || !c.Given && at.public == c.want.revealed().place().public ||
		slices.ContainsFunc(c.Serves, func(own []string) bool { return placeOf(own) == at })
}

// leftOf returns what an old copy still stands for beside c, and whether that is anything.
func (c *repoCopy) leftOf(r manifest.Repository) (manifest.Repository, bool) {
	if asker := c.want.mirrorSource().asker.reveal(); r.ID != c.ID || r.Variant != "" && !c.Given && r.Variant != asker {
		return r, true
	}
	had := len(r.Serves)
	r.Serves = filter(r.Serves, func(urls []string) bool { return !c.refreshes(urls) })
	switch {
	case r.Match != "":
		return r, r.Match != c.Match
	case had == 0, r.Given && c.Given && c.Match == "":
		return r, c.Match != ""
	}
	return r, len(r.Serves) > 0
}

// assemble puts the copies, and what they leave of the old snapshot, into stage with the manifest.
func assemble(stage directory, copies []*repoCopy, old oldSnapshot) ([]Frozen, error) {
	taken := filter(copies, func(c *repoCopy) bool { return c.result.Skipped == nil })
	if len(taken) == 0 {
		return nil, fmt.Errorf("no repository could be saved; %s: %w", copies[0].ID, copies[0].result.Skipped)
	}
	var results []Frozen
	var listed []manifest.Repository
	for _, r := range old.Repositories {
		stays := true
		for _, c := range taken {
			if stays {
				if r, stays = c.leftOf(r); !stays && c.Directory == "" {
					c.Directory = r.Directory
				}
			}
		}
		if !stays {
			continue
		}
		if err := old.keep(r, stage); err != nil {
			return nil, err
		}
		listed, results = append(listed, r), append(results, Frozen{ID: r.ID, Directory: r.Directory, Kept: true})
	}
	for _, c := range copies {
		c.result.ID = c.ID
		if c.result.Skipped != nil {
			results = append(results, c.result)
			continue
		}
		// Two mirrors of one repository make one copy.
		if twin := slices.IndexFunc(listed, c.isTwin); twin >= 0 {
			r := &listed[twin]
			r.Serves = slices.CompactFunc(slices.SortedFunc(slices.Values(slices.Concat(r.Serves, c.Serves)), slices.Compare), slices.Equal)
			c.result.Directory = r.Directory
			results[slices.IndexFunc(results, func(f Frozen) bool { return f.Directory == r.Directory })] = c.result
			continue
		}
		for n := 1; c.Directory == ""; n++ {
			name := strings.TrimSuffix(c.ID+"@"+strconv.Itoa(n), "@1")
			if !stage.has(name) && !slices.ContainsFunc(taken, func(other *repoCopy) bool { return other.Directory == name }) {
				c.Directory = name
			}
		}
		if err := os.Rename(string(c.dir), stage.path(c.Directory)); err != nil {
			return nil, err
		}
		c.result.Directory = c.Directory
		listed, results = append(listed, c.Repository), append(results, c.result)
	}
	slices.SortStableFunc(listed, func(a, b manifest.Repository) int { return strings.Compare(a.Directory, b.Directory) })
	slices.SortStableFunc(results, func(a, b Frozen) int { return strings.Compare(a.ID+" "+a.Directory, b.ID+" "+b.Directory) })
	data, err := manifest.Encode(listed)
	if err != nil {
		return nil, err
	}
	return results, stage.write(manifest.Name, data)
}

func (c *repoCopy) isTwin(r manifest.Repository) bool {
	return r.ID == c.ID && !r.Given && !c.Given && r.Variant == c.Variant && r.UncheckedSignature == c.UncheckedSignature && slices.Equal(r.Files, c.Files)
}

// keep copies a repository to the stage. If it is damaged, its manifest still shows that.
func (old oldSnapshot) keep(r manifest.Repository, stage directory) error {
	for _, f := range r.Files {
		name := path.Join(r.Directory, f.Path)
		file, err := old.dir.open(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		err = stage.create(name, func(w io.Writer) error {
			_, err := io.Copy(w, file)
			return err
		})
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
}

// copyOf returns the directory of an old copy that c would refresh, or "".
func (old oldSnapshot) copyOf(c *repoCopy) string {
	for _, r := range old.Repositories {
		if left, stays := c.leftOf(r); !stays || len(left.Serves) < len(r.Serves) {
			return r.Directory
		}
	}
	return ""
}
