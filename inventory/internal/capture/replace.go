package capture

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/updrift/updrift/repo"
)

// asideDir is in a host's directory. It takes the user's files that would hide or falsify a fresh capture.
const asideDir = "set-aside"

// replace builds the host's directory aside, so that it is whole or absent whenever the
// run is stopped. It returns the files of the earlier one that went into asideDir.
func (w *Writer) replace(host string, files map[string]string) (aside []string, err error) {
	work, err := os.MkdirTemp(w.dir, ".partial-")
	if err != nil {
		return nil, err
	}
	fresh, final, old := filepath.Join(work, "new"), filepath.Join(w.dir, host), filepath.Join(work, "old")
	if err = write(fresh, files); err == nil {
		aside, err = w.carryOver(host, fresh, files)
	}
	if err == nil {
		if err = os.Rename(final, old); err == nil || errors.Is(err, fs.ErrNotExist) {
			if err = os.Rename(fresh, final); err != nil {
				return nil, fmt.Errorf("%w; any earlier capture is now %s", err, old)
			}
		}
	}
	return aside, errors.Join(err, os.RemoveAll(work))
}

func write(dir string, files map[string]string) error {
	for name, content := range files {
		file := filepath.Join(dir, name) // name is clean and absolute, so file lies within dir
		if err := os.MkdirAll(filepath.Dir(file), fs.ModePerm); err != nil {
			return err
		}
		mode := fs.FileMode(0o666)
		if filepath.Dir(name) != "/" && repo.MaskSecrets(content) != content { // such as a token in a URL's path
			mode = 0o600
		}
		if err := os.WriteFile(file, []byte(content), mode); err != nil {
			return err
		}
	}
	return nil
}

// settingsPath matches what the first collector, which kept no list of its files, may have written.
var settingsPath = regexp.MustCompile(`^/etc/(yum|dnf/|origin/node/node-config|sysconfig/rhn/systemid)|\.(repo|conf|list)$`)

// carryOver links into fresh each file of the earlier capture that collect did not write, or that was edited since.
func (w *Writer) carryOver(host, fresh string, files map[string]string) (aside []string, err error) {
	earlier, err := w.facts(host)
	if err != nil {
		return nil, nil // there is none, as checkReplaceable has seen to
	}
	written := map[string]string{}
	for _, f := range earlier.Files {
		written[f.Path] = f.SHA256
	}
	root := filepath.Join(w.dir, host)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		name, sum := path[len(root):], ""
		if entry.Type().IsRegular() {
			sum, _ = fileSum(path) // one that cannot be read is kept
		}
		content, replaced := files[name]
		switch _, listed := written[name]; {
		case name == FactsFile || name == PackagesFile && !listed:
			return nil
		case sum != "" && (sum == written[name] || replaced && sum == objectName(content)):
			return nil
		case replaced || listed || earlier.Files == nil && settingsPath.MatchString(name):
			aside = append(aside, name[1:])
			name = unused(root, "/"+asideDir+name)
		}
		return link(path, filepath.Join(fresh, name))
	})
	return aside, err
}

func fileSum(path string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return objectName(string(content)), nil
}

// unused returns name, with a number if dir has a file of that name.
func unused(dir, name string) string {
	candidate := name
	for n := 2; ; n++ {
		if _, err := os.Lstat(filepath.Join(dir, candidate)); err != nil {
			return candidate
		}
		candidate = fmt.Sprintf("%s.%d", name, n)
	}
}

// link gives a file a second name. A directory that it makes is no more open than the file's own.
func link(file, to string) error {
	dir, err := os.Stat(filepath.Dir(file))
	if err == nil {
		err = os.MkdirAll(filepath.Dir(to), dir.Mode().Perm()|0o700)
	}
	if err != nil {
		return err
	}
	return os.Link(file, to)
}
