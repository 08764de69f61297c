package index

import (
	"slices"
	"strings"
)

// Rebuilt returns the header as it would be for the build n: wherever its relations and paths name
// its own version, they name n's. That keeps the exact links between the packages of one source.
func (h Header) Rebuilt(n NEVRA) Header {
	from := h.NEVRA
	relations := func(list []Capability) []Capability {
		list = slices.Clone(list)
		for i := range list {
			list[i].EVR = rebuiltEVR(list[i].EVR, from.EVR, n.EVR)
		}
		return list
	}
	paths := strings.NewReplacer(
		from.Version+"-"+from.Release, n.Version+"-"+n.Release,
		from.Name+"-"+from.Version, n.Name+"-"+n.Version,
	)
	rebuilt := Header{
		NEVRA: n, SourceRPM: paths.Replace(h.SourceRPM), Size: h.Size,
		Provides: relations(h.Provides), Requires: relations(h.Requires),
		Conflicts: relations(h.Conflicts), Obsoletes: relations(h.Obsoletes),
	}
	for _, path := range h.Files {
		rebuilt.Files = append(rebuilt.Files, paths.Replace(path))
	}
	return rebuilt
}

func rebuiltEVR(evr, from, to EVR) EVR {
	// A kernel provides its release with the architecture appended.
	suffix, sameRelease := strings.CutPrefix(evr.Release, from.Release)
	switch {
	case evr.Version != from.Version:
		return evr
	case sameRelease && (suffix == "" || suffix[0] == '.'):
		evr.Release = to.Release + suffix
	case evr.Release != "":
		return evr
	}
	if evr.Version = to.Version; evr.Epoch == from.Epoch {
		evr.Epoch = to.Epoch
	}
	return evr
}
