// Package mirrorlist reads the two ways in which a repository names its
// mirrors: a plain list of addresses, and a metalink.
package mirrorlist

import (
	"bytes"
	"cmp"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/xml"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// List is a repository's mirrors, best first.
type List struct {
	URLs     []string
	versions []version // of repomd.xml that a metalink vouches for
}

// Parse reads either form. yum goes by the word "metalink" in the address;
// going by the content gives the same answer wherever yum has one.
func Parse(data []byte) (List, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return List{}, err
	}
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		return parseMetalink(data)
	}
	var list List
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); strings.Contains(line, "://") && line[0] != '#' {
			list.URLs = append(list.URLs, line)
		}
	}
	return list, nil
}

type version struct {
	Hashes []struct {
		Type  string `xml:"type,attr"`
		Value string `xml:",chardata"`
	} `xml:"verification>hash"`
}

type mirror struct {
	Preference int    `xml:"preference,attr"`
	URL        string `xml:",chardata"`
}

type metalinkFile struct {
	version
	Name       string    `xml:"name,attr"`
	Alternates []version `xml:"alternates>alternate"`
	Mirrors    []mirror  `xml:"resources>url"`
}

func parseMetalink(data []byte) (List, error) {
	var document struct {
		XMLName xml.Name       `xml:"metalink"`
		Files   []metalinkFile `xml:"files>file"`
	}
	if err := xml.Unmarshal(data, &document); err != nil {
		return List{}, fmt.Errorf("neither a list of URLs nor a metalink: %w", err)
	}
	i := slices.IndexFunc(document.Files, func(f metalinkFile) bool { return path.Base(f.Name) == "repomd.xml" })
	if i < 0 {
		return List{}, errors.New("the metalink does not describe a repomd.xml")
	}
	file := document.Files[i]
	list := List{versions: append(file.Alternates, file.version)}
	slices.SortStableFunc(file.Mirrors, func(a, b mirror) int { return cmp.Compare(b.Preference, a.Preference) })
	for _, m := range file.Mirrors {
		if base, ok := strings.CutSuffix(strings.TrimSpace(m.URL), "/repodata/repomd.xml"); ok {
			list.URLs = append(list.URLs, base)
		}
	}
	return list, nil
}

// Check refuses a repomd.xml that a metalink does not vouch for. Like yum, it
// accepts the recent versions that the metalink lists as alternates.
func (l List) Check(repomd []byte) error {
	if l.versions == nil {
		return nil
	}
	sums := map[string]string{
		"md5":    fmt.Sprintf("%x", md5.Sum(repomd)),
		"sha1":   fmt.Sprintf("%x", sha1.Sum(repomd)),
		"sha256": fmt.Sprintf("%x", sha256.Sum256(repomd)),
		"sha512": fmt.Sprintf("%x", sha512.Sum512(repomd)),
	}
	if slices.ContainsFunc(l.versions, func(v version) bool { return v.matches(sums) }) {
		return nil
	}
	return errors.New("it does not match the metalink's checksums, so the mirror is stale or damaged")
}

// matches needs one checksum of a known kind, and all such to agree.
func (v version) matches(sums map[string]string) bool {
	matched := false
	for _, hash := range v.Hashes {
		if sum, known := sums[hash.Type]; known {
			if !strings.EqualFold(sum, strings.TrimSpace(hash.Value)) {
				return false
			}
			matched = true
		}
	}
	return matched
}

// A word that is not in braces has no default.
var variable = regexp.MustCompile(`\$(?:(\w+)|\{(\w+)(?::([-+])([^{}]*))?\})`)

// Expand replaces variables in a mirror's address: $name and, as dnf has them, ${name},
// ${name:-default} and ${name:+other}. One that is unknown stays as written. yum
// ignores the case of a name, and takes $ARCH for $basearch.
func Expand(address string, lookUp func(name string) (string, bool)) string {
	return variable.ReplaceAllStringFunc(strings.ReplaceAll(address, "$ARCH", "$basearch"), func(use string) string {
		parts := variable.FindStringSubmatch(use)
		name, test, word := parts[1]+parts[2], parts[3], parts[4]
		value, known := lookUp(name)
		if !known {
			value, known = lookUp(strings.ToLower(name))
		}
		switch {
		case test == "-" && value == "", test == "+" && value != "":
			return Expand(word, lookUp)
		case known || test != "":
			return value
		}
		return use
	})
}
