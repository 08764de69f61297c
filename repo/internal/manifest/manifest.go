// Package manifest reads and writes the file that describes a snapshot.
package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Name is the manifest's file name, at the top of a snapshot.
const Name = "updrift-snapshot.json"

const (
	major, minor = 1, 1
	maxBytes     = 16 << 20
)

// Manifest lists a snapshot's repositories. It holds no time and no local
// path, so the same repositories give the same bytes.
type Manifest struct {
	FormatVersion string       `json:"format_version"`
	Repositories  []Repository `json:"repositories"`
}

// Repository is one directory of a snapshot.
type Repository struct {
	ID        string `json:"id"`
	Directory string `json:"directory"`
	// Given says that the user named the source, in place of the hosts' own.
	Given bool `json:"given,omitempty"`
	// Match is a text that the user gave: this stands for every definition with it in a URL.
	Match string `json:"match,omitempty"`
	// Variant is "$basearch $releasever", if a mirror list in Serves has variables in its lines.
	Variant string `json:"variant,omitempty"`
	// UncheckedSignature says that repomd.xml.asc was copied with no key to check it by.
	UncheckedSignature bool `json:"unchecked_signature,omitempty"`
	// Serves holds the URLs, without credentials, of each definition that this stands for.
	Serves [][]string `json:"serves,omitempty"`
	Files  []File     `json:"files"`
}

// Has reports whether r lists a file.
func (r Repository) Has(path string) bool {
	return slices.ContainsFunc(r.Files, func(f File) bool { return f.Path == path })
}

// File is one file, by its slash-separated path in the repository's directory.
type File struct {
	Path   string `json:"path"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// Encode returns the manifest of these repositories.
func Encode(repositories []Repository) ([]byte, error) {
	data, err := json.MarshalIndent(Manifest{fmt.Sprintf("%d.%d", major, minor), repositories}, "", "  ")
	return append(data, '\n'), err
}

// Read returns the manifest of the snapshot in dir. If it has none, the error is fs.ErrNotExist.
func Read(dir string) (Manifest, error) {
	path := filepath.Join(dir, Name)
	file, err := os.Open(path)
	if err != nil {
		return Manifest{}, err
	}
	defer func() { _ = file.Close() }()
	m, err := Decode(file)
	if err != nil {
		return Manifest{}, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// Decode reads a manifest. It ignores unknown fields, and refuses another major version.
func Decode(r io.Reader) (Manifest, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	if err != nil {
		return Manifest{}, err
	}
	if len(data) > maxBytes {
		return Manifest{}, fmt.Errorf("larger than the limit of %d MiB", maxBytes>>20)
	}
	// A newer format may not fit these types, and its version explains that best.
	var m Manifest
	err = json.Unmarshal(data, &m)
	first, _, _ := strings.Cut(m.FormatVersion, ".")
	switch n, _ := strconv.Atoi(first); {
	case n > major:
		return Manifest{}, fmt.Errorf("it has format %q, and this updrift reads %d.x; use a newer updrift", m.FormatVersion, major)
	case err != nil:
		return Manifest{}, fmt.Errorf("not a snapshot's manifest: %w", err)
	case n != major:
		return Manifest{}, errors.New("not a snapshot's manifest: it has no valid format_version")
	}
	return m, m.validate()
}

func (m Manifest) validate() error {
	for _, r := range m.Repositories {
		if r.ID == "" || len(r.Files) == 0 {
			return fmt.Errorf("the entry for directory %q lacks its id or its files", r.Directory)
		}
		if !filepath.IsLocal(r.Directory) || r.Directory == "." || filepath.Base(r.Directory) != r.Directory {
			return fmt.Errorf("%q is not a directory of the snapshot", r.Directory)
		}
		for _, f := range r.Files {
			if !filepath.IsLocal(f.Path) {
				return fmt.Errorf("%q leads outside its repository", f.Path)
			}
		}
	}
	return nil
}
