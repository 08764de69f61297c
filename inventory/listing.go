package inventory

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/updrift/updrift/inventory/internal/pkglist"
	"github.com/updrift/updrift/repo/index"
)

// Listing is the packages installed on a host. Relate gives them their relations.
type Listing struct {
	entries  []pkglist.Entry
	digest   string
	platform platform
}

func newListing(entries []pkglist.Entry) *Listing {
	slices.SortFunc(entries, compareEntries)
	var spelled []byte
	for _, e := range entries {
		n := e.NEVRA
		for _, part := range [...]string{n.Name, n.Epoch, n.Version, n.Release, n.Arch, strconv.FormatBool(e.EpochKnown), sumOf(e)} {
			spelled = append(append(spelled, part...), 0)
		}
	}
	sum := sha256.Sum256(spelled)
	return &Listing{entries, hex.EncodeToString(sum[:]), platformOf(entries)}
}

func compareEntries(a, b pkglist.Entry) int {
	if order := strings.Compare(a.NEVRA.Name, b.NEVRA.Name); order != 0 {
		return order
	}
	return cmp.Or(
		a.NEVRA.Compare(b.NEVRA.EVR),
		strings.Compare(a.NEVRA.String(), b.NEVRA.String()),
		strings.Compare(sumOf(b), sumOf(a)),
		strings.Compare(strconv.FormatBool(b.EpochKnown), strconv.FormatBool(a.EpochKnown)),
	)
}

func sumOf(e pkglist.Entry) string {
	if e.Build == nil {
		return ""
	}
	return string(e.Build.Sum[:])
}

// NEVRAs returns the packages by name and age. Duplicates are kept, rpm's gpg-pubkey
// entries are left out, and an epoch that is not known is 0.
func (l *Listing) NEVRAs() []index.NEVRA {
	all := make([]index.NEVRA, len(l.entries))
	for i, e := range l.entries {
		all[i] = e.NEVRA
	}
	return all
}

// Has reports whether a package of that name is installed.
func (l *Listing) Has(name string) bool { return len(l.Named(name)) > 0 }

// Named returns the builds of a name.
func (l *Listing) Named(name string) (builds []index.NEVRA) {
	i, _ := slices.BinarySearchFunc(l.entries, name, func(e pkglist.Entry, name string) int {
		return strings.Compare(e.NEVRA.Name, name)
	})
	for ; i < len(l.entries) && l.entries[i].NEVRA.Name == name; i++ {
		builds = append(builds, l.entries[i].NEVRA)
	}
	return builds
}

// Digest returns a SHA-256, in hexadecimal, of the packages and of what is known about them.
func (l *Listing) Digest() string { return l.digest }

// Plain reports whether any package came without its relations.
func (l *Listing) Plain() bool {
	return slices.ContainsFunc(l.entries, func(e pkglist.Entry) bool { return e.Build == nil })
}

// EpochsKnown reports whether every package came with its epoch.
func (l *Listing) EpochsKnown() bool {
	return !slices.ContainsFunc(l.entries, func(e pkglist.Entry) bool { return !e.EpochKnown })
}
