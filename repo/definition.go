package repo

import (
	"strconv"
	"time"
)

// Position is a place in one of the user's files.
type Position struct {
	File string // as on the host, such as /etc/yum.conf
	Line int    // from 1; 0 if the whole file is meant
}

// String returns file:line, or the file alone if no line is known.
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// Pattern is one word of exclude= or includepkgs=, or a versionlock line.
type Pattern struct {
	Text string
	At   Position
}

// Definition is one repository section of a host's yum configuration, with
// yum's variables expanded and the defaults of [main] applied. Printing or
// encoding one reveals no credential.
type Definition struct {
	ID                string
	At                Position
	Enabled           bool
	Cost, Priority    int
	Exclude           []Pattern
	IncludePkgs       []Pattern
	SkipIfUnavailable bool
	ModuleHotfixes    bool // no module stream hides its packages
	NoGroups          bool // enablegroups=0

	// Where the repository is. These tell apart two that share an id.
	BaseURLs   []URL
	MirrorList URL
	Metalink   URL

	Access Access
}

// Access says how to reach a repository. None of it bears on what the
// repository holds, so hosts that differ only here have the same settings.
// The zero value is yum's default.
type Access struct {
	// Root is the directory that holds the host's captured files. The paths
	// below, and file: URLs of keys, are looked for in it. It may be empty.
	Root string

	// Variables are the host's, for the addresses in a mirror list. SetVariables fills both.
	Variables map[string]Secret
	secrets   Secret

	Proxy         URL // "_none_" rules out the environment's proxy too
	ProxyUsername string
	ProxyPassword Secret

	Username string
	Password Secret

	SSLClientCert string // paths as on the host
	SSLClientKey  string
	SSLCACert     string
	SSLNoVerify   bool // sslverify=0

	// KeepsCache says that metadata_expire lets the host go on with old metadata for days, or for ever.
	KeepsCache bool

	// MetalinkOptional lets the base URLs serve when the metalink cannot be had, as they do for dnf and not for yum.
	MetalinkOptional bool

	RepoGPGCheck bool
	GPGKeys      []URL
	keyRoot      string // stands for Root, where the keys are those of another host

	Timeout time.Duration // 0 means yum's 30 seconds
	Retries int           // 0 means the default
}
