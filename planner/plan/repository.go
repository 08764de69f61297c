package plan

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"iter"
	"strings"
)

// Repository is what a repository held when a plan was made.
type Repository struct {
	ID string `json:"id"`
	// Content is a checksum of its packages, in any order, and Names counts their names.
	Content string `json:"content"`
	Names   int    `json:"names"`
	// Metadata holds a checksum of each other file that the plan read, by its type in
	// repomd.xml. It is empty for one that the repository lacked, and "present" for file lists.
	Metadata map[string]string `json:"metadata,omitempty"`
	// Idle is set if no step enables it.
	Idle bool `json:"idle,omitempty"`
	// Builds is absent from a simulation, and for an idle repository unless it may describe a plain list.
	Builds BuildList `json:"builds,omitempty"`
}

// MetadataPresent stands for the checksum of metadata that follows from the packages.
const MetadataPresent = "present"

// BuildList is every build of a repository, by name and oldest first, so that a later plan
// can be asked what came and went under any name. It is gzipped text, a line for each:
// the package, the start of its file's checksum, and the other names that it obsoletes.
type BuildList []byte

// ListedBuild is a line of a BuildList.
type ListedBuild struct {
	Package Package
	// Checksum is written algorithm:hex, and may be cut short or empty.
	Checksum string
	// Obsoletes holds names, with spaces between them.
	Obsoletes string
}

// maxListBytes is several times the list of the largest repository that can be loaded.
const maxListBytes = 256 << 20

// NewBuildList packs some builds.
func NewBuildList(builds iter.Seq[ListedBuild]) BuildList {
	var packed bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid, and a Buffer does not fail
	w := bufio.NewWriter(zipper)
	for b := range builds {
		_, _ = w.WriteString(string(b.Package) + " " + b.Checksum + " " + b.Obsoletes + "\n")
	}
	_, _ = w.Flush(), zipper.Close()
	return packed.Bytes()
}

// unpack returns the builds, and false if the list is absent or damaged.
func (l BuildList) unpack() ([]ListedBuild, bool) {
	r, err := gzip.NewReader(bytes.NewReader(l))
	if err != nil {
		return nil, false
	}
	text, err := io.ReadAll(io.LimitReader(r, maxListBytes))
	if err != nil || len(text) == maxListBytes {
		return nil, false
	}
	var builds []ListedBuild
	for line := range strings.Lines(string(text)) {
		pkg, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		checksum, obsoletes, _ := strings.Cut(rest, " ")
		builds = append(builds, ListedBuild{Package(pkg), checksum, obsoletes})
	}
	return builds, true
}

// BuildChange is a build that has come, gone or been replaced in a repository.
type BuildChange struct {
	Package Package `json:"package"`
	Event   Delta   `json:"event"`
	Repo    string  `json:"repo"`
	// Culprit is set where a new finding names the package as its cause.
	Culprit bool `json:"culprit,omitempty"`
}

// CompareBuilds returns what has changed in a repository, and false if either side has no list.
func CompareBuilds(older, newer Repository) ([]BuildChange, bool) {
	was, ok1 := older.Builds.unpack()
	is, ok2 := newer.Builds.unpack()
	if !ok1 || !ok2 {
		return nil, false
	}
	return compareLists(older.ID, was, newer.ID, is), true
}

func compareLists(oldID string, was []ListedBuild, newID string, is []ListedBuild) []BuildChange {
	files, algorithms, stays := map[ListedBuild]bool{}, map[Package]string{}, map[Package]bool{}
	for _, b := range was {
		files[b], algorithms[b.Package] = true, algorithmOf(b.Checksum)
	}
	var changes []BuildChange
	for _, b := range is {
		switch algorithm, known := algorithms[b.Package]; {
		case stays[b.Package]:
		case !known:
			changes = append(changes, BuildChange{Package: b.Package, Event: Arrived, Repo: newID})
		case !files[b] && algorithm == algorithmOf(b.Checksum):
			changes = append(changes, BuildChange{Package: b.Package, Event: Replaced, Repo: newID})
		}
		stays[b.Package] = true
	}
	for _, b := range was {
		if !stays[b.Package] {
			changes, stays[b.Package] = append(changes, BuildChange{Package: b.Package, Event: Left, Repo: oldID}), true
		}
	}
	return changes
}

func algorithmOf(checksum string) string {
	algorithm, _, _ := strings.Cut(checksum, ":")
	return algorithm
}
