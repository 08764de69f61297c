// Package metadata reads the files of a yum repository's repodata directory into
// flat arrays, checking each against repomd.xml.
package metadata

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxRepomd is the limit on the size of repomd.xml.
const MaxRepomd = 4 << 20

const lastTimestamp = 1e11 // in the year 5138; JSON takes no year past 9999

// The types of file that hold packages and file lists.
const (
	Primary     = "primary"
	PrimaryDB   = "primary_db"
	FileLists   = "filelists"
	FileListsDB = "filelists_db"
)

// File is one entry of repomd.xml.
type File struct {
	Type         string
	Href         string // relative to the repository, and never leading out of it
	Checksum     Checksum
	OpenChecksum Checksum // of the decompressed content; may be absent
	Size         int64    // advisory, since real metadata misstates it; 0 if absent
}

// Repomd is the content of repomd.xml.
type Repomd struct {
	Files     []File
	Timestamp time.Time // the newest of its files'; zero if none has one
}

// Primary returns the files that each list all the packages, the preferred one first.
func (r *Repomd) Primary() []File { return r.ofTypes(Primary, PrimaryDB) }

// FileLists returns the files that each hold all the file lists, the preferred one first.
func (r *Repomd) FileLists() []File { return r.ofTypes(FileLists, FileListsDB) }

// Modules returns the files that hold the module streams.
func (r *Repomd) Modules() []File { return r.ofTypes("modules") }

// Advisories returns the files that hold the errata.
func (r *Repomd) Advisories() []File { return r.ofTypes("updateinfo") }

// Groups returns the files that each hold all the groups, the preferred one first.
func (r *Repomd) Groups() []File {
	return r.ofTypes("group_gz", "group", "group_zstd", "group_zst", "group_xz", "group_bz2")
}

// ofTypes takes the last entry of each type, as yum does.
func (r *Repomd) ofTypes(types ...string) []File {
	var files []File
	for _, want := range types {
		for i := len(r.Files) - 1; i >= 0; i-- {
			if r.Files[i].Type == want {
				files = append(files, r.Files[i])
				break
			}
		}
	}
	return files
}

type repomdXML struct {
	XMLName xml.Name `xml:"repomd"`
	Data    []struct {
		Type     string `xml:"type,attr"`
		Location struct {
			Href string `xml:"href,attr"`
		} `xml:"location"`
		Checksum     Checksum `xml:"checksum"`
		OpenChecksum Checksum `xml:"open-checksum"`
		Size         string   `xml:"size"`
		Timestamp    string   `xml:"timestamp"`
	} `xml:"data"`
}

// ParseRepomd reads repomd.xml, which must list primary metadata.
func ParseRepomd(data []byte) (*Repomd, error) {
	r, err := parseRepomd(data)
	if err != nil {
		return nil, fmt.Errorf("repomd.xml: %w", err)
	}
	return r, nil
}

func parseRepomd(data []byte) (*Repomd, error) {
	if len(data) > MaxRepomd {
		return nil, fmt.Errorf("larger than the limit of %d MiB", MaxRepomd>>20)
	}
	decoder := xml.NewDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop)))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var doc repomdXML
	if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
		return nil, errors.New("not XML: it holds no element")
	} else if err != nil {
		return nil, fmt.Errorf("not a repository's index: %w", err)
	}
	r := &Repomd{}
	for _, d := range doc.Data {
		f := File{Type: d.Type, Href: path.Clean(d.Location.Href), Checksum: d.Checksum.tidy(), OpenChecksum: d.OpenChecksum.tidy()}
		f.Size, _ = strconv.ParseInt(strings.TrimSpace(d.Size), 10, 64)
		if !fs.ValidPath(f.Href) || f.Href == "." || strings.ContainsAny(f.Href, `\`+"\r\n") || strings.Contains(d.Location.Href, "://") {
			return nil, fmt.Errorf("the location of %.40q is not a path inside the repository", f.Type)
		}
		r.Files = append(r.Files, f)
		// Some writers give fractions of a second.
		if seconds, _ := strconv.ParseFloat(strings.TrimSpace(d.Timestamp), 64); 1 <= seconds && seconds < lastTimestamp {
			if written := time.Unix(int64(seconds), 0).UTC(); written.After(r.Timestamp) {
				r.Timestamp = written
			}
		}
	}
	if len(r.Primary()) == 0 {
		return nil, errors.New("it lists neither primary nor primary_db metadata")
	}
	return r, nil
}
