package txntest

import (
	"cmp"
	"slices"

	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/planner/internal/txn"
	"github.com/updrift/updrift/repo"
	"github.com/updrift/updrift/repo/index"
)

// Package is a build as recordings and the notation spell it.
type Package struct {
	NEVRA, SourceRPM, Vendor, ModularityLabel   string
	BuildTime                                   int64
	Provides, Requires, Conflicts, Obsoletes    []string
	Recommends, Suggests, Supplements, Enhances []string
	Files                                       []string
	Reason                                      string // for dnf, why it is installed
}

// Headers returns the packages' headers, with their lists in the order given.
func Headers(pkgs []Package) []index.Header {
	var list []index.Header
	for _, p := range pkgs {
		h := index.Header{
			NEVRA: must(index.ParseNEVRA(p.NEVRA)), SourceRPM: p.SourceRPM, Files: p.Files,
			Vendor: p.Vendor, Modularity: p.ModularityLabel, BuildTime: cmp.Or(p.BuildTime, 1700000000),
		}
		for relation, texts := range p.relations() {
			for _, text := range *texts {
				h.Relations[relation] = append(h.Relations[relation], must(index.ParseCapability(text)))
			}
		}
		if h.SourceRPM == "" {
			h.SourceRPM = h.NEVRA.Name + "-" + h.NEVRA.Version + "-" + h.NEVRA.Release + ".src.rpm"
		}
		list = append(list, h)
	}
	return list
}

func (p *Package) relations() map[index.Relation]*[]string {
	return map[index.Relation]*[]string{
		index.Provides: &p.Provides, index.Requires: &p.Requires, index.Conflicts: &p.Conflicts, index.Obsoletes: &p.Obsoletes,
		index.Recommends: &p.Recommends, index.Suggests: &p.Suggests, index.Supplements: &p.Supplements, index.Enhances: &p.Enhances,
	}
}

// Set returns the set of some headers.
func Set(headers []index.Header) *index.Set {
	return index.NewSet(slices.Collect(index.NewIndex(headers).All()))
}

// Install makes some packages a host's, in their order and with their reasons, by default the user's wish.
func Install(h *txn.Host, pkgs []Package) {
	h.Order = slices.Collect(index.NewIndex(Headers(pkgs)).All())
	h.Installed, h.Reasons = index.NewSet(h.Order), pkgconf.Reasons{}
	for i, p := range h.Order {
		if reason := cmp.Or(pkgs[i].Reason, "user"); reason != "unknown" {
			h.Reasons[pkgconf.NameArch{Name: p.Name(), Arch: p.Arch()}] = pkgconf.Reason(reason)
		}
	}
}

// NEVRAs returns the packages' identities, sorted as text.
func NEVRAs(pkgs []index.Package) []string {
	var list []string
	for _, p := range pkgs {
		list = append(list, p.String())
	}
	slices.Sort(list)
	return list
}

// Patterns returns words as the lines of a file.
func Patterns(words []string) []repo.Pattern {
	var list []repo.Pattern
	for i, word := range words {
		list = append(list, repo.Pattern{Text: word, At: repo.Position{File: "/etc/yum.conf", Line: i + 1}})
	}
	return list
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
