package repo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/updrift/updrift/repo/index"
	"github.com/updrift/updrift/repo/internal/manifest"
)

// snapshotJobs lists the snapshot's repositories, but for those that are given, and
// the folders that are none. A manifest is optional, since reposync leaves none.
func (s *loader) snapshotJobs() (jobs []job, ignored []string, err error) {
	top := directory(s.Snapshot)
	children, err := os.ReadDir(s.Snapshot)
	if err != nil {
		return nil, nil, fmt.Errorf("--snapshot: %w", err)
	}
	if top.has(repomdPath) {
		return nil, nil, fmt.Errorf("--snapshot %s is one repository; give the directory above it, or write --repo ID=%[1]s", s.Snapshot)
	}
	m, err := manifest.Read(s.Snapshot)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	listed := map[string]bool{}
	for _, r := range m.Repositories {
		listed[r.Directory] = true
		jobs = append(jobs, s.frozenJob(directory(top.path(r.Directory)), r))
	}
	for _, child := range children {
		name := child.Name()
		if info, err := os.Stat(top.path(name)); listed[name] || strings.HasPrefix(name, ".") || err == nil && !info.IsDir() {
			continue
		}
		found := s.folderJobs(name, directory(top.path(name)))
		if jobs = append(jobs, found...); len(found) == 0 {
			ignored = append(ignored, name)
		}
	}
	return slices.DeleteFunc(jobs, func(j job) bool {
		return slices.ContainsFunc(s.Given, func(g Given) bool { return g.ID == j.id && g.Match == "" })
	}), ignored, nil
}

// frozenJob reads a directory that the manifest lists.
func (s *loader) frozenJob(dir directory, r manifest.Repository) job {
	e := &entry{id: r.ID, origin: fromSnapshot, match: r.Match, variant: r.Variant, open: r.Match == "" && (r.Given || len(r.Serves) == 0)}
	// One copy that the user gave does not tell different places apart.
	if !e.open || len(r.Serves) == 1 {
		for _, urls := range r.Serves {
			e.serves = append(e.serves, placeOf(urls))
		}
	}
	if r.UncheckedSignature || !r.Has(signaturePath) {
		e.unchecked = dir
	}
	if !dir.has(".") {
		return lacking(e, fmt.Sprintf("the snapshot lacks its directory %s, which the manifest lists", r.Directory))
	}
	return job{e, func() (*index.Repository, error) {
		if err := dir.matches(r); err != nil {
			return nil, inRepository(r.ID, fmt.Errorf("%w; the snapshot was changed after it was taken, so take it again", err))
		}
		content, err := dir.openAt(r.ID, repomdPath, s.cache, source{formsOf: dir.published})
		return content, inRepository(r.ID, err)
	}}
}

func lacking(e *entry, reason string) job {
	e.reason, e.unchecked = errors.New(reason), ""
	return job{e, func() (*index.Repository, error) { return nil, nil }}
}

// folderJobs reads a folder that no manifest lists. Mirrors often keep metadata further
// down, by release and architecture; each such copy stands for the URLs that have its path.
func (s *loader) folderJobs(id string, dir directory) (jobs []job) {
	if parts := dnfCacheName.FindStringSubmatch(id); parts != nil && dir.has("repodata") {
		e := &entry{id: parts[1], origin: fromSnapshot, hash: parts[2], unchecked: dir}
		return []job{{e, func() (*index.Repository, error) { return openNamed(e.id, string(dir), s.cache) }}}
	}
	below, partial := dir.survey()
	for _, sub := range below {
		e := &entry{id: id, origin: fromSnapshot, open: sub == ".", unchecked: directory(dir.path(sub))}
		if !e.open {
			e.match, e.below = "/"+sub+"/", true
		}
		jobs = append(jobs, job{e, func() (*index.Repository, error) { return openNamed(id, dir.path(sub), s.cache) }})
	}
	if len(below) == 0 && partial {
		// reposync -n leaves such a folder incomplete, so its .rpm files are not read.
		return []job{lacking(&entry{id: id, origin: fromSnapshot, open: true},
			fmt.Sprintf("the snapshot's folder %s has no repodata; run createrepo_c on it, or give a copy with --repo", id))}
	}
	return jobs
}

// maxFolderDepth is how far down metadata is looked for. RHEL's own 7/7Server/x86_64/ose/3.10/os takes six.
const maxFolderDepth = 8

// survey returns the folders at or below d that have metadata, and whether d looks
// like a repository that lacks it: it has packages, no file at all, or parts out of reach.
func (d directory) survey() (below []string, partial bool) {
	files := 0
	var seen []fs.FileInfo // the folders that links have led to
	var visit func(name string, depth int)
	visit = func(name string, depth int) {
		if directory(d.path(name)).mayHoldMetadata() {
			below = append(below, name)
			return
		}
		children, err := os.ReadDir(d.path(name))
		partial = partial || err != nil
		for _, child := range children {
			sub, isDir := path.Join(name, child.Name()), child.IsDir()
			if child.Type() == fs.ModeSymlink {
				info, err := os.Stat(d.path(sub))
				if isDir = err == nil && info.IsDir() && !slices.ContainsFunc(seen, func(i fs.FileInfo) bool { return os.SameFile(i, info) }); isDir {
					seen = append(seen, info)
				}
			}
			switch {
			case !isDir:
				files, partial = files+1, partial || strings.HasSuffix(sub, ".rpm")
			case depth == maxFolderDepth || strings.HasPrefix(child.Name(), "."):
				partial = partial || depth == maxFolderDepth || child.Name() == ".repodata" // createrepo is at work
			default:
				visit(sub, depth+1)
			}
		}
	}
	visit(".", 0)
	return below, partial || files == 0
}

func (d directory) mayHoldMetadata() bool { return d.has("repodata") || d.has("repomd.xml") }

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
