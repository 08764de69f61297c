package plan

import "strconv"

// KindDownloads marks the JSON form of Downloads, so that it is not taken for a plan.
const KindDownloads Kind = "downloads"

// Downloads is the package files that a plan needs.
type Downloads struct {
	FormatVersion string `json:"format_version"`
	Kind          Kind   `json:"kind"`
	Files         []File `json:"files"`
	// Partial is set where the run stops, or hosts were not planned, so that a whole run needs more.
	Partial bool `json:"partial,omitempty"`
	// Check is set, and its fields appear in the JSON, if the files were looked for.
	*Check
}

// File is a package's file in a repository.
type File struct {
	Package Package `json:"package"`
	Repo    string  `json:"repo"`
	// Path is below the repository's root.
	Path string `json:"path"`
	Size int64  `json:"size"`
	// Checksum is written algorithm:hex.
	Checksum string `json:"checksum"`
}

// Check is how the search for a plan's files went.
type Check struct {
	// Missing are the packages whose file is absent, or is not the one that was planned.
	Missing []Package `json:"missing"`
	// Faults says what is wrong with each, and which others could not be looked for.
	Faults []FileFault `json:"faults,omitempty"`
}

// FileFault is a file that was not found as it was planned.
type FileFault struct {
	File
	Kind FileFaultKind `json:"kind"`
	// Found is the size of a file that has another.
	Found int64 `json:"found,omitempty"`
	// Error says why a file could not be looked for.
	Error string `json:"error,omitempty"`
}

// FileFaultKind says what is wrong with a file.
type FileFaultKind string

// The kinds of fault.
const (
	FileAbsent    FileFaultKind = "absent"   // the metadata lists it, and it is not there
	FileUnlisted  FileFaultKind = "unlisted" // the metadata no longer lists it
	FileResized   FileFaultKind = "resized"
	FileReplaced  FileFaultKind = "replaced" // the metadata lists it with another checksum
	FileUnchecked FileFaultKind = "unchecked"
)

// String says what is wrong, in a clause.
func (f FileFault) String() string {
	switch f.Kind {
	case FileAbsent:
		return "the metadata lists it, but the file is not there"
	case FileUnlisted:
		return "the repository no longer lists it"
	case FileResized:
		return "the file has " + strconv.FormatInt(f.Found, 10) + " bytes, not " + strconv.FormatInt(f.Size, 10)
	case FileReplaced:
		return "the repository lists another file of that name"
	case FileUnchecked:
	}
	return f.Error
}
