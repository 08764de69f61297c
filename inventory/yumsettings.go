package inventory

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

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
	settings, _ := yumconf.Read(hostfs.FromFiles(nil), newListing(nil).yumFacts())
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

// Digest returns a SHA-256, in hexadecimal, of what the settings mean to yum. Neither
// a credential goes into it, nor where or in which order the files say things.
func (y *YumSettings) Digest() string {
	if y.digestOf == y {
		return y.digest
	}
	h := sha256.New()
	fmt.Fprintf(h, "%q %t %d %q %q %q %t %t %q\n", sortedTexts(y.Exclude), y.Obsoletes, y.InstallOnlyLimit,
		y.InstallOnly, y.Protected, y.MultilibPolicy, y.Versionlock, y.Priorities, sortedTexts(y.Locks))
	for _, d := range slices.SortedFunc(slices.Values(y.Repos), func(a, b repo.Definition) int { return strings.Compare(a.ID, b.ID) }) {
		fmt.Fprintf(h, "%q %t %d %d %q %q %t %q %q %q\n", d.ID, d.Enabled, d.Cost, d.Priority,
			sortedTexts(d.Exclude), sortedTexts(d.IncludePkgs), d.SkipIfUnavailable, d.BaseURLs, d.MirrorList, d.Metalink)
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

func sortedTexts(patterns []repo.Pattern) []string {
	texts := make([]string, len(patterns))
	for i, p := range patterns {
		texts[i] = p.Text
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// yumSettingsSet holds distinct settings by digest.
type yumSettingsSet map[string][]*YumSettings

// add returns the member that equals y. That takes more than the digest: reports
// name positions, and the digest sees addresses with their queries masked.
func (set yumSettingsSet) add(y *YumSettings) *YumSettings {
	y.digest = y.Digest()
	y.digestOf = y
	for _, other := range set[y.digest] {
		if y.Stock == other.Stock && y.Plugins == other.Plugins && y.LockFile == other.LockFile &&
			slices.Equal(y.Exclude, other.Exclude) && slices.Equal(y.Locks, other.Locks) && slices.EqualFunc(y.Repos, other.Repos, sameDefinition) {
			return other
		}
	}
	set[y.digest] = append(set[y.digest], y)
	return y
}

func sameDefinition(a, b repo.Definition) bool {
	return a.ID == b.ID && a.At == b.At && slices.Equal(a.Exclude, b.Exclude) && slices.Equal(a.IncludePkgs, b.IncludePkgs) &&
		slices.Equal(a.BaseURLs, b.BaseURLs) && a.MirrorList == b.MirrorList && a.Metalink == b.Metalink &&
		a.Access.RepoGPGCheck == b.Access.RepoGPGCheck
}
