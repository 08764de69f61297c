package inventory

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/updrift/updrift/inventory/internal/hostfs"
	"github.com/updrift/updrift/inventory/internal/yumconf"
	"github.com/updrift/updrift/repo"
)

// MultilibPolicy is yum's multilib_policy: which architectures a bare name installs.
type MultilibPolicy string

// The two policies, as yum.conf spells them.
const (
	MultilibBest MultilibPolicy = "best"
	MultilibAll  MultilibPolicy = "all"
)

// YumSettings is all of a host's yum configuration that bears on a transaction.
type YumSettings struct {
	Stock bool // no yum.conf was captured, so [main] is RHEL 7's own

	Exclude          []repo.Pattern // of [main]
	Obsoletes        bool
	InstallOnlyLimit int // 0 means none
	InstallOnly      []string
	Protected        []string
	MultilibPolicy   MultilibPolicy

	Plugins                 bool           // plugins=1
	Versionlock, Priorities bool           // whether each plugin is on
	Locks                   []repo.Pattern // lines of the lock list, even while the plugin is off
	LockFile                string

	// Repos is in the order in which yum reads them. Hosts that differ only in a
	// repository's Access share their settings, with the Access of the first by name.
	Repos []repo.Definition

	digest   string
	digestOf *YumSettings // so that a changed copy does not keep the digest
}

// StockYumSettings returns the settings of a fresh RHEL 7, with no repository.
func StockYumSettings() *YumSettings {
	// With no files, there is nothing to refuse.
	settings, _ := yumconf.Read(hostfs.FromFiles(nil), NewListing(nil).yumFacts())
	return newYumSettings(settings, "")
}

func newYumSettings(s *yumconf.Settings, dir string) *YumSettings {
	for i := range s.Repos {
		s.Repos[i].Access.Root = dir
	}
	return &YumSettings{
		Stock: s.Stock, Exclude: s.Exclude, Obsoletes: s.Obsoletes,
		InstallOnlyLimit: s.InstallOnlyLimit, InstallOnly: s.InstallOnly, Protected: s.Protected,
		MultilibPolicy: MultilibPolicy(s.MultilibPolicy),
		Plugins:        s.Plugins, Versionlock: s.Versionlock, Priorities: s.Priorities,
		Locks: s.Locks, LockFile: s.LockFile, Repos: s.Repos,
	}
}

// Digest returns a SHA-256, in hexadecimal, of the settings and their positions.
// No credential goes into it.
func (y *YumSettings) Digest() string {
	if y.digestOf == y {
		return y.digest
	}
	h := sha256.New()
	fmt.Fprintf(h, "%t %q %t %d %q %q %q %t %t %t %q %q\n", y.Stock, y.Exclude, y.Obsoletes, y.InstallOnlyLimit,
		y.InstallOnly, y.Protected, y.MultilibPolicy, y.Plugins, y.Versionlock, y.Priorities, y.Locks, y.LockFile)
	for _, d := range y.Repos {
		fmt.Fprintf(h, "%q %q %t %d %d %q %q %t %q %q %q\n", d.ID, d.At, d.Enabled, d.Cost, d.Priority,
			d.Exclude, d.IncludePkgs, d.SkipIfUnavailable, d.BaseURLs, d.MirrorList, d.Metalink)
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// yumSettingsSet holds distinct settings by digest.
type yumSettingsSet map[string][]*YumSettings

// add returns the member that equals y. Addresses are compared whole, since the
// digest sees them with their queries masked.
func (set yumSettingsSet) add(y *YumSettings) *YumSettings {
	y.digest = y.Digest()
	y.digestOf = y
	for _, other := range set[y.digest] {
		if slices.EqualFunc(y.Repos, other.Repos, func(a, b repo.Definition) bool {
			return slices.Equal(a.BaseURLs, b.BaseURLs) && a.MirrorList == b.MirrorList && a.Metalink == b.Metalink &&
				a.Access.RepoGPGCheck == b.Access.RepoGPGCheck
		}) {
			return other
		}
	}
	set[y.digest] = append(set[y.digest], y)
	return y
}
